"""A conversation in masked text: label what was heard, then sample, filter and rank what to say."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from missa.agent import plain
from missa.agent.ledger import Ledger, words
from missa.agent.rules import Rule
from missa.agent.script import ANSWER
from missa.dialog import Dialog, Sentence, Turn
from missa.model.layout import Cut, Placed
from missa.model.runtime import Label, Model, Owner, Workspace
from missa.model.sampling import Draft, Opening, Plan, Sampler, likeliest
from missa.task import NO_SLOT, Goal

# Openings that suit nearly any turn, for when the model's own choices have all been rejected.
_SAFE_INTENTS = ("nonresponsive_statement", "open_question", "hold", "yes_no_question", "apology")


@dataclass(frozen=True)
class Scored:
    turn: Turn
    score: float
    rejected_by: str | None


@dataclass(frozen=True)
class Choice:
    turn: Turn
    candidates: list[Scored]
    fallback: bool


class Talk:
    """Conversations and evaluation both take this one path."""

    def __init__(
        self,
        model: Model,
        rules: Mapping[str, Rule],
        ledger: Ledger,
        private: Dialog,
        seed: int,
        owner: Owner | None = None,
    ) -> None:
        self.ledger, self.dialog = ledger, private
        self._model, self._rules, self._seed = model, rules, seed
        self._task = ledger.task
        self._cut: Cut | None = None
        self._owner = owner or Owner()

    def hear(self, turn: Turn) -> list[Label]:
        labels = [Label(None, None, 0.0)] * len(turn.sentences)
        if self._task.method.classifiers:
            with self._reading(replace(self.dialog, turns=(*self.dialog.turns, turn))) as (space, placed):
                labels = self._model.label_turn(space, placed[len(self.dialog.turns)], "them", len(turn.sentences))
        labelled = (Sentence(old.text, new.intent, new.slot) for old, new in zip(turn.sentences, labels, strict=True))
        self.record(Turn("them", tuple(labelled)))
        return labels

    def record(self, turn: Turn) -> None:
        self.dialog = replace(self.dialog, turns=(*self.dialog.turns, turn))
        self.ledger.record(turn)
        self._cut = self._last_cut(self.dialog)

    def choose(self, placeholders: Mapping[str, str], lead: Sequence[Sentence] = ()) -> Choice:
        """The best reply that goes on from `lead` and can be filled from `placeholders`. It is not recorded."""
        if self._task.replying.plain:
            return self._first_to_pass(placeholders)
        settings, goal = self._task.replying, self.ledger.next_goal()
        may_open = cache(lambda intent, slot: not self._broken_rule(Turn("us", (Sentence("", intent, slot),))))
        score = cache(lambda draft: self._score(draft, goal, lead))
        candidates: list[Scored] = []
        with self._reading(self.dialog) as (space, _):
            sampler = Sampler(self._model, space, settings, may_open, placeholders)
            for attempt in range(1 if lead else settings.attempts):
                plans = [
                    Plan(
                        f"{self._seed}/{self.ledger.turn}/{attempt}/{index}",
                        {max(n, len(lead)): o for n, o in row.items() if may_open(*o)},
                        lead,
                    )
                    for index, row in enumerate(self._forced(attempt, goal))
                ]
                drafts = sampler.sample(plans, self._could_win(score, goal))
                if settings.shorten:
                    drafts = list({one.sentences: one for draft in drafts for one in draft.with_shorter()}.values())
                candidates += map(score, drafts)
                if passed := [candidate for candidate in candidates if not candidate.rejected_by]:
                    return Choice(max(passed, key=lambda candidate: candidate.score).turn, candidates, False)
        return (
            Choice(Turn("us", tuple(lead)), candidates, False) if lead else Choice(self._fallback(), candidates, True)
        )

    def likeliest_fact(self, lead: Sequence[Sentence]) -> list[Sentence]:
        """The sheet's answer to the last turn, unless `lead` has it already."""
        facts = [f"my_{name}" for name, fact in self._task.facts.items() if fact.is_sentence]
        with self._reading(self.dialog) as (space, _):
            answer = likeliest(self._model, space, ANSWER, facts)
        return [] if any(one.text == answer.text for one in lead) else [answer]

    def _first_to_pass(self, values: Mapping[str, str]) -> Choice:
        writer, candidates = plain.writer(self._model, self.dialog), []
        for index in range(self._task.replying.candidates):
            seed = f"{self._seed}/{self.ledger.turn}/0/{index}"
            turn, score = plain.write(writer, self._model, self.dialog, values, seed, self._owner)
            broken = self._broken_rule(turn) if writer is self._model else None  # the filter is MISSA's alone
            candidates.append(Scored(turn, round(score, 3), broken if turn.sentences else "unfinished"))
            if not candidates[-1].rejected_by:
                return Choice(turn, candidates, False)
        return Choice(self._fallback(), candidates, True)

    def _last_cut(self, dialog: Dialog) -> Cut:
        return self._model.layout.cuts(dialog, tagged=True, since=self._cut)[-1]

    def _reading(self, dialog: Dialog) -> AbstractContextManager[tuple[Workspace, dict[int, Placed]]]:
        return self._model.reading(dialog, self._last_cut(dialog), owner=self._owner)

    def _forced(self, attempt: int, goal: Goal | None) -> list[dict[int, Opening]]:
        """For each candidate, the openings that it must use."""
        rows: list[dict[int, Opening]] = [{} for _ in range(self._task.replying.candidates)]
        heard = self.ledger.last_heard
        for index, row in enumerate(rows):
            if attempt:
                slot = heard[-1].slot if attempt == 1 and heard[-1].slot else NO_SLOT
                row[0] = _SAFE_INTENTS[index % len(_SAFE_INTENTS)], slot
            elif self._has_heard_nothing():
                row[0] = "apology", NO_SLOT  # there is nothing to answer but "sorry?"
            elif goal and index < 0.8 * len(rows):
                row[1] = self._task.asking(goal), goal.slot  # answer first, then ask
        return rows

    def _has_heard_nothing(self) -> bool:
        """No words at all; or a stranger's first ones, which neither greet nor ask and are about nothing."""
        ledger, heard = self.ledger, self.ledger.last_heard
        is_idle = all((one.intent, one.slot) == ("nonresponsive_statement", NO_SLOT) for one in heard)
        has_words = any(character.isalnum() for one in heard for character in one.text)
        return not has_words or (is_idle and ledger.turn == 1 and not ledger.sure)

    def _score(self, draft: Draft, goal: Goal | None, lead: Sequence[Sentence]) -> Scored:
        settings, turn = self._task.replying, Turn("us", (*lead, *draft.sentences))
        pursues = bool(goal and any(self.ledger.is_worded_for(sentence, goal) for sentence in turn.sentences))
        score = (
            settings.likelihood_weight * draft.likelihood
            + settings.next_utterance_weight * draft.next_utterance
            + settings.sense_weight * draft.sense
            + settings.length_weight * (len(turn.sentences) > 1)
            + settings.goal_weight * pursues
            - settings.freshness_weight * self._staleness(turn)
        )
        is_whole = draft.finished and all(sentence.text for sentence in turn.sentences)
        # A sheet's own answers are not the model's words, and the rules would take them for that.
        judged = Turn("us", (*filter(self.ledger.fact_in, lead), *draft.sentences))
        return Scored(turn, round(score, 3), self._broken_rule(judged) if is_whole else "unfinished")

    def _could_win(self, score: Callable[[Draft], Scored], goal: Goal | None) -> Callable[[Draft], bool]:
        """Whether more sentences could lift a draft above the best so far, even if they cost no sense at all."""
        settings, best = self._task.replying, -math.inf
        is_bounded = not (settings.likelihood_weight or settings.next_utterance_weight)
        if not (settings.shorten and is_bounded and min(settings.sense_weight, settings.freshness_weight) >= 0):
            return lambda _: True
        bonus = max(settings.length_weight, 0) + max(settings.goal_weight, 0) * bool(goal)

        def could_win(draft: Draft) -> bool:
            nonlocal best
            if not (scored := score(draft)).rejected_by:
                best = max(best, scored.score)
            return round(settings.sense_weight * draft.sense + bonus, 3) >= best

        return could_win

    def _staleness(self, turn: Turn) -> float:
        """How much of it was heard in our last few replies, and whether it begins as they did."""
        reply, recent = words(turn.text), self.ledger.replies[-6:]
        pairs, used = set(pairwise(reply)), {pair for earlier in recent for pair in pairwise(earlier)}
        return len(pairs & used) / max(len(pairs), 1) + sum(earlier[:2] == reply[:2] for earlier in recent) / 3

    def _broken_rule(self, turn: Turn) -> str | None:
        return next((name for name, rule in self._rules.items() if rule(turn, self.ledger)), None)

    def _fallback(self) -> Turn:
        """The line that was used longest ago, if at all."""
        lines = random.Random(self._seed).sample(self._task.fallback, len(self._task.fallback))
        line = min(lines, key=lambda line: self.ledger.said.get(tuple(words(line)), 0))
        return Turn("us", (Sentence(line, "nonresponsive_statement", NO_SLOT),))
