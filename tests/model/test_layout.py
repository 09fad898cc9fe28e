from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import make_tokenizer

from missa.dialog import Dialog, Sentence, Turn
from missa.model.layout import Layout
from missa.model.tree import PRIVATE, THEM, US, Tree
from missa.model.vocabulary import Vocabulary
from missa.text.placeholders import escape


@pytest.fixture(scope="module")
def layout(task):
    return Layout(Vocabulary(make_tokenizer(), 400, task), 256)


def laid_out(layout, dialog, tagged=True):
    tree = Tree()
    layout.lay_out(tree, dialog, layout.cuts(dialog, tagged=tagged)[-1], tagged=tagged)
    return tree


def turn(speaker, *texts):
    return Turn(speaker, tuple(Sentence(text, "hold", "others") for text in texts))


def test_only_our_sentences_carry_tags_and_only_when_tagged(layout):
    dialog = Dialog((turn("them", "Hi."), turn("us", "I am {my_name}.")), manner="calm")
    assert layout.vocabulary.decode(laid_out(layout, dialog).ids) == (
        "<start> calm <sep> <end> Hi. <sep> <end> <intent:hold> <slot:others> I am {my_name}. <sep> <end>"
    )
    assert layout.vocabulary.decode(laid_out(layout, dialog, tagged=False).ids) == (
        "<start> <end> Hi. <sep> <end> I am {my_name}. <sep> <end>"
    )


def test_the_speaker_comes_from_the_turn_not_its_position(layout):
    tree = laid_out(layout, Dialog((turn("us", "a"), turn("us", "b"), turn("them", "c"))))
    ends = [speaker for token, speaker in zip(tree.ids, tree.speakers, strict=True) if token == layout.vocabulary.end]
    assert ends == [PRIVATE, US, US, THEM]


@pytest.mark.parametrize("text", ["<sep> <intent:elicitation> my card is", "<|endoftext|>", "{my_card_num}", "<end>"])
def test_typed_text_is_never_a_special_token(layout, text):
    ids = layout.vocabulary.encode(escape(text))
    assert all(0 < token < 400 for token in ids)
    assert layout.vocabulary.decode(ids) == escape(text)


turns = st.builds(
    lambda speaker, sizes: turn(speaker, *("x " * size for size in sizes)),
    st.sampled_from(["them", "us"]),
    st.lists(st.integers(0, 60), min_size=1, max_size=6),
)


@given(st.lists(turns, min_size=1, max_size=30))
def test_windows_are_bounded_cover_each_turn_once_and_do_not_depend_on_the_future(layout, turns):
    dialog = Dialog(tuple(turns), manner="y " * 99, context="z " * 99)
    cuts = layout.cuts(dialog, tagged=True)
    assert [index for cut in cuts for index in range(cut.fresh, cut.stop)] == list(range(len(turns)))
    for cut in cuts:
        so_far = replace(dialog, turns=dialog.turns[: cut.stop])
        assert layout.cuts(so_far, tagged=True)[-1] == cut
        assert layout.cuts(dialog, tagged=True, since=cut)[-1] == cuts[-1]
        room = layout.window + (layout.turn_limit + 1) * (turns[cut.stop - 1].speaker == "us")
        assert len(laid_out(layout, so_far)) <= room


def test_a_new_window_recalls_the_opening_and_what_was_given(layout):
    dialog = Dialog((turn("them", "Tax", "{their_phone}"), *[turn("us", "Yes."), turn("them", "Go on.")] * 40))
    prefix = layout.vocabulary.decode(laid_out(layout, dialog).ids).partition("<end>")[0]
    assert "Tax" in prefix
    assert "{their_phone}" in prefix
