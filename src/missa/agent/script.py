"""What the task file decides and the model does not: the opening, facts that are asked for, and taking a no."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from missa.agent.ledger import Ledger, is_question, matches, numbers, words
from missa.dialog import Sentence, Turn
from missa.task import NO_SLOT, Task
from missa.text import sentences
from missa.text.placeholders import escape

ANSWER = "responsive_statement"


@dataclass
class Cue:
    """A reply is its `lead`, then its `tail` or, if there is none, what the model writes."""

    lead: list[Sentence] = field(default_factory=list)
    needs_fact: bool = False  # a question is left that only the sheet may answer
    tail: list[Sentence] = field(default_factory=list)
    done: bool = False


def opening(task: Task) -> Turn | None:
    text = task.script.opening
    return Turn("us", tuple(_lines(text, "greeting"))) if text else None


class Prompter:
    """Its only state is the count of refusals, which `note` rebuilds from the turns."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._task = ledger, ledger.task
        self._refusals = 0

    def note(self) -> None:
        """Call it when the ledger has recorded a turn of theirs."""
        ledger, ending = self._ledger, self._task.script.ending
        if not ending:
            return
        if self._is_new():
            self._refusals = 0
            return
        text = " ".join(one.text for one in ledger.last_heard)
        by_intent = any(one.intent in ending.labels for one in ledger.last_heard)
        by_label = by_intent or any(one.slot in ending.labels for one in ledger.last_heard)
        is_soft = matches(ending.soft, text)
        says_no = matches(r"^\W*(no+|nope|nah)\b", text) and (by_label or len(words(text)) <= 2)
        if matches(ending.clear, text) or (not is_soft and (by_intent or (self._was_asked() and says_no))):
            self._refusals = ending.patience
        elif is_soft or by_label:
            self._refusals, ledger.refused_at = self._refusals + 1, ledger.turn

    def cue(self, done: bool) -> Cue:
        cue, script, ledger = self._answers(), self._task.script, self._ledger
        is_met = all(map(ledger.is_met, self._task.goals))
        offers = [one.text for one in ledger.last_heard if one.intent in script.offers]
        agrees = self._was_asked() and any(one.intent in script.agrees for one in ledger.last_heard)
        # A number that was not understood may be a change, which he must get the chance to repeat.
        if script.confirm and (self._is_new() or (is_met and any(map(numbers, offers)))):
            cue.tail = self._one_of(script.confirm)
        elif (ending := script.ending) and (done or self._refusals >= ending.patience):
            cue.tail, cue.done = _lines((is_met and ending.with_goal) or ending.line, "closing"), True
        elif script.clarify and (offers or agrees) and not is_met and ledger.refused_at != ledger.turn:
            cue.tail = self._one_of(script.clarify)
        return cue

    def _was_asked(self) -> bool:
        ending, said = self._task.script.ending, self._ledger.last_said
        return bool(ending and said and said[-1].intent in ending.after)

    def _one_of(self, by_intent: Mapping[str, Sequence[str]]) -> list[Sentence]:
        lines = [(line, intent) for intent, choices in by_intent.items() for line in choices]
        return _lines(*lines[self._ledger.turn % len(lines)])

    def _is_new(self) -> bool:
        """Whether he has met a goal with a value that we have not read back."""
        known, kinds = self._ledger.known, (kind for goal in self._task.goals for kind in goal.kinds)
        return any(known.get(kind) != self._ledger.read_back.get(kind) for kind in kinds)

    def _answers(self) -> Cue:
        cue, task = Cue(), self._task
        for heard in self._ledger.last_heard:
            asks = is_question(heard) or heard.slot in task.script.questions
            found = [
                Sentence(f"{{my_{name}}}", ANSWER, NO_SLOT)
                for name, fact in task.facts.items()
                if fact.says and fact.words and matches(fact.words, heard.text)
            ]
            if asks and not found:
                found = self._from_sheet(heard)[:1]
                cue.needs_fact |= not found and heard.slot in task.script.questions and is_question(heard)
            cue.lead += [one for one in found if one not in cue.lead]
        del cue.lead[task.replying.max_sentences :]
        return cue

    def _from_sheet(self, question: Sentence) -> list[Sentence]:
        """The sheet's own questions come first, as they are the most particular."""
        task, asked = self._task, " ".join(words(question.text))
        texts = [
            escape(entry.answer)
            for entry in (task.sheet.questions if task.sheet else ())
            if any(matches(rf"\b{re.escape(' '.join(words(phrase)))}(s|es|ed|ing)?\b", asked) for phrase in entry.words)
        ]
        texts += [
            f"{{my_{name}}}"
            for name, fact in task.facts.items()
            if fact.sheet == "sentence" and fact.words and matches(fact.words, question.text)
        ]
        return [Sentence(text, ANSWER, NO_SLOT) for text in texts]


def _lines(text: str, intent: str) -> list[Sentence]:
    return [Sentence(text[start:end], intent, NO_SLOT) for start, end in sentences.split(text)]
