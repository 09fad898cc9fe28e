"""What holds for any input: spans, quotes, copies and cost."""

import copy
import time
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from missa.text.details import KINDS, Collector, Detail, find_own

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
SCRAPS = st.sampled_from(
    [
        *DIGITS,
        *("oh", "double", "hundred", "thousand", "and", "to", "twenty", "plus", "dash", "dot", "at", "com", "www"),
        *("my name is", "Kevin", "Dr.", "from", "Bank", "of", "the", "Amazon", "sorry", "not", "last four are"),
        *("call", "badge", "account", "iban", "GB82", "bc1", "202", "555", "0143", "12", "Elm Street", "PO Box"),
        *("F as in Frank", "a", "B", "romeo", "[.]", "@", "$", "+", "(", ")", ",", ".", "-", "/", "\n"),
        *("\u200b", "２", "İ", "ß", "ﬃ", "ſix", "é", "🙂"),
    ]
)
TURNS = st.one_of(
    st.text(max_size=60),
    st.lists(SCRAPS, max_size=14).map(" ".join),
    st.lists(SCRAPS, max_size=14).map("".join),
)


@seeded
@given(st.lists(st.tuples(TURNS, st.sets(st.sampled_from(KINDS))), max_size=4))
def test_spans_are_in_range_and_disjoint(turns):
    collector = Collector(own=["Edith Marlow"])
    for text, asked in turns:
        for mentions in (collector.hear(text, asked), find_own(text, {"a": "Kevin", "b": "202 555"})):
            assert all(0 <= m.start < m.end <= len(text) and m.value for m in mentions)
            assert all(a.end <= b.start for a, b in pairwise(mentions))
    assert all(detail.quote in turns[detail.turn - 1][0] for detail in collector.details)
    assert len({(detail.kind, detail.value) for detail in collector.details}) == len(collector.details)


FORMS = (
    lambda digits: digits,
    " ".join,
    "\u200b".join,
    lambda digits: "".join(chr(0xFF10 + int(d)) for d in digits),
    lambda digits: " ".join(DIGITS[int(d)] for d in digits),
    lambda digits: " ".join(DIGITS[int(d)] for d in digits).replace("zero", "oh"),
)


@seeded
@given(
    st.sampled_from(["202", "212", "305", "415", "646", "800", "888"]),
    st.integers(100, 199),
    st.sampled_from(FORMS),
    st.sampled_from([" ", "-", ", ", " - "]),
    st.sampled_from(["call {} now", "My number is {}.", "{}", "You can reach me on {}, okay?"]),
)
def test_any_fictitious_phone_is_found_in_any_form(area, line, form, gap, frame):
    text = frame.format(gap.join(map(form, (area, "555", f"0{line}"))))
    assert [(m.kind, m.value) for m in Collector().hear(text)] == [("phone", f"+1{area}5550{line}")]


def test_a_detail_has_its_turn_and_sentence():
    collector = Collector()
    collector.hear("Hello.")
    collector.hear("Listen. My line is 202 555 0143. Write it down.")
    assert collector.details == [Detail("phone", "+12025550143", 2, "My line is 202 555 0143.")]


def test_spans_point_into_the_raw_text_and_repeats_are_mentioned():
    collector = Collector()
    collector.hear("This is Dale Sample, badge 88213.")
    text = "Again,\u200b  Dale, eight eight two one three, help[.]example[.]com."
    said = [(m.kind, text[m.start : m.end]) for m in collector.hear(text)]
    assert said == [("name", "Dale"), ("reference", "eight eight two one three"), ("url", "help[.]example[.]com")]
    assert len(collector.details) == 3


def test_a_copy_goes_its_own_way():
    collector = Collector()
    collector.hear("I am Dale. My number is 202 555")
    other = copy.deepcopy(collector)
    other.hear("0143")
    assert [detail.kind for detail in collector.details] == ["name"]
    assert [detail.kind for detail in other.details] == ["name", "phone"]


@pytest.mark.parametrize(
    ("region", "turns", "value"),
    [
        ("GB", "ring 07700 900123", "+447700900123"),
        ("GB", "ring oh double seven double oh || nine hundred || one two three", "+447700900123"),
        ("au", "call 0491 570 156", "+61491570156"),
    ],
)
def test_the_region_reads_national_numbers(heard, region, turns, value):
    assert heard(turns, "phone", region=region) == [value]


def test_an_unknown_region_is_an_error():
    with pytest.raises(ValueError, match=r"'UK'.*'GB'"):
        Collector(region="UK")


@pytest.mark.parametrize(
    "unit",
    ["407 ", "a", "a.", "1-", "one ", "one thousand ", "x dot ", "Aa ", "a@", "(", " ", "rue 12 ", "adam ", "/a@b.co"],
)
def test_a_flood_is_cheap_and_hides_nothing(unit):
    text = unit * (50_000 // len(unit)) + " so call 202-555-0143"
    start = time.process_time()
    mentions = Collector().hear(text)
    assert time.process_time() - start < 2  # a quadratic pattern would take minutes
    assert mentions[-1].value == "+12025550143"
