"""What a conversation hands back."""

from dataclasses import asdict, dataclass
from typing import Any

from missa.text.details import Detail


@dataclass(frozen=True)
class Said:
    text: str
    intent: str | None
    slot: str | None


@dataclass(frozen=True)
class Heard(Said):
    confidence: float


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float
    rejected_by: str | None


@dataclass(frozen=True)
class Reply:
    """One turn. `fallback`: no candidate passed, and the text is a line from the task file."""

    text: str
    heard: list[Heard]
    said: list[Said]
    candidates: list[Candidate]
    fallback: bool
    done: bool
    scam_probability: float | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Report:
    turns: int
    scam_probability: float | None
    scam_kind: str | None
    persona: dict[str, str]
    details: list[Detail]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
