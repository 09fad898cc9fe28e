"""Transcripts as plain `speaker: text` lines, with optional `# header: value` lines and labels."""

import re
from collections.abc import Iterator
from pathlib import Path

from missa.corpora.transcript import HEADERS, Line, Transcript, speaker_named
from missa.errors import MissaError
from missa.files import read_text

_HEADER = re.compile(rf"#\s*({'|'.join(HEADERS)})\s*:(.*)", re.IGNORECASE)
_LABEL = re.compile(r"\[(\w+)/(\w+)\]")


def read(path: Path) -> Iterator[Transcript]:
    """A header or a `---` line after some talk begins the next dialog; blank lines mean nothing."""
    transcript = Transcript()
    for number, row in enumerate(read_text(path).split("\n"), 1):
        row = row.strip()
        header = _HEADER.fullmatch(row)
        if (header or row.startswith("---")) and transcript.lines:
            yield transcript
            transcript = Transcript()
        if header:
            transcript.headers[header[1].lower()] = header[2].strip()
        elif row and not row.startswith(("#", "---")):
            transcript.lines += _lines(row, f"{path}:{number}")
    if transcript.lines:
        yield transcript


def _lines(row: str, where: str) -> Iterator[Line]:
    name, colon, text = row.partition(":")
    if not colon:
        raise MissaError(f"{where}: begin the line with `them:` or `us:`, or with # to make it a comment")
    speaker = speaker_named(name, where)
    unlabelled, *rest = _LABEL.split(text)
    if unlabelled.strip():
        yield Line(speaker, unlabelled.strip(), where)
    for intent, slot, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield Line(speaker, words.strip(), where, intent.lower(), slot.lower())
