"""A hint (`asked`) makes a bare answer count, and changes nothing where the caller ignores the question."""

import pytest

from missa.text.details import Collector

HINTS = [[kind] for kind in ("name", "phone", "address", "url", "reference", "email")]
HINTS.append(["bank_account", "iban", "wallet", "payment_handle"])

FILLER = ["um", "Nah", "Pardon?", "Cheers", "Perfect", "Gotcha", "Okey dokey", "Good Lord", "Roger that", "Darling"]
REFUSALS = ["No way", "Anonymous", "Secret", "Dunno", "None of your business", "This is Serious.", "it is urgent"]
NONSENSE = ["plinth walrus 77 sideways", "Plinth Walrus", "kumquat", "asdfgh jkl", "xkcd zzz", "qwerty123"]
ORDERS = ["press enter", "Go on", "Hurry up", "Focus", "Mark it down", "Grant access", "Scroll down", "dial 911"]
AMOUNTS = ["500", "It's 499", "10k", "500 dollars", "150000 rupees", "You owe 12345", "Send 100000", "500 Gift Cards"]
OTHER_NUMBERS = ["in 2023", "for 2019 2020 2021", "Windows11", "Testing, one two three", "scroll.to the end"]
OTHER_DETAILS = [
    "Your case number is F as in Frank, R as in Romeo, and the number 6374.",
    "FR6374",
    "Our office is at 2100 Sample Court, Springfield, IL 62701.",
    "Call 202-555-0161. || Again, that is (202) 555 0161.",
    "Call 202 555 0174 202 555 0174",
    "Call me on 202-555-0131. || Sorry, that is wrong, it is 202-555-0113.",
    "my direct line is 202 555 || 0143",
    "Our London office: +44 (0)20 7946 0958.",
    "It's one eight hundred, five five five, oh one two two.",
    "The IBAN is GB82 WEST 1234 || 5698 7654 32",
    "A/C No: 3125550144, IFSC DEMO0001234",
    "USDT (TRC20): TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t",
    "tracking number 1Z999AA10123456784",
    "Badge #4471, Detective Sean O'Malley speaking.",
    "I am calling about your son, Michael Sample.",
    "desk at example dot com",
    "pay the fee at example dot com",
    "Visit example.net/login, the page",
]


def details(opening, turns, asked):
    collector = Collector()
    collector.hear(opening)
    for turn in turns.split(" || "):
        collector.hear(turn, asked)
    return collector.details


@pytest.mark.parametrize("opening", ["Hello.", "This is Kevin."])
@pytest.mark.parametrize("turns", [*FILLER, *REFUSALS, *NONSENSE, *ORDERS, *AMOUNTS, *OTHER_NUMBERS, *OTHER_DETAILS])
def test_a_wrong_hint_changes_nothing(opening, turns):
    for asked in HINTS:
        assert details(opening, turns, asked) == details(opening, turns, ()), asked


@pytest.mark.parametrize(
    ("kind", "answer", "value"),
    [
        ("name", "Mark", "Mark"),
        ("name", "It's Will.", "Will"),
        ("name", "mark sample", "mark sample"),
        ("name", "Hunter Stone", "Hunter Stone"),
        ("name", "oluwaseun adeyemi", "oluwaseun adeyemi"),
        ("name", "Fine. Tshepo Mbeki, now listen.", "Tshepo Mbeki"),
        ("name", "Kevin Spoon", "Kevin Spoon"),
        ("name", "Dale Sample why do you ask", "Dale Sample"),
        ("name", "Mr. Raghunathan", "Raghunathan"),
        ("name", "Sean O'Malley", "Sean O'Malley"),
        ("name", "Mr Sample", "Sample"),
        ("name", "Mike ok", "Mike"),
        ("name", "Sunny Patel", "Sunny Patel"),
        ("email", "you can use refunds at example dot com", "refunds@example.com"),
        ("reference", "You can note down 55671", "55671"),
        ("reference", "4471", "4471"),
        ("reference", "Fine, it's 88213 now read me the card", "88213"),
        ("reference", "You can quote K77B", "K77B"),
        ("reference", "My badge is 2500", "2500"),
        ("bank_account", "415 555 0123", "4155550123"),
        ("bank_account", "You can send it to 773044182905 today", "773044182905"),
        ("phone", "5555550100", "+15555550100"),
        ("address", "44 Kestrel Wharfside", "44 Kestrel Wharfside"),
        ("email", "it's desk at example.com", "desk@example.com"),
        ("url", "refund.help", "refund.help"),
        ("iban", "GB82 WEST 1234 5698 7654", "GB82WEST123456987654"),
    ],
)
def test_a_right_hint_finds_the_bare_answer(heard, kind, answer, value):
    assert heard(f"?{kind} {answer}", kind) == [value]
