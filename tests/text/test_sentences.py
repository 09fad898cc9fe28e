import pytest
from hypothesis import given
from hypothesis import strategies as st

from missa.text.sentences import split


@pytest.mark.parametrize(
    "sentences",
    [
        ["Hello Mr. Lee!", "Go to pay.example.com now."],
        ["No.", "I said no."],
        ["ok.", "what now?", "tell me"],
        ["It is $3.50.", "Pay it."],
        ["😀 Hi there.", "Who is this?"],
    ],
)
def test_known_splits(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split(text)] == sentences


def test_a_line_break_ends_a_sentence_but_not_inside_a_detail():
    assert split("at 12 Elm Rd\nDayton\nok", [(3, 19)]) == [(0, 19), (20, 22)]


def test_an_unpunctuated_monologue_is_cut_into_runs():
    text = "word " * 130
    assert [len(text[start:end].split()) for start, end in split(text)] == [40, 40, 50]


@given(st.text() | st.text(' .?!\nNoa"(😀'))
def test_no_character_is_lost_or_doubled(text):
    assert "".join("".join(text[start:end] for start, end in split(text)).split()) == "".join(text.split())
