"""Transcripts as JSON Lines: one dialog a line, with `turns`, or one lone message, with `text`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from missa.corpora.transcript import HEADERS, Line, Transcript, speaker_named
from missa.errors import MissaError
from missa.files import read_text

_FIX = 'write each dialog on one line, as {"turns": [{"speaker": "them", "text": "..."}]}'


def read(path: Path) -> Iterator[Transcript]:
    for number, row in enumerate(read_text(path).split("\n"), 1):
        if not row.strip():
            continue
        where = f"{path}:{number}"
        try:
            transcript = _transcript(json.loads(row), where)
        except json.JSONDecodeError as error:
            raise MissaError(f"{where}: bad JSON at column {error.colno} ({error.msg}); {_FIX}") from error
        except KeyError as error:
            raise MissaError(f"{where}: {error} is missing; {_FIX}") from error
        except (TypeError, AttributeError) as error:
            raise MissaError(f"{where}: a value is null or of the wrong type; {_FIX}") from error
        if transcript.lines:
            yield transcript


def _transcript(record: dict[str, Any], where: str) -> Transcript:
    headers = {key: str(record[key]) for key in HEADERS if record.get(key) is not None}
    turns = record["turns"] if "turns" in record else [{"speaker": "them", "text": record["text"]}]
    lines = []
    for turn in turns:
        labels = [(turn.get(key) or "").strip().lower() or None for key in ("intent", "slot")]
        if text := turn["text"].strip():
            lines.append(Line(speaker_named(turn["speaker"], where), text, where, *labels))
    return Transcript(headers, lines)
