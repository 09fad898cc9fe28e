import random
from collections import Counter

import numpy as np
import pytest

from missa.dialog import Dialog, Sentence, Turn
from missa.model.sampling import Plan, Sampler, nucleus


def test_the_nucleus_is_the_smallest_set_that_reaches_p():
    rng, logits = random.Random(0), np.log(np.array([0.05, 0.6, 0.1, 0.25], dtype=np.float32))
    drawn = Counter(nucleus(logits, 1.0, 0.8, rng) for _ in range(2000))
    assert set(drawn) == {1, 3}
    assert drawn[1] / 2000 == pytest.approx(0.6 / 0.85, abs=0.03)


def sample(agent, plans, may_open=lambda intent, slot: True, placeholders=("my_name",)):
    dialog = Dialog((Turn("them", (Sentence("What is your name?"),)),))
    with agent.model.reading(dialog) as (space, _):
        return Sampler(agent.model, space, agent.task.replying, may_open, placeholders).sample(plans)


def openings(draft):
    return [(sentence.intent, sentence.slot) for sentence in draft.sentences]


def test_openings_can_be_forced(tiny_agent):
    (draft,) = sample(tiny_agent, [Plan("a", {0: ("hold", "others"), 1: ("ask", "phone")})])
    assert openings(draft) == [("hold", "others"), ("ask", "phone")]


def test_forbidden_openings_and_placeholders_are_never_sampled(tiny_agent):
    plans = [Plan(str(index)) for index in range(5)]
    assert any("{my_name}" in draft.sentences[0].text for draft in sample(tiny_agent, plans))
    for draft in sample(tiny_agent, plans, lambda intent, slot: intent != "give", ()):
        assert all(one.intent != "give" and "{my_name}" not in one.text for one in draft.sentences)


def test_with_nothing_allowed_a_draft_is_unfinished(tiny_agent):
    assert not sample(tiny_agent, [Plan("a")], lambda intent, slot: False)[0].finished
