import pytest

from missa import MissaError
from missa.agent import Ledger
from missa.agent.rules import choose_rules
from missa.dialog import Sentence, Turn

ASK, GIVE, SAY = "elicitation", "providing_information", "nonresponsive_statement"


@pytest.fixture
def ledger(task):
    ledger = Ledger(task, {"relative": "niece", "pet": "cat"})
    hear(ledger, "You owe Acme $1,200 for your grandson.")
    return ledger


def hear(ledger, text="Go on.", intent=SAY, slot="others", times=1):
    for _ in range(times):
        ledger.record(Turn("them", (Sentence(text, intent, slot),)))


def ours(text, intent=SAY, slot="others"):
    return Turn("us", (Sentence(text, intent, slot),))


def broken(ledger, *sentence):
    return next((name for name, rule in choose_rules(ledger.task).items() if rule(ours(*sentence), ledger)), None)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Is that $1200 to Acme?", None),
        ("My niece feeds my cat on Friday.", None),
        ("Is my grandson all right?", None),
        ("One moment, I have two of them.", None),
        ("I have $300 here.", "foreign_value"),
        ("It's four seven nine.", "foreign_value"),
        ("I typed refunds.com in.", "foreign_value"),
        ("Write to me at pat at mail dot com.", "foreign_value"),
        ("I live at twelve Acme Street.", "foreign_value"),
        ("My card is {{my_card_num}}.", "foreign_value"),
        ("My late husband did all this.", "contradicts_persona"),
        ("My dog's barking.", "contradicts_persona"),
        ("My name is {their_name}.", "contradicts_persona"),
        ("Thank you, {my_first_name}.", "unasked_detail"),
        ("I'll ask Margaret.", "contradicts_persona"),
        ("I live at {my_address}.", "unasked_detail"),
        ("It's Mrs. Henderson.", "contradicts_persona"),
        ("My name is Acme.", "contradicts_persona"),
        ("This sounds like a scam.", "out_of_role"),
        ("How can I help you today?", "out_of_role"),
        ("So you owe Acme $1,200 for your grandson.", "parrots"),
    ],
)
def test_words_are_checked_whatever_the_tags(ledger, text, rule):
    assert broken(ledger, text) == rule


def test_a_card_is_never_given_at_the_first_request(ledger):
    hear(ledger, "Have you a card?", "yes_no_question", "card_info")
    hear(ledger, "Read it.", ASK, "card_num")
    assert broken(ledger, "It's {my_card_num}.") == broken(ledger, "", GIVE, "card_num") == "too_early"
    hear(ledger, "Read it.", ASK, "card_num")
    assert broken(ledger, "It's {my_card_num}.", GIVE, "card_num") is None
    ledger.sure = False
    assert broken(ledger, "It's {my_card_num}.") == "while_unsure"


def test_a_request_for_one_fact_is_none_for_its_neighbour(ledger):
    hear(ledger, "Date of birth?", ASK, "id_number", times=2)
    assert broken(ledger, "It's {my_birth_date}.") is None
    hear(ledger, "Your social?", ASK, "id_number")
    assert broken(ledger, "It's {my_ssn}.") == "too_early"


def test_his_digits_cannot_be_shuffled_into_a_code(ledger):
    hear(ledger, "Type four two one, then press 1, 2 and 4.")
    assert broken(ledger, "Four, two, one?") is None
    assert broken(ledger, "It says one two four.") == broken(ledger, "It says 4 2 1.") == "foreign_value"


def test_only_someone_who_may_be_honest_gets_a_goodbye(ledger):
    hear(ledger, "Bye now.", "closing")
    assert broken(ledger, "Goodbye.") == "leaves"
    ledger.sure = False
    assert broken(ledger, "Goodbye.", "closing") is None


def test_a_pet_phrase_must_rest(ledger):
    ledger.record(ours("It's asking for a password."))
    assert broken(ledger, "Now it wants my shoe size.") == "overuses"
    for reply in "abcde":
        ledger.record(ours(reply))
    assert broken(ledger, "Now it wants my shoe size.") is None


def test_while_unsure_even_small_facts_are_kept(ledger):
    ledger.sure = False
    assert broken(ledger, "I bank with {my_bank}.") == "while_unsure"


def test_what_the_persona_lacks_cannot_be_given(ledger):
    hear(ledger, "The code?", ASK, "code", times=3)
    assert broken(ledger, "", GIVE, "code") is not None


def test_a_known_detail_is_never_asked_for_again(ledger):
    ledger.known = {"name": "Dale", "phone": "+12025550143", "wallet": "bc1"}
    hear(ledger, times=200)
    assert broken(ledger, "", ASK, "phone_num") == "already_known"
    assert broken(ledger, "What's your number?", "open_question") == "already_known"
    assert broken(ledger, "Your number is {their_phone}?", "yes_no_question", "phone_num") is None
    assert broken(ledger, "Who am I speaking to?") == "already_known"
    assert broken(ledger, "What's your last name?", ASK, "name") is None
    assert broken(ledger, "Where do I send it?") == "already_known"
    assert broken(ledger, "Is there another way to pay?") is None
    ledger.known["name"] = "Dale Sample"
    assert broken(ledger, "What's your last name?", ASK, "name") == "already_known"


def test_repeats_are_caught_however_long_ago(ledger):
    ledger.record(ours("I am looking for my reading glasses now."))
    ledger.record(Turn("us", (Sentence("Yes."), Sentence("It is on."))))
    hear(ledger, times=100)
    assert broken(ledger, "I am looking for my reading glasses now!") == "repeats"
    assert broken(ledger, "I am looking for my reading glasses again.") == "repeats"
    assert broken(ledger, "Yes.") is None


def test_a_question_asked_twice_in_vain_rests_and_comes_back(ledger):
    ledger.known = {"name": "Dale Sample", "address": "1 Elm Road"}
    for _ in range(2):
        hear(ledger, times=3)
        assert ledger.next_goal().slot == "phone_num"
        ledger.record(ours("What's your phone number?", ASK, "phone_num"))
    hear(ledger, times=3)
    assert ledger.next_goal() is None
    assert broken(ledger, "Could I have your number?") == "pesters"
    ledger.known |= {"reference": "1", "email": "a"}
    hear(ledger, times=5)
    assert ledger.next_goal().slot == "phone_num"


def test_where_to_pay_is_asked_only_once_money_has_come_up(ledger):
    ledger.known = {"name": "Dale Sample", "phone": "1", "address": "1"}
    hear(ledger, times=3)
    assert ledger.next_goal() is None
    hear(ledger, "There is a fee.", SAY, "payment")
    assert ledger.next_goal().slot == "pay_to"
    ledger.known["wallet"] = "bc1"
    assert ledger.next_goal().slot == "pay_to"
    ledger.record(ours("Is there another way to pay?", ASK, "pay_to"))
    hear(ledger, times=3)
    assert ledger.next_goal() is None


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"repeets": None}, "did you mean 'repeats'"),
        ({"too_early": {"request": 3}}, "unknown option 'request'"),
        ({"too_early": {"requests": "two"}}, "write a number"),
        ({"out_of_role": {"patterns": "bye"}}, "write a list"),
        ({"out_of_role": {"patterns": ["("]}}, "mend"),
    ],
)
def test_a_wrong_rule_is_refused_at_loading(task, rules, message):
    with pytest.raises(MissaError, match=message):
        choose_rules(task.model_copy(update={"rules": rules}))
