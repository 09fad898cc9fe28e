from hypothesis import given
from hypothesis import strategies as st

from missa.text.placeholders import escape, fill, mask, names

tricky = st.lists(st.sampled_from(["{", "}", "my_name", "{my_name}", " ", "é"])).map("".join)


@given(tricky)
def test_typed_text_never_holds_a_placeholder(text):
    assert names(escape(text)) == []
    assert fill(escape(text), {}) == text


@given(tricky, tricky, tricky)
def test_masking_then_filling_gives_the_text_back(before, value, after):
    masked = mask(before + value + after, [(len(before), len(before + value), "x")])
    assert names(masked) == ["x"]
    assert fill(masked, {"x": value}) == before + value + after


def test_of_overlapping_spans_the_longer_first_one_stays():
    assert mask("Pat Lee", [(0, 3, "first"), (0, 7, "full"), (4, 7, "last")]) == "{full}"
