"""One conversation: raw text in, filled text out."""

import random
import threading
from collections.abc import Mapping

from missa.agent.ledger import Ledger
from missa.agent.listener import Listener, checked
from missa.agent.persona import draw_facts
from missa.agent.results import Candidate, Heard, Reply, Report, Said
from missa.agent.rules import Rule
from missa.agent.talk import Choice, Talk
from missa.dialog import Dialog, Sentence, Turn
from missa.model.runtime import Model
from missa.model.verdict import VerdictModel
from missa.task import NO_SLOT, Persona, Task
from missa.text.placeholders import escape, fill

_SILENCE = Sentence("...")  # what the model is shown for an empty message


class Conversation:
    """Made by `Agent.start`. The same seed and messages give the same replies."""

    def __init__(
        self,
        model: Model,
        task: Task,
        rules: Mapping[str, Rule],
        verdict: VerdictModel | None,
        *,
        persona: Persona,
        seed: int,
        context: str,
        region: str,
    ) -> None:
        self.seed = seed
        self._task = task
        self._facts = draw_facts(task, persona, random.Random(f"{seed}/facts"), region)
        self._listener = Listener(task, verdict, region, self._facts, context)
        self._ledger = Ledger(task, self._facts, escape(context))
        private = Dialog((), manner=escape(persona.manner), context=escape(context))
        self._talk = Talk(model, rules, self._ledger, private, seed)
        self._done = False
        self._lock = threading.Lock()

    @property
    def dialog(self) -> Dialog:
        """The conversation as the model sees it: labelled and masked."""
        return self._talk.dialog

    def reply(self, text: str) -> Reply:
        text = checked(text)
        with self._lock:
            ledger, listener = self._ledger, self._listener
            just_asked = [goal for goal in self._task.goals if ledger.our_requests[goal.slot][-1:] == [ledger.turn]]
            sentences = listener.hear(text, [kind for goal in just_asked for kind in goal.kinds], ledger.given)
            labels = self._talk.hear(Turn("them", tuple(masked for _, masked in sentences) or (_SILENCE,)))
            ledger.known = {detail.kind: detail.value for detail in listener.details}
            values = {f"my_{name}": value for name, value in self._facts.items()} | listener.their_values()

            judgement, settings = listener.judgement(), self._task.verdict
            if judgement and settings:
                ledger.sure = judgement.probability >= settings.sure
                self._done = self._done or (judgement.probability < settings.release_below and self._proved_honest())
            if self._done and settings:
                choice = Choice(Turn("us", (Sentence(escape(settings.release_line), "closing", NO_SLOT),)), [], False)
            else:
                choice = self._talk.choose(values)
            self._talk.record(choice.turn)
            return Reply(
                text=fill(choice.turn.text, values),
                heard=[Heard(raw, **vars(label)) for (raw, _), label in zip(sentences, labels, strict=False)],
                said=[Said(fill(one.text, values), one.intent, one.slot) for one in choice.turn.sentences],
                candidates=[
                    Candidate(fill(one.turn.text, values), one.score, one.rejected_by) for one in choice.candidates
                ],
                fallback=choice.fallback,
                done=self._done,
                scam_probability=judgement.probability if judgement else None,
            )

    def report(self) -> Report:
        with self._lock:
            judgement = self._listener.judgement()
            return Report(
                turns=self._ledger.turn,
                scam_probability=judgement.probability if judgement else None,
                scam_kind=judgement.kind if judgement and self._ledger.turn and self._ledger.sure else None,
                persona=dict(self._facts),
                details=self._listener.details,
            )

    def _proved_honest(self) -> bool:
        """Harmless words alone prove nothing, as many scams open with days of small talk."""
        ledger, settings = self._ledger, self._task.verdict
        given = [goal.slot for goal in self._task.goals if ledger.has(goal)]
        if not settings or any(ledger.their_topics[slot] or slot in given for slot in settings.release_unless):
            return False
        return "organisation" in ledger.known and (ledger.turn >= settings.release_after or ledger.is_leaving())
