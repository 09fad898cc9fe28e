"""The AntiScam corpus (Li, Qian, Shi and Yu, 2020)."""

import csv
import json
import re
from itertools import groupby
from pathlib import Path

from missa.corpora.download import Published, fetch
from missa.dialog import SPEAKERS, Dialog, Sentence, Speaker, Turn
from missa.text.placeholders import escape

_HOSTS = (
    "https://gitlab.com/ucdavisnlp/antiscam/-/raw/master/data",
    "https://raw.githubusercontent.com/lbodapat/rasa_is/ffa0d4980441e625afb868cc167d3006cee7a4ec",
)
LABELLED, FULL = (
    Published(f"antiscam/{name}", digest, tuple(f"{host}/{name}" for host in _HOSTS))
    for name, digest in (
        ("AntiScam_annotated.txt", "fa76d14461ad7e41f0d0e45e5a87a4702af2304ed5d991beaf20077e3942afa5"),
        ("AntiScam_all.txt", "f670d357b70f8f8f396dd5d008ddbb683511f34f5d8e665f84794e73213a2d02"),
    )
)
# The labelled dialogs stand in the full file too, lightly edited, so they are dropped by position.
_ALSO_LABELLED = {*range(81), *range(82, 94)}
_SPELLING = {"provide": "providing_information", "response_to_thanking": "respond_to_thank", "card_csv": "card_cvs"}

_PLACE = r"(?:[ ,.]+(?:davis|raleigh|seattle|ca|california|nc|north carolina|wa|usa|\d{5}(?:-\d{4})?)\b)*"
_FLAT = r"(?:[ ,.]+apt\b\.?(?: ?#?\d+)?)?"
_PHONE = r"(?<![\d-])(?:1[ -])?\(?\d{3}\)?[ .-]?\d{3}[ .-]?\d{4}(?![\d-])"
_OWN = "(?:REAL|FAKE|INCOM)_"
# (pattern, placeholder when the attacker says it, when the user says it). Order matters: long before short.
_VALUES = [
    (r"[\w.]+ ?@ ?\w+\.com", "their_email", "my_email"),
    (r"(?i:\bnorma[nl] paul\b)", "their_name", "their_name"),
    (r"(?i:\bjim lee\b)", "my_name", "my_name"),
    (r"(?<=[Mm]r\. )(?:NAMESLOTU|[Ll]ee)\b|(?<=[Mm]r )(?:NAMESLOTU|[Ll]ee)\b", "my_last_name", "my_last_name"),
    (r"NAMESLOTA|(?i:\b(?:norman|norm|paul)\b)|(?<=[a-z,] )Normal\b", "their_name", "their_name"),
    (r"NAMESLOTU", "my_name", "my_name"),
    (r"(?i:\bjim\b)", "my_first_name", "my_first_name"),
    (r"(?i:\blee\b)", "my_last_name", "my_last_name"),
    (rf"{_OWN}NAME|(?<=name is )NAMESLOT\b|(?<=[Tt]his is )NAMESLOT\b", "their_name", "my_name"),
    (r"\bNAME(?:SLOT)?\b", "my_name", "their_name"),
    (rf"(?i:4849 (?:\w+ )?(?:el ?)?cem\w+(?: ave(?:nue)?\b)?{_FLAT}{_PLACE})", "my_address", "my_address"),
    (rf"(?i:(?:2100 k+ings? (?:ct|court)(?: rd)?|po box \d+){_PLACE})", "their_address", "their_address"),
    (rf"(?i:\b\d{{3,4}} \w+ (?:st|ct|lane|ave|street)\b{_PLACE})", "my_address", "my_address"),
    (rf"(?i:(?:\b311, )?\b(?:davis|cemonte)\b{_PLACE})", "my_town", "my_town"),
    (rf"(?i:\braleigh\b{_PLACE})|\b27606\b", "their_address", "their_address"),
    (r"\b95618\b", "my_zip", "my_zip"),
    (rf"(?:{_OWN})?ADDR(?:SLOT)?\b", "their_address", "my_address"),
    (r"\b\d{4}(?:[- ]?\d{4}){3}\b|(?:REAL_|FAKE_|\b)NUM(?:SLOTA?)?\b", "my_card_num", "my_card_num"),
    (r"INCOM_NUM|\b8166\b", "my_card_last4", "my_card_last4"),
    (r"(?<![\d-])(?:1[ -])?\(?800\)?[ -]?83\d[ -]?\d{4}\b", "their_phone", "their_phone"),
    (rf"{_PHONE}|(?:{_OWN})?PHONE(?:SLOT)?\b", "their_phone", "my_phone_num"),
    (rf"CSVSLOT|{_OWN}CSV|\b380\b", "my_card_cvs", "my_card_cvs"),
    (r"\b\d\d?/\d\d?/19\d\d\b", "my_birth_date", "my_birth_date"),
    # A spreadsheet turned some expiry dates into GBK text, which is read as replacement characters.
    (rf"(?:{_OWN})?DATE(?:SLOT)?\b|\b0?5/2[56]\b|\d+\ufffd+\d+\ufffd+", "my_card_date", "my_card_date"),
]  # fmt: skip


def read_labelled() -> dict[str, list[Dialog]]:
    dialogs = _read(fetch(LABELLED), "antiscam")
    split = json.loads(Path(__file__).with_name("antiscam_split.json").read_text(encoding="utf-8"))
    return {part: [dialogs[index] for index in indices] for part, indices in split.items()}


def read_unlabelled() -> dict[str, list[Dialog]]:
    dialogs = _read(fetch(FULL), "antiscam-full")
    train = [dialog for index, dialog in enumerate(dialogs) if index not in _ALSO_LABELLED]
    return {"train": train, "dev": [], "test": []}


def mask_values(text: str, speaker: Speaker) -> str:
    """Replace the files' many placeholders, and the values that they left in, by ours."""
    text = escape(text.strip())
    for pattern, *names in _VALUES:
        text = re.sub(pattern, f"{{{names[SPEAKERS.index(speaker)]}}}", text)
    return text.replace("\ufffd", "")


def _read(path: Path, prefix: str) -> list[Dialog]:
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        blocks = groupby(csv.reader(file, delimiter="\t"), key=lambda row: bool("".join(row).strip()))
        # A dialog's last row answers a survey question and is not a turn.
        bodies = [list(rows)[:-1] for filled, rows in blocks if filled]
    return [Dialog(_turns(rows), id=f"{prefix}-{index}") for index, rows in enumerate(bodies)]


def _turns(rows: list[list[str]]) -> tuple[Turn, ...]:
    turns = []
    for role, group in groupby(rows, key=lambda row: int(row[0])):
        sentences = []
        for row in group:
            labels = [_SPELLING.get(label, label) or None for label in row[2 + 2 * role : 4 + 2 * role]]
            sentences.append(Sentence(mask_values(row[1], SPEAKERS[role]), *labels))
        turns.append(Turn(SPEAKERS[role], tuple(sentences)))
    return tuple(turns)
