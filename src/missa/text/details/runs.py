"""Cut a text into runs of digits and code letters, leaving out amounts, dates and times."""

import re
from collections.abc import Iterator

from missa.text.details.view import MASK
from missa.text.details.words import STOP, is_common

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t?ember|ober|t)?"
_QUANTITY = re.compile(
    rf"""[$£€₹]\ ?\d[\d,.]{{0,20}}
    |(?<![\w.,/-])(?:
        \d{{1,3}}(?:\.\d{{1,3}}){{3}}(?<!\.\d{{3}}\.\d{{3}}\.\d{{3}})
        |(?:\d{{1,2}}/){{1,2}}(?:19|20)?\d\d|(?:19|20)\d\d-[01]\d-[0-3]\d|[0-3]?\d[.-][0-3]?\d[.-](?:19|20)\d\d
        |1,\ 2,\ 3(?:,\ \d){{6}},\ 10|10,\ 9,\ 8(?:,\ \d){{0,7}}|(?:first|last)\ \d(?=\ [a-z])
        |24/7|\d{{1,2}}:\d\d|\d{{1,3}}(?:,\d{{3}}){{1,4}}(?:\.\d\d)?|\d{{1,6}}\.\d\d|\d{{1,2}}(?:st|nd|rd|th)
        |{_MONTH}\ \d{{1,2}}(?:,?\ (?:19|20)\d\d)?|{_MONTH}\ (?:19|20)\d\d
    )(?![\w/]|[.,-]\d)
    |(?<![\w-])\d{{1,7}}(?:[\ -]?(?:dollars?|bucks|pounds?|quid|euros?|rupees?|naira|pesos|yen|cents?|usd|gbp
        |percent|million|thousand|grand
        |minutes?|mins?|seconds?|hours?|hrs?|days?|weeks?|months?|years?|times|digits?|am|pm|o'clock|people|p/\w+)\b|%)
    """,
    re.X | re.I,
)
_PIECE = re.compile(r"(?<![^\W_])(?<![a-zA-Z]')[A-Za-z0-9]+(?:[-/_][A-Za-z0-9]+){0,12}")
_TIGHT = re.compile(r"[ .]|\)[ .-]{0,3}|[ -]?\(| ?- ?")
_PAUSE = re.compile(r"(?:[,.]|\.\.\.)? (?:(?:uh|um|er|then|and then),? )?", re.I)
_NOT_PREFIXES = STOP | {
    "no",
    "nr",
    "num",
    "ref",
    "tel",
    "ph",
    "acc",
    "acct",
    "aba",
    "bsb",
    "ssn",
    "usd",
    "ifsc",
    "pin",
}
_LONGEST = 60  # more than any two numbers in a row: a flood, not a detail

Run = list[re.Match[str]]


def _has_digit(piece: re.Match[str]) -> bool:
    return not piece[0].isalpha() and any(map(str.isdigit, piece[0]))


def _is_code_letters(piece: re.Match[str]) -> bool:
    """Letters that belong to a code: "FR 6374", or "fr 6374" as speech recognition writes it."""
    word = piece[0].lower()
    if not word.isalpha() or word in _NOT_PREFIXES:
        return piece[0] == "A"
    if piece[0].isupper():
        return len(word) <= 3 or (len(word) <= 5 and not is_common(word))
    return len(word) <= 3 and not is_common(word) and word not in ("fax", "txt", "sms", "x")


def _joins(text: str, run: Run, piece: re.Match[str]) -> bool:
    last = run[-1]
    gap = text[last.end() : piece.start()]
    if not _has_digit(piece):  # a closing letter: "4471 B"
        spelled = gap == ", " and piece[0].isupper()
        return (gap == " " or spelled) and len(piece[0]) <= 2 and _has_digit(last) and piece[0] != "A"
    if not _has_digit(last):
        return gap in (" ", "-")
    if _TIGHT.fullmatch(gap):
        return True
    if not _PAUSE.fullmatch(gap) or min(len(last[0]), len(piece[0])) > 5:
        return False
    return gap[0] == "," or not re.match(" [a-z]", text[piece.end() : piece.end() + 2]) or "." not in gap


def find_runs(text: str) -> Iterator[Run]:
    text = _QUANTITY.sub(lambda m: MASK * len(m[0]), text)
    pieces = (p for p in _PIECE.finditer(text) if _has_digit(p) or _is_code_letters(p))
    run: Run = []
    for piece in (*pieces, None):
        if run and not (piece and _joins(text, run, piece)):
            if any(map(_has_digit, run)) and sum(len(p[0]) for p in run) <= _LONGEST:
                yield run
            run = []
        if piece:
            run.append(piece)
