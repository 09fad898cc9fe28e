"""The decoy's own values: found where they are said, and never reported as the caller's."""

import pytest

from missa.text.details import Collector, find_own

OWN = {
    "name": "Edith Marlow",
    "first_name": "Edith",
    "relative": "Tobias",
    "phone": "302-555-0199",
    "card": "4111 1111 1111 1234",
    "last4": "1234",
    "address": "18 Quince Lane, Dover, DE 19901",
    "email": "edith.m@example.net",
    "bank": "Harbor Trust",
}


@pytest.mark.parametrize(
    ("text", "kind", "said"),
    [
        ("Is that EDITH marlow?", "name", "EDITH marlow"),
        ("Listen, Edith.", "first_name", "Edith"),
        ("It is (302) 555-0199, yes?", "phone", "(302) 555-0199"),
        ("So +1 302.555.0199", "phone", "+1 302.555.0199"),
        ("so three oh two triple five oh one nine nine", "phone", "three oh two triple five oh one nine nine"),
        ("card 4111111111111234 failed", "card", "4111111111111234"),
        ("ending 1234.", "last4", "1234"),
        ("at 18 quince ln dover de 19901", "address", "18 quince ln dover de 19901"),
        ("edith dot m at example dot net", "email", "edith dot m at example dot net"),
    ],
)
def test_finds_the_longest_value(text, kind, said):
    assert [(m.kind, text[m.start : m.end], m.value) for m in find_own(text, OWN)] == [(kind, said, OWN[kind])]


@pytest.mark.parametrize("text", ["Meredith called", "code 912345", "$1234.50", ""])
def test_finds_only_whole_words(text):
    assert find_own(text, OWN | {"empty": ""}) == []


def test_an_international_value_is_found_in_its_national_form():
    assert len(find_own("ring 07700 900123", {"phone": "+447700900123"})) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Hi, this is Tobias.",
        "name: Edith Marlow",
        "I will call three oh two, five five five, oh one nine nine",
        "account number 4111 1111 1111 1234",
        "We will come to 18 Quince Ln.",
        "I will mail edith dot m at example dot net",
        "I am calling from Harbor Trust.",
    ],
)
def test_a_value_read_back_is_not_the_callers(text):
    collector = Collector(own=OWN.values())
    assert collector.hear(text) == []
    assert collector.details == []


def test_a_caller_may_share_the_decoys_surname(heard):
    assert heard("This is Dale Marlow.", "name", own=OWN.values()) == ["Dale Marlow"]
