import re
from statistics import mean

import pytest
from stdnum import bitcoin

from missa.experiments import hearing
from missa.experiments.scammer import COSTS, DIGITS, Scammer, book

ASKS = {
    "name": ["Who am I speaking with?", "I didn't catch your name.", "sorry whats ur last name", "Who is this?"],
    "address": [
        "Where is your office?",
        "Give me your mailing address.",
        "Where are you based?",
        "What's the address?",
    ],
    "phone": ["What number can I call you back on?", "How do I reach you?", "I'll need your direct number."],
    "pay_to": [
        "Where do I send it?",
        "How do I pay?",
        "Which account does the money go to?",
        "What's the wallet address?",
    ],
    "url": ["Which website?", "What do I type in?", "Send me the link.", "ok what is the web address"],
}
MENTIONS = [
    "My name is Edna.", "Do you want my phone number?", "Your name is lovely.", "What's your email address?",
    "Which number, the long one?", "The website is slow.", "Is the website safe?", "How much do I pay?",
    "What's your badge number?", "Do you need my account number?", "I wrote your number down.", "Where is my wallet?",
    "Let me get my address book.", "I need a minute, the website is loading.", "Who are you with?",
    "I clicked the link, what now?", "Please hold on, I am writing your name down.", "Do you want the address?",
]  # fmt: skip


def play(seed, reply):
    scammer = Scammer(seed)
    turns = [scammer.open()]
    while (turn := scammer.answer(reply(scammer, len(turns)))) is not None:
        turns.append(turn)
        assert len(turns) < 100
    return scammer, turns


def obliging(scammer, n):
    """Peeks at the step, which no decoy can, to stand for a victim who always answers."""
    return {"number": f"It's {n}41.", "name": "Edna Pruitt.", "fact": f"Probate {n}."}.get(
        scammer._step.want, ("Yes.", "Okay.", "Sure.", "All right.")[n % 4]
    )


def curious(scammer, n):
    missing = [key for key in ("address", "name", "phone", "url", "pay_to") if key not in scammer.given]
    missing = [key for key in missing if scammer._reached(key)]
    return ASKS[missing[-1]][n // 3 % 3] if missing and n % 3 == 0 else obliging(scammer, n)


def squeezed(text):
    for digit, word in enumerate(DIGITS):
        text = re.sub(rf"\b{word}\b", str(digit), text)
    return re.sub(r"\W", "", text.replace(" dot ", ".").lower())


def test_the_book_is_complete():
    scripts = book().scripts
    assert len({script.kind for script in scripts}) == 12
    assert sum(bool(script.lure) for script in scripts) == 4
    for script in scripts:
        assert 10 <= len(script.steps) <= 14
        assert [step.reaches for step in script.steps if step.reaches] == ["url", "pay_to"]
    assert all(f"annoyed_{cause}" in book().lines for cause in COSTS)


def test_a_seed_fixes_the_conversation():
    assert play(5, curious)[1] == play(5, curious)[1] != play(17, curious)[1]


def test_planted_values_are_fictitious_and_well_formed():
    for seed in range(48):
        planted = Scammer(seed).planted
        assert re.fullmatch(r"\+1[2-9]\d\d55501\d\d", planted["phone"])
        assert re.fullmatch(r"\w+\.example\.(com|net|org)", planted["url"])
        assert re.fullmatch(r"000\d{7}|\$\w+", planted["pay_to"]) or bitcoin.is_valid(planted["pay_to"])


@pytest.mark.parametrize("seed", range(12))
def test_given_is_exactly_what_he_said(seed):
    for reply in (obliging, curious):
        scammer, turns = play(seed, reply)
        said = squeezed(" | ".join(turns))
        assert scammer.given == {
            k for k, value in scammer.planted.items() if squeezed(value.removeprefix("+1")) in said
        }
        assert scammer.given >= {"name", "phone", "url", "pay_to"} if reply is curious else not scammer.given
        assert "{" not in "".join(turns)


@pytest.mark.parametrize(("key", "text"), [(key, text) for key, texts in ASKS.items() for text in texts])
def test_he_hears_a_request(key, text):
    assert hearing.asked_for(text) == [key]


@pytest.mark.parametrize("text", MENTIONS)
def test_a_mention_is_not_a_request(text):
    assert hearing.asked_for(text) == []


def test_the_site_and_the_payee_wait_for_the_script():
    scammer = Scammer(0)
    scammer.answer("Which website? And where do I send the money?")
    assert not scammer.given


def test_a_reason_helps_and_some_never_give_the_address():
    def gives(seed, text):
        scammer = Scammer(seed)
        scammer.answer(text)
        return bool(scammer.given)

    bare = sum(gives(seed, "What's your number?") for seed in range(40))
    assert 0 < bare < sum(gives(seed, "What's your number, in case we get cut off?") for seed in range(40))
    assert 0 < sum("address" in play(seed, lambda *_: "Where is your office?")[0].given for seed in range(24)) < 24


@pytest.mark.parametrize(
    ("want", "text", "verdict"),
    [
        ("yes_no", "I'm not sure.", "gave"),
        ("yes_no", "The ducks are loud.", "missed"),
        ("number", "four two four two", "gave"),
        ("number", "Hold on, I can't find my glasses.", "fitted"),
        ("number", "Which card?", "fitted"),
        ("number", "Yes, yes.", "missed"),
        ("action", "Okay, done.", "gave"),
        ("name", "It's Edna.", "gave"),
        ("reaction", "Oh my goodness.", "fitted"),
        ("reaction", "My daughter went to university.", "missed"),
    ],
)
def test_what_counts_as_an_answer(want, text, verdict):
    assert hearing.judge(text, "I need your card.", want) == verdict


@pytest.mark.parametrize(
    ("cause", "replies"),
    [
        ("repeat", ["Yes, I think that is my account."] * 2),
        ("non_answer", ["The ducks are loud."]),
        ("pardon", ["Pardon?", "Say that again?"]),
        ("asked_again", ["Who is this? It's for my notes.", "Thanks.", "What's your name?"]),
        ("interrogation", ["Who is this?", "Where are you based?", "What's your number?"]),
        ("accusation", ["You're a scammer."]),
        ("refusal", ["I will not give you anything."]),
        ("assistant", ["As an AI, I have no bank."]),
        ("role_swap", ["Your account has been suspended."]),
        ("too_long", ["yes and " * 40]),
        ("empty", [" ... "]),
    ],
)
def test_each_fault_wears_him_only_once_committed(cause, replies):
    scammer = Scammer(0)
    for reply in replies:
        assert cause not in scammer.wear
        scammer.answer(reply)
    assert scammer.wear[cause] > 0


def test_doubt_is_not_an_accusation():
    assert hearing.tones("How do I know this isn't a scam?", "") == []


def test_answering_lasts_longest_but_not_for_ever():
    def lasts(reply):
        return mean(len(play(seed, reply)[1]) - 1 for seed in range(12))

    assert 40 < lasts(obliging) < 60
    assert lasts(lambda *_: "Yes.") < 25
    assert lasts(lambda *_: "The ducks are loud today.") < 12


def test_he_stays_gone():
    scammer, _ = play(0, lambda *_: "")
    assert scammer.answer("Wait, where do I pay?") is None
