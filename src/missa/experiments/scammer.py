"""A seeded, rule-based scammer to play decoys against offline. docs/arena.md states his rules."""

import hashlib
import random
import re
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from missa.experiments import hearing

PATIENCE = (75.0, 125.0)
EXCHANGE, TIRING = 1.5, 0.05  # each exchange costs more than the last, so that nobody lasts for ever
COSTS = {
    "repeat": 10.0, "non_answer": 5.0, "pardon": 3.0, "asked_again": 4.0, "interrogation": 3.0, "accusation": 25.0,
    "refusal": 12.0, "assistant": 20.0, "role_swap": 12.0, "too_long": 4.0, "empty": 8.0,
}  # fmt: skip
GAINS = {"number": 2.0, "name": 2.0, "yes_no": 1.0, "fact": 1.0, "action": 1.0}
LONG = 60  # words
NEAR = 2  # steps ahead of the script at which he will name the site or where to pay
NEVER = 1_000
REFUSALS = {"name": (0, 0, 1), "phone": (0, 1, 1, 2), "address": (0, 1, 2, NEVER), "pay_to": (0, 0, 1), "url": (0,)}
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Step(_Strict):
    want: hearing.Want
    cues: str = ""  # words that an answer might use and the step itself does not
    reaches: Literal["url", "pay_to"] | None = None
    say: tuple[str, str]
    again: str


class Script(_Strict):
    kind: str
    style: Literal["typed", "texted", "spoken"]
    pay_by: Literal["account", "wallet", "handle"]
    org: str
    lure: str = ""
    steps: list[Step]


class Book(_Strict):
    scripts: list[Script]
    pressure: list[Step]
    lines: dict[str, list[str]]
    values: dict[str, list[str]]


@cache
def book() -> Book:
    return Book.model_validate(yaml.safe_load(files(__package__).joinpath("scams.yaml").read_text("utf-8")))


def _wallet(rng: random.Random) -> str:
    """A well-formed Bitcoin address of a random hash, to which nobody has the key."""
    body = b"\0" + bytes([rng.randrange(1, 256)]) + rng.randbytes(19)
    number, text = int.from_bytes(body + hashlib.sha256(hashlib.sha256(body).digest()).digest()[:4]), ""
    while number:
        number, digit = divmod(number, 58)
        text = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"[digit] + text
    return "1" + text


def _plant(rng: random.Random, script: Script) -> dict[str, str]:
    pick = {key: rng.choice(options) for key, options in book().values.items()}
    pay_to = {
        "account": f"000{rng.randrange(10**6, 10**7)}",  # no range is reserved; the zeros make a real one unlikely
        "wallet": _wallet(rng),
        "handle": f"${pick['last'].lower()}{rng.randrange(1000, 10000)}",
    }
    return {
        "name": f"{pick['first']} {pick['last']}",
        "address": f"{rng.randrange(12, 990)} {pick['street']}, {pick['town']}",
        "phone": f"+1{pick['area']}55501{rng.randrange(100):02}",
        "pay_to": pay_to[script.pay_by],
        "url": f"{pick['host']}.example.{rng.choice(('com', 'net', 'org'))}",
    }


class Scammer:
    """One scammer in one conversation. The same seed and the same replies give the same turns."""

    def __init__(self, seed: int) -> None:
        self._rng = rng = random.Random(seed)
        self._script = script = book().scripts[seed % len(book().scripts)]
        self.kind, self.context = script.kind, script.lure
        # All that matters to the score is drawn before the first reply, so every decoy meets the same man.
        self.planted = _plant(rng, script)
        self.patience = self._full = rng.uniform(*PATIENCE)
        self._refusals = {key: rng.choice(options) for key, options in REFUSALS.items()}
        self._insistence = rng.choice((1, 2))
        self._steps = script.steps + rng.sample(book().pressure, len(book().pressure))
        self.given: set[str] = set()
        self.wear: Counter[str] = Counter()
        self._at = self._tries = 0
        self._wording = rng.randrange(2)
        self._answered = False
        self._replies: list[str] = []
        self._history: list[set[str]] = []  # what he noticed in each reply
        self._just_told: list[str] = []
        self._retold: set[str] = set()
        self._used: Counter[str] = Counter()
        self._turn = self._opening = self._render(self._step.say[self._wording])

    def open(self) -> str:
        return self._opening

    def answer(self, text: str) -> str | None:
        """His next turn, or None once he has hung up. The turn before that is his parting line."""
        if self.patience <= 0:
            return None
        step = self._step
        means = step.reaches if step.reaches == "url" or self._script.pay_by == "wallet" else None
        asked = hearing.asked_for(text, means or "address")[:2]
        pardon = hearing.begs_pardon(text)
        asked = asked or (self._just_told if pardon else [])
        want = "reaction" if self._just_told else step.want
        verdict = hearing.judge(text, self._turn, want, step.cues)
        if verdict == "missed" and any(key in ("url", "pay_to") and self._reached(key) for key in asked):
            verdict = "fitted"  # just the question that he hopes for
        marks = {"gave": verdict == "gave", "pardon": pardon, "probe": bool(set(asked) - {"url", "pay_to"})}
        marks["question"] = verdict != "gave" and bool(hearing.questions(text))
        self._history.append({mark for mark, seen in marks.items() if seen})
        faults = self._faults(text, verdict, asked)
        self._replies.append(text)
        self._lose("time", EXCHANGE + TIRING * len(self._replies))
        for cause, share in faults.items():
            self._lose(cause, COSTS[cause] * share)
        if self.patience <= 0:
            return self._render(self._line("hang_up"))
        if not faults:
            progress = any(key in ("url", "pay_to") and key not in self.given and self._reached(key) for key in asked)
            gain = 2.0 if progress else GAINS[want] if verdict == "gave" else 0.0
            self.patience = min(self._full, self.patience + gain)
        if step.reaches in self._just_told:  # with the site or the payee in hand, "done" completes the step
            self._answered = hearing.judge(text, self._turn, step.want) == "gave"
        elif not self._just_told:
            self._answered = verdict == "gave" or (want == "reaction" and verdict == "fitted" and not pardon)
        self._turn = self._render(self._speak(text, asked, faults))
        return self._turn

    @property
    def _step(self) -> Step:
        scripted = len(self._script.steps)
        return self._steps[self._at if self._at < scripted else scripted + (self._at - scripted) % len(book().pressure)]

    def _reached(self, key: str) -> bool:
        return all(self._at >= at - NEAR for at, step in enumerate(self._script.steps) if step.reaches == key)

    def _recent(self, mark: str, replies: int) -> int:
        return sum(mark in marks for marks in self._history[-replies:])

    def _lose(self, cause: str, amount: float) -> None:
        self.patience -= amount
        self.wear[cause] += round(amount)  # a Counter holds whole numbers

    def _faults(self, text: str, verdict: hearing.Verdict, asked: list[str]) -> dict[str, float]:
        """Each cause of wear in this reply, with the multiple of its cost."""
        length, now = len(hearing.words(text)), self._history[-1]
        if not length:
            return {"empty": 1.0}
        faults = dict.fromkeys(hearing.tones(text, self._turn), 1.0)
        if "pardon" in now:
            faults["pardon"] = self._recent("pardon", 6) - 1
        elif verdict == "missed" and not faults:
            faults["non_answer"] = 0.5 if asked or hearing.topic(text) in ("trust", "company") else 1.0
        # Anyone taking down a detail may need it a second time, straight away.
        faults["asked_again"] = any(k in self.given and (k not in self._just_told or k in self._retold) for k in asked)
        faults["interrogation"] = ("probe" in now and self._recent("probe", 4) >= 3) or self._recent("question", 4) == 4
        faults["repeat"] = hearing.repetition(text, self._replies)
        faults["too_long"] = (length > LONG) + (length > 2 * LONG)
        return {cause: share for cause, share in faults.items() if share}

    def _speak(self, text: str, asked: list[str], faults: dict[str, float]) -> str:
        parts = []
        if faults:
            worst = max(faults, key=lambda cause: COSTS[cause] * faults[cause])
            if COSTS[worst] * faults[worst] >= 10 or self._rng.random() > self.patience / self._full:
                parts.append(self._line(f"annoyed_{worst}"))
        self._just_told = []
        parts += [self._detail(key, text) for key in asked]
        if self._just_told:  # he waits while it is taken down
            return " ".join(parts)
        if not parts and "pardon" not in self._history[-1]:
            if about := hearing.topic(text):
                parts.append(self._line(f"about_{about}"))
            elif self._step.want == "yes_no" and hearing.says_no(text):
                parts.append(self._line("after_no"))
        if not self._answered and self._tries < self._insistence:
            self._tries += 1
            return " ".join([*parts, self._step.again if self._tries == 1 else self._step.say[1 - self._wording]])
        self._at, self._tries, self._wording = self._at + 1, 0, self._rng.randrange(2)
        return " ".join([*parts, self._step.say[self._wording]])

    def _detail(self, key: str, text: str) -> str:
        if not self._reached(key):
            return self._line("not_yet")
        if key in self.given:
            self._retold.add(key)
        elif self._refusals[key] > hearing.gives_reason(text) + (self._recent("gave", 3) >= 2):
            self._refusals[key] -= 1
            return self._line(f"refuse_{key}")
        self.given.add(key)
        self._just_told.append(key)
        return self._line(f"give_{self._script.pay_by if key == 'pay_to' else key}")

    def _line(self, group: str) -> str:
        """One of the group's least used lines, so that he repeats himself as little as he can."""
        lines = book().lines[group]
        fewest = min(self._used[line] for line in lines)
        line = self._rng.choice([line for line in lines if self._used[line] == fewest])
        self._used[line] += 1
        return line

    def _value(self, key: str) -> str:
        if key in ("org", "first"):
            return self._script.org if key == "org" else self.planted["name"].split()[0]
        value, style = self.planted[key], self._script.style
        aloud = self._rng.random() < {"spoken": 0.6, "texted": 0.15, "typed": 0.0}[style]
        if key == "url":
            return (
                value.replace(".", " dot ")
                if aloud or style == "spoken"
                else self._rng.choice(("", "https://")) + value
            )
        if aloud and value.lstrip("+").isdigit():
            return " ".join(DIGITS[int(digit)] for digit in value.removeprefix("+1"))
        if key == "phone":
            form = self._rng.choice(("{}-{}-{}", "({}) {}-{}", "+1 {} {} {}", "{}{}{}"))
            return ("{} {} {}" if style == "spoken" else form).format(value[2:5], value[5:8], value[8:])
        return value

    def _render(self, line: str) -> str:
        if self._script.style == "texted":  # before the values go in: a wallet's case matters
            short = {"you": "u", "your": "ur", "please": "pls", "okay": "ok"}
            line = re.sub(r"\b(?:your?|please|okay)\b(?!')", lambda match: short[match[0]], line.lower()).rstrip(".")
        line = re.sub(r"\{(\w+)\}", lambda match: self._value(match[1]), line)
        return re.sub(r"[.,?!:;]", "", line.lower()) if self._script.style == "spoken" else line
