"""From a transcript to a dialog for training.

In training files `{my_name}` is a placeholder and `{phone:202 555 0143}` marks a detail of the other side.
"""

import re
from itertools import groupby

from missa.corpora.transcript import Line, Transcript
from missa.dialog import Dialog, Sentence, Turn
from missa.errors import MissaError, unknown
from missa.task import NO_SLOT, Task
from missa.text import sentences
from missa.text.placeholders import escape

MARK = re.compile(r"\{(?:((?:my|their)_\w+)|([a-z_]+):([^{}]+))\}")


def to_dialog(transcript: Transcript, task: Task) -> Dialog:
    turns = tuple(
        Turn(speaker, tuple(sentence for line in lines for sentence in _sentences(line, task)))
        for speaker, lines in groupby(transcript.lines, key=lambda line: line.speaker)
    )
    headers = transcript.headers
    context = _mask(headers.get("context", ""), task, transcript.lines[0].where)
    return Dialog(turns, headers["id"], escape(headers.get("manner", "")), context, headers.get("kind"))


def unmarked(text: str) -> str:
    """The words as they were said, less any placeholder."""
    return MARK.sub(lambda mark: mark[3] or "", text)


def _sentences(line: Line, task: Task) -> list[Sentence]:
    if line.intent is None:
        spans = sentences.split(line.text, [mark.span() for mark in MARK.finditer(line.text)])
        return [Sentence(_mask(line.text[start:end], task, line.where)) for start, end in spans]
    slot = line.slot or NO_SLOT
    for what, label, valid in (("intent", line.intent, task.intents), ("slot", slot, task.slots)):
        if label not in valid:
            raise MissaError(f"{line.where}: {unknown(what, label, valid)}")
    return [Sentence(_mask(line.text, task, line.where), line.intent, slot)]


def _mask(text: str, task: Task, where: str) -> str:
    parts, done = [], 0
    for mark in MARK.finditer(text):
        name, kind, value = mark.groups()
        if name and name not in task.placeholders:
            raise MissaError(f"{where}: {unknown('placeholder', name, task.placeholders)}")
        if kind in task.theirs:
            name = f"their_{kind}"
        parts += [escape(text[done : mark.start()]), f"{{{name}}}" if name else value]
        done = mark.end()
    return "".join(parts) + escape(text[done:])
