"""What was asked, given and refused, by whom. A pure function of the turns, so it outlives the model's window."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from missa.dialog import Sentence, Turn
from missa.task import Goal, Task
from missa.text.placeholders import names, without_placeholders

QUESTIONS = ("open_question", "yes_no_question")

_WORD = re.compile(r"\{\w+\}|[^\W_]+(?:['’][^\W_]+)?")
_NUMBER = re.compile(r"\d+(?:[,.:/-]\d+)*")
_REQUEST = re.compile(r"\?|\b(?:(?:give|tell|send|read|text) me|i(?:['’]ll)? need|let me have)\b", re.IGNORECASE)


def words(masked: str) -> list[str]:
    return _WORD.findall(masked.lower().replace("’", "'"))


def numbers(masked: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(without_placeholders(masked))}


class Ledger:
    """Times are turn numbers: an exchange is one turn, and the first is 1."""

    def __init__(self, task: Task, facts: Mapping[str, str], context: str = "") -> None:
        self.task = task
        self.facts = facts  # ours
        self.known: dict[str, str] = {}  # theirs: the latest value of each kind
        self.sure = True  # that the other side is what the task is for
        self.turn = 0
        self.last_heard: tuple[Sentence, ...] = ()
        self.their_topics: defaultdict[str | None, list[int]] = defaultdict(list)  # by slot, whatever the intent
        self.their_questions: defaultdict[str | None, list[int]] = defaultdict(list)  # requests too
        self.their_requests: defaultdict[str | None, list[int]] = defaultdict(list)
        self.their_refusals: defaultdict[str | None, list[int]] = defaultdict(list)
        self.their_words, self.their_numbers = set(words(context)), numbers(context)
        self.our_requests: defaultdict[str, list[int]] = defaultdict(list)  # by the goal's slot
        self.given: set[str] = set()  # placeholders that we have said
        self.replies: list[list[str]] = []  # ours, as words
        self.said: dict[tuple[str, ...], int] = {}  # each of our sentences, and when it was last said
        self.pair_uses: defaultdict[tuple[str, str], list[int]] = defaultdict(list)  # indices into `replies`

    def record(self, turn: Turn) -> None:
        if turn.speaker == "them":
            self._record_theirs(turn)
            return
        for goal in self.task.goals:
            if any(self.asks_for(sentence, goal) for sentence in turn.sentences):
                self.our_requests[goal.slot].append(self.turn)
        self.given.update(names(turn.text))
        self.said.update((tuple(words(sentence.text)), self.turn) for sentence in turn.sentences)
        for pair in set(pairwise(words(turn.text))):
            self.pair_uses[pair].append(len(self.replies))
        self.replies.append(words(turn.text))

    def asks_for(self, sentence: Sentence, goal: Goal) -> bool:
        """By its words, as the tags may be wrong; by its tags while it has no words yet."""
        is_request = sentence.intent == self.task.roles.ask
        if not sentence.text:
            return is_request and sentence.slot == goal.slot
        if any(
            self.task.theirs.get(name.removeprefix("their_")) == goal.slot
            for name in names(sentence.text)
            if name != "their_first_name"
        ):
            return False  # it reads the value back
        return bool(
            (is_request or _REQUEST.search(sentence.text)) and re.search(goal.words, sentence.text, re.IGNORECASE)
        )

    def has(self, goal: Goal) -> bool:
        return any(kind in self.known for kind in goal.kinds)

    def is_met(self, goal: Goal) -> bool:
        return any(re.search(goal.complete, self.known[kind]) for kind in goal.kinds if kind in self.known)

    def is_resting(self, goal: Goal) -> bool:
        """Asked for twice in vain, it is left alone for a while."""
        asked = self.our_requests[goal.slot]
        return bool(asked) and len(asked) % 2 == 0 and self.turn - asked[-1] < self.task.replying.rest

    def since_request(self) -> int:
        """Turns since we last asked for any detail."""
        return self.turn - max(
            (asked[-1] for asked in self.our_requests.values() if asked), default=-self.task.replying.pace
        )

    def next_goal(self) -> Goal | None:
        """What to ask for now, if the time has come: the least asked for, and first what was just touched on."""
        if not self.sure or self.since_request() < self.task.replying.pace:
            return None
        open_goals = [
            goal
            for goal in self.task.goals
            if goal.from_turn is not None
            and goal.from_turn <= self.turn
            and not (self.is_met(goal) or self.is_resting(goal))
            and (not goal.cue or any(self.their_topics[slot] for slot in goal.cue))
        ]

        def urgency(goal: Goal) -> tuple[float, bool]:
            touched = any(sentence.slot in goal.cue for sentence in self.last_heard)
            return len(self.our_requests[goal.slot]) + self.has(goal) / 2, not touched

        return min(open_goals, key=urgency, default=None)

    def _record_theirs(self, turn: Turn) -> None:
        roles = self.task.roles
        self.turn += 1
        self.last_heard = turn.sentences
        self.their_words.update(words(turn.text))
        self.their_numbers |= numbers(turn.text)
        for intent, slot in {(sentence.intent, sentence.slot) for sentence in turn.sentences if sentence.intent}:
            for book, applies in (
                (self.their_topics, True),
                (self.their_questions, intent in (roles.ask, *QUESTIONS)),
                (self.their_requests, intent == roles.ask),
                (self.their_refusals, intent == roles.refuse),
            ):
                if applies and book[slot][-1:] != [self.turn]:
                    book[slot].append(self.turn)
