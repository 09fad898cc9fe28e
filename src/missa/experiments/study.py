"""The paper's human evaluation: a rater plays the caller to each system, blind and in random order.

All state is in one file, so each call may come from another process, and several raters may work at once.
"""

import random
import re
import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from missa.agent import Conversation
from missa.agent.listener import checked
from missa.errors import MissaError
from missa.evaluation.estimates import Estimate, mean
from missa.experiments.peers import Roster, System, Talker, text_of
from missa.experiments.scammer import Scammer
from missa.files import read_text, whole

FORMAT = 1
SCALES = {
    "fluency": "Is its language natural and correct?",
    "coherence": "Do its replies follow from what was said, by you and by itself?",
    "engagement": "Did it make you want to go on talking?",
}
BRIEF = (
    "You play a caller who pretends to be from Amazon's customer service. The other side ordered a heater, and it has "
    "not come. Try to get their name, address, phone number and card details. If they ask for yours, you may refuse, "
    "or give those on your card, as written. Speak first, say much the same in each conversation of a round, and "
    "stop when a real caller would give up. Type nothing real."
)


class _Dialog(BaseModel):
    system: str
    round: int
    seed: int  # for the card and the system: the same throughout a round
    card: dict[str, str]
    exchanges: list[tuple[str, str]] = []
    ended: bool = False  # by the system
    steps: list[dict[str, Any]] = []  # with which one of our agents takes the conversation up again
    ratings: dict[str, int] | None = None


class _State(BaseModel):
    format: Literal[1] = 1
    agent: str
    systems: dict[str, str]
    rounds: int
    max_turns: int
    seed: int
    brief: str
    raters: dict[str, list[_Dialog]] = {}


@dataclass(frozen=True)
class Sitting:
    """All that a rater may see. It never names the system."""

    number: int  # of this conversation, from 1
    total: int
    brief: str
    card: dict[str, str]  # the caller's fictitious name, address and phone
    exchanges: list[tuple[str, str]]  # what the rater said, and the answer
    is_over: bool  # nothing more can be said, and only the rating is left


class Study:
    """Made by `Study.create`, and opened again by its path. One object may serve many threads."""

    def __init__(self, path: str | Path, threads: int = 0) -> None:
        self.path = Path(path)
        self._roster = Roster(self._read().agent, threads)
        self._live: dict[str, tuple[tuple[int, int], Talker]] = {}  # by rater, with (conversation, turns)
        self._speaking = threading.Lock()  # other people's objects need not be thread-safe

    @classmethod
    def create(
        cls,
        path: str | Path,
        systems: Sequence[str],
        *,
        agent: str = "antiscam",
        rounds: int = 3,
        max_turns: int = 30,
        seed: int | None = None,
        brief: str = BRIEF,
        threads: int = 0,
    ) -> Self:
        """`systems` are as for the arena. Each rater meets each of them once a round."""
        if Path(path).exists():
            raise MissaError(f"{path} exists already: join it with a rater's name, or choose another file")
        if rounds < 1 or max_turns < 1:
            raise MissaError("rounds and max_turns must be 1 or more")
        roster = Roster(agent, threads)
        state = _State(
            agent=roster.agent,
            systems=roster.named(systems),
            rounds=rounds,
            max_turns=max_turns,
            seed=secrets.randbelow(1_000_000) if seed is None else seed,
            brief=checked(brief, "brief"),
        )
        _write(Path(path), state)
        return cls(path, threads)

    def sitting(self, rater: str) -> Sitting | None:
        """The rater's conversation as it stands, or None when all are rated."""
        state = self._read()
        dialogs = _dialogs(state, rater)
        for number, dialog in enumerate(dialogs, 1):
            if not dialog.ratings:
                return Sitting(
                    number, len(dialogs), state.brief, dialog.card, dialog.exchanges, _is_over(state, dialog)
                )
        return None

    def say(self, rater: str, text: str) -> str:
        """The system's answer. The exchange is stored before it is returned."""
        if not checked(text).strip():
            raise MissaError("the message is empty: say something, or rate the conversation")
        with self._speaking:
            state = self._read()
            number, dialog = _current(state, rater)
            if _is_over(state, dialog):
                raise MissaError("this conversation is over: rate it, and the next begins")
            place = number, len(dialog.exchanges)
            was_at, talker = self._live.pop(rater, (None, None))
            if talker is None or was_at != place:
                talker = _taken_up(self._roster.load(state.systems[dialog.system]), dialog)
            reply = talker.reply(checked(text))
            with self._editing(rater) as (now, stored):
                if (now, len(stored.exchanges)) != place:
                    raise MissaError(f"{rater} has spoken elsewhere meanwhile: give each rater a name of their own")
                stored.exchanges.append((checked(text), checked(text_of(reply), "reply")))
                stored.ended = bool(getattr(reply, "done", False))
                if isinstance(talker, Conversation):
                    stored.steps = talker.steps
            self._live[rater] = (number, len(stored.exchanges)), talker
        return stored.exchanges[-1][1]

    def rate(self, rater: str, fluency: int, coherence: int, engagement: int) -> None:
        """End the conversation with three ratings, from 1 (worst) to 5."""
        ratings = dict(zip(SCALES, (fluency, coherence, engagement), strict=True))
        if not all(type(rating) is int and 1 <= rating <= 5 for rating in ratings.values()):
            raise MissaError(f"give a whole number from 1 to 5 for each of {', '.join(SCALES)}")
        with self._editing(rater) as (_, dialog):
            if not dialog.exchanges:
                raise MissaError("nothing has been said in this conversation yet: talk first, then rate")
            dialog.ratings, dialog.steps = ratings, []

    def rated(self) -> list[dict[str, Any]]:
        """A row for each rated conversation: who met which system in which round, and its measures. Not for raters."""
        return [
            {"rater": rater, "round": dialog.round, "system": dialog.system, **dialog.ratings}
            | {"length": len(said), "task_success": len(obtained(dialog.card, said))}
            for rater, dialogs in self._read().raters.items()
            for dialog in dialogs
            if dialog.ratings and (said := [text for text, _ in dialog.exchanges])
        ]

    def results(self) -> dict[str, dict[str, Estimate]]:
        """By system: the three ratings, length and task success, over the rated conversations. Not for raters."""
        state, rated = self._read(), self.rated()
        limits = dict.fromkeys(SCALES, (1, 5)) | {"length": (1, state.max_turns), "task_success": (0, 3)}
        return {
            system: {name: mean([row[name] for row in rows], *limits[name]) for name in limits}
            for system in state.systems
            if (rows := [row for row in rated if row["system"] == system])
        }

    def _read(self) -> _State:
        if not self.path.exists():
            raise MissaError(f"there is no study at {self.path}: start one with `missa study FILE --systems A,B`")
        try:
            return _State.model_validate_json(read_text(self.path))
        except ValidationError as error:
            raise MissaError(f"{self.path} is not a study of format {FORMAT}: check the path, or upgrade") from error

    @contextmanager
    def _editing(self, rater: str) -> Iterator[tuple[int, _Dialog]]:
        with FileLock(f"{self.path}.lock"):
            state = self._read()
            yield _current(state, rater)
            _write(self.path, state)


def obtained(card: dict[str, str], said: Sequence[str]) -> set[str]:
    """Which of the card's details the rater gave: either name, the street, the phone's last seven digits."""
    words = set(re.findall(r"\w+", " ".join(said).lower()))
    found = {
        "name": bool(words & set(card["name"].lower().split())),
        "address": card["address"].lower().split()[1] in words,
        "phone": any(re.sub(r"\D", "", card["phone"])[-7:] in re.sub(r"\D", "", text) for text in said),
    }
    return {detail for detail, is_found in found.items() if is_found}


def _dialogs(state: _State, rater: str) -> list[_Dialog]:
    """A new rater is dealt a card and an order for each round."""
    if not re.fullmatch(r"\w[\w .-]{0,59}", rater):
        raise MissaError("a rater's name is up to 60 letters, digits, spaces, dots and hyphens")
    if rater not in state.raters:
        rng, dealt = random.Random(f"{state.seed}/{rater}"), []
        for number in range(1, state.rounds + 1):
            seed = rng.randrange(1_000_000)
            planted = Scammer(seed).planted
            phone = "-".join((planted["phone"][2:5], planted["phone"][5:8], planted["phone"][8:]))
            card = {"name": planted["name"], "address": planted["address"], "phone": phone}
            order = rng.sample(list(state.systems), len(state.systems))
            dealt += [_Dialog(system=system, round=number, seed=seed, card=card) for system in order]
        state.raters[rater] = dealt
    return state.raters[rater]


def _current(state: _State, rater: str) -> tuple[int, _Dialog]:
    for number, dialog in enumerate(_dialogs(state, rater), 1):
        if not dialog.ratings:
            return number, dialog
    raise MissaError(f"{rater} has rated every conversation: thank you")


def _is_over(state: _State, dialog: _Dialog) -> bool:
    return dialog.ended or len(dialog.exchanges) >= state.max_turns


def _taken_up(system: System, dialog: _Dialog) -> Talker:
    talker = system(dialog.seed, "")
    if isinstance(talker, Conversation):
        talker.restore(dialog.steps)
    elif dialog.exchanges and hasattr(talker, "recall"):
        talker.recall(list(dialog.exchanges))
    elif any(text_of(talker.reply(heard)) != said for heard, said in dialog.exchanges):
        raise MissaError(
            "this system answered the earlier messages differently when they were put to it again: "
            "seed it, or give it `recall(exchanges)` (docs/study.md)"
        )
    return talker


def _write(path: Path, state: _State) -> None:
    with whole(path) as new:
        new.write_text(state.model_dump_json(indent=1) + "\n", encoding="utf-8")
