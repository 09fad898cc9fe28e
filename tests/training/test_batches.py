import random

import pytest

from missa.dialog import Dialog, Sentence, Turn
from missa.model.tree import US
from missa.training.batches import View, make_batches, share_of

DIALOG = Dialog(
    (
        Turn("them", (Sentence("Hello there.", "greeting", "others"),)),
        Turn("us", (Sentence("Good morning.", "greeting", "others"),)),
        Turn("them", (Sentence("What is your name?", "ask", "name"),)),
        Turn("us", (Sentence("I am {my_name}.", "give", "name"),)),
    )
)


@pytest.fixture
def batch_of(tiny_agent):
    training = tiny_agent.task.training.model_copy(update={"distractors": 3, "distractor_share": 1})
    task = tiny_agent.task.model_copy(update={"training": training})
    return lambda tagged: make_batches([View(DIALOG, tagged)], tiny_agent.model.layout, task, random.Random(0))[0]


def test_distractors_hang_off_one_copy_of_the_history(batch_of, tiny_agent):
    batch = batch_of(True)
    assert tiny_agent.model.vocabulary.decode(batch.tree.ids).count("Hello there.") == 1
    assert [len(choice) for choice in batch.choices] == [4, 4]
    for true, *distractors in batch.choices:
        assert set(true.words) <= set(batch.targets)
        for span in distractors:
            assert batch.tree.parents[span.words[0]] == true.before
            assert not set(span.words) & set(batch.targets)


def test_a_classifier_never_sees_a_sentences_own_tags(batch_of):
    tagged, untagged = batch_of(True), batch_of(False)
    assert [sentence.speaker for sentence in tagged.sentences] == [0, 0]
    assert {tagged.tree.speakers[index] for index in tagged.targets} == {US}
    assert [sentence.speaker for sentence in untagged.sentences] == [0, 1, 0, 1]
    assert untagged.targets == []


def test_fractions_of_a_pass_add_up_to_every_dialog():
    assert sorted(dialog for epoch in range(4) for dialog in share_of(range(10), 0.25, epoch, "s")) == list(range(10))
