"""Sentences, turns and dialogs."""

from dataclasses import dataclass
from typing import Literal

Speaker = Literal["them", "us"]
SPEAKERS: tuple[Speaker, ...] = ("them", "us")


@dataclass(frozen=True)
class Sentence:
    """`text` is masked: `{my_name}` is a placeholder, and a brace that someone typed is doubled."""

    text: str
    intent: str | None = None
    slot: str | None = None


@dataclass(frozen=True)
class Turn:
    speaker: Speaker
    sentences: tuple[Sentence, ...]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


@dataclass(frozen=True)
class Dialog:
    """`manner` and `context` (the lure being answered) are the agent's private information."""

    turns: tuple[Turn, ...]
    id: str = ""
    manner: str = ""
    context: str = ""
    kind: str | None = None

    @property
    def is_labelled(self) -> bool:
        return all(sentence.intent for turn in self.turns for sentence in turn.sentences)
