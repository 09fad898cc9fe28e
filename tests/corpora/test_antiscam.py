import re

import pytest

from missa import corpora
from missa.corpora.antiscam import mask_values
from missa.task import find_task


@pytest.fixture(scope="module")
def loaded(data, task):
    return [
        corpora.load(task.corpora[name], task, find_task("antiscam").parent)
        for name in ("antiscam", "antiscam_unlabelled")
    ]


def texts(dialog):
    return [sentence.text for turn in dialog.turns for sentence in turn.sentences]


def test_sizes(loaded):
    labelled, rest = loaded
    assert [len(labelled[part]) for part in corpora.SPLITS] == [65, 9, 19]
    assert sum(len(texts(dialog)) for part in labelled.values() for dialog in part) == 3045
    assert len(rest["train"]) == 127
    assert all(dialog.is_labelled for corpus in loaded for part in corpus.values() for dialog in part)


def test_no_held_out_dialog_reaches_training(loaded):
    labelled, rest = loaded
    for held_out in labelled["dev"] + labelled["test"]:
        long = {text for text in texts(held_out) if len(text) > 25}
        assert all(len(long & set(texts(dialog))) <= len(long) / 4 for dialog in labelled["train"] + rest["train"])


def test_no_role_value_is_left_to_recite(loaded):
    text = " ".join(text for corpus in loaded for dialog in corpus["train"] for text in texts(dialog))
    assert re.findall(r"(?i:\bnorman\b|\bjim\b|cemonte|raleigh|@|8166|8892)|SLOT|REAL_|FAKE_|INCOM_|\ufffd", text) == []


@pytest.mark.parametrize(
    ("speaker", "text", "masked"),
    [
        ("them", "I am REAL_NAME, Mr. NAME", "I am {their_name}, Mr. {my_name}"),
        ("us", "I am REAL_NAME, Mr. NAME", "I am {my_name}, Mr. {their_name}"),
        ("us", "the CSV is CSVSLOT", "the CSV is {my_card_cvs}"),
        ("them", "ring 202-555-0143 {now}", "ring {their_phone} {{now}}"),
    ],
)
def test_placeholders_depend_on_the_speaker(speaker, text, masked):
    assert mask_values(text, speaker) == masked
