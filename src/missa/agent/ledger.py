"""What was asked, given and refused, by whom. A pure function of the turns, so it outlives the model's window."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from missa.dialog import Sentence, Turn
from missa.task import Goal, Task
from missa.text.placeholders import names, without_placeholders

QUESTIONS = ("open_question", "yes_no_question")
RECENT = 3  # turns for which a question or a phrase is still in the air

_WORD = re.compile(r"\{\w+\}|[^\W_]+(?:'[^\W_]+)?")
_NUMBER = re.compile(r"\d+(?:[,.:/-]\d+)*")
_REQUEST = r"\?|\b(?:(?:give|tell|send|read|text) me|i(?:'ll)? need|let me have)\b"

Times = defaultdict[str | None, list[int]]  # by slot


def words(masked: str) -> list[str]:
    return _WORD.findall(masked.lower().replace("’", "'"))


def numbers(masked: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(without_placeholders(masked))}


def matches(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text.replace("’", "'"), re.IGNORECASE))


def is_question(sentence: Sentence) -> bool:
    return sentence.intent in QUESTIONS or "?" in sentence.text


class Ledger:
    """Times are turn numbers: an exchange is one turn, and the first is 1."""

    def __init__(self, task: Task, facts: Mapping[str, str], context: str = "") -> None:
        self.task = task
        self.facts = facts  # ours
        self.known: dict[str, str] = {}  # theirs: the latest value of each kind
        self.sure = True  # that the other side is what the task is for
        self.turn = 0
        self.last_heard: tuple[Sentence, ...] = ()
        self.heard = [" ".join(words(context))]  # the lure and each of his turns, as words
        self.their_topics: Times = defaultdict(list)  # whatever the intent
        self.their_refusals: Times = defaultdict(list)
        self.asked_at: dict[str, int] = {}  # when each of our facts was last asked about
        self.demanded: defaultdict[str, set[int]] = defaultdict(set)  # and when it was outright asked for
        self.their_words, self.their_numbers = set(words(context)), numbers(context)
        self.our_requests: Times = defaultdict(list)
        self.followed_up: set[str] = set()  # goals asked about again after something was known
        self.given: set[str] = set()  # placeholders that we have said
        self.replies: list[list[str]] = []  # ours, as words
        self.said: dict[tuple[str, ...], int] = {}  # each of our sentences, and when it was last said
        self.pair_uses: defaultdict[tuple[str, str], list[int]] = defaultdict(list)  # indices into `replies`
        self.refused_at = 0  # when he last gave a soft no
        self.last_said: tuple[Sentence, ...] = ()
        self.read_back: dict[str, str] = {}  # theirs that we have repeated to him, by kind

    def record(self, turn: Turn) -> None:
        (self._record_theirs if turn.speaker == "them" else self._record_ours)(turn)

    def asks_for(self, sentence: Sentence, goal: Goal) -> bool:
        """By its tags or by its words, as either may mislead."""
        return self._is_tagged_for(sentence, goal) or self.is_worded_for(sentence, goal)

    def is_worded_for(self, sentence: Sentence, goal: Goal) -> bool:
        if not sentence.text or not (sentence.intent == self.task.asking(goal) or matches(_REQUEST, sentence.text)):
            return False
        reads_back = any(f"their_{kind}" in names(sentence.text) for kind in goal.kinds)
        return not reads_back and matches(goal.words, sentence.text)

    def goal_of(self, sentence: Sentence) -> Goal | None:
        """The one goal that a sentence of ours is most likely after."""
        tests = (self._is_tagged_for, self.is_worded_for)
        return next((goal for test in tests for goal in self.task.goals if test(sentence, goal)), None)

    def has(self, goal: Goal) -> bool:
        return any(kind in self.known for kind in goal.kinds)

    def is_met(self, goal: Goal) -> bool:
        return any(matches(goal.complete, self.known[kind]) for kind in goal.kinds if kind in self.known)

    def is_resting(self, goal: Goal) -> bool:
        """Asked for twice in vain, it is left alone for a while."""
        asked = self.our_requests[goal.slot]
        return bool(asked) and len(asked) % 2 == 0 and self.turn - asked[-1] < self.task.replying.rest

    def kinds_just_asked(self) -> list[str]:
        goals = (goal for goal in self.task.goals if self.our_requests[goal.slot][-1:] == [self.turn])
        return [kind for goal in goals for kind in goal.kinds]

    def fact_in(self, sentence: Sentence) -> str | None:
        """The fact, if the sentence holds one that is itself a whole sentence."""
        mine = (name.removeprefix("my_") for name in names(sentence.text) if name.startswith("my_"))
        return next((name for name in mine if self.task.facts[name].is_sentence), None)

    def own_words(self, turn: Turn) -> Turn:
        """Less the sentences that are facts."""
        return Turn(turn.speaker, tuple(one for one in turn.sentences if not self.fact_in(one)))

    def is_leaving(self) -> bool:
        return any(sentence.intent == "closing" for sentence in self.last_heard)

    def since_request(self) -> int:
        """Turns since we last asked for any detail."""
        latest = [asked[-1] for asked in self.our_requests.values() if asked]
        return self.turn - max(latest, default=-self.task.replying.pace)

    def next_goal(self) -> Goal | None:
        """What to ask for now, if the time has come: what has met the least resistance, then what he just spoke of."""
        if not self.sure or self.since_request() < self.task.replying.pace:
            return None
        open_goals = [
            goal
            for goal in self.task.goals
            if goal.from_turn is not None
            and goal.from_turn <= self.turn
            and goal.slot not in self.followed_up
            and (not self.is_met(goal) or goal.once_more)
            and not self.is_resting(goal)
            and (not goal.cue or any(self.their_topics[slot] for slot in goal.cue))
        ]

        def resistance(goal: Goal) -> tuple[float, bool]:
            tries = len(self.our_requests[goal.slot]) + (len(self.their_refusals[goal.slot]) + self.has(goal)) / 4
            return tries / goal.weight, not any(sentence.slot in goal.cue for sentence in self.last_heard)

        # If no good question came out for one goal, the next turn tries another.
        overdue = self.since_request() - self.task.replying.pace if any(self.our_requests.values()) else 0
        return sorted(open_goals, key=resistance)[overdue % len(open_goals)] if open_goals else None

    def _is_tagged_for(self, sentence: Sentence, goal: Goal) -> bool:
        return (sentence.intent, sentence.slot) == (self.task.asking(goal), goal.slot)

    def _record_ours(self, turn: Turn) -> None:
        for slot, goal in {goal.slot: goal for goal in map(self.goal_of, turn.sentences) if goal}.items():
            self.our_requests[slot].append(self.turn)
            if self.has(goal):
                self.followed_up.add(slot)
        self.last_said = turn.sentences
        self.given.update(names(turn.text))
        self.read_back |= {kind: value for kind, value in self.known.items() if f"their_{kind}" in names(turn.text)}
        self.said.update((tuple(words(sentence.text)), self.turn) for sentence in turn.sentences)
        for pair in set(pairwise(words(turn.text))):
            self.pair_uses[pair].append(len(self.replies))
        self.replies.append(words(turn.text))

    def _record_theirs(self, turn: Turn) -> None:
        roles, heard = self.task.roles, words(turn.text)
        self.turn += 1
        self.last_heard = turn.sentences
        self.read_back = {kind: value for kind, value in self.read_back.items() if self.known.get(kind) == value}
        self.heard.append(" ".join(heard))
        self.their_words.update(heard)
        self.their_numbers |= numbers(turn.text)
        for slot in {sentence.slot for sentence in turn.sentences}:
            self.their_topics[slot].append(self.turn)
        for sentence in filter(lambda sentence: sentence.intent, turn.sentences):
            if sentence.intent == roles.refuse:
                self.their_refusals[sentence.slot].append(self.turn)
            for name in self._facts_meant(sentence) if sentence.intent in (roles.ask, *QUESTIONS) else ():
                self.asked_at[name] = self.turn
                if sentence.intent == roles.ask:
                    self.demanded[name].add(self.turn)

    def _facts_meant(self, question: Sentence) -> list[str]:
        """A sentence has one slot, but it may name two facts, and a slot may cover several."""
        facts = self.task.facts
        named = [name for name, fact in facts.items() if fact.words and matches(fact.words, question.text)]
        covered = [name for name, fact in facts.items() if question.slot in fact.slots]
        return named if set(named) & set(covered) else named + covered
