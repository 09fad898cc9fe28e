"""What every transcript format is read into: the words as they were said, before masking."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from missa.dialog import Speaker
from missa.errors import MissaError, unknown

_SPEAKERS: Mapping[str, Speaker] = {
    "them": "them",
    "caller": "them",
    "scammer": "them",
    "us": "us",
    "agent": "us",
    "decoy": "us",
    "me": "us",
}
HEADERS = ("id", "kind", "channel", "manner", "context", "split", "scam")


@dataclass(frozen=True)
class Line:
    """One sentence if it is labelled, otherwise any number of them."""

    speaker: Speaker
    text: str
    where: str  # file:line, for messages
    intent: str | None = None
    slot: str | None = None


@dataclass
class Transcript:
    headers: dict[str, str] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)


def speaker_named(name: object, where: str) -> Speaker:
    if speaker := _SPEAKERS.get(str(name).strip().lower()):
        return speaker
    raise MissaError(f"{where}: {unknown('speaker', name, _SPEAKERS)}")
