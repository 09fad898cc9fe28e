"""The shipped persuader, end to end."""

import json
import re

import pytest

from missa import Agent
from missa.agent import Ledger
from missa.agent.script import Prompter
from missa.dialog import Sentence, Turn


@pytest.fixture(scope="module")
def persuader():
    return Agent.load("persuasion")


def pledges(chat):
    return [detail.value for detail in chat.report().details]


def test_it_opens_by_saying_what_it_is_whoever_speaks_first(persuader):
    chat = persuader.start(1)
    assert "automated" in chat.open().text
    assert chat.open() is None
    assert "automated" not in chat.reply("Fine, thanks.").text
    assert "automated" in chat.reply("Hang on, is this a real person?").text
    assert "automated" in persuader.start(1).reply("Hi").text


def test_from_small_talk_to_a_confirmed_pledge(persuader):
    chat = persuader.start(2)
    chat.open()
    small_talk = ["Good, just had lunch.", "No, never heard of it.", "That sounds worthwhile.", "I see."]
    intents = {one.intent for line in small_talk for one in chat.reply(line).said}
    assert "proposition_of_donation" in intents
    assert "ask_donation_amount" in [one.intent for one in chat.reply("Yes, I'd like to give something.").said]
    assert "$5" in chat.reply("five").text
    again = persuader.resume(json.loads(json.dumps(chat.setup)))
    again.restore(json.loads(json.dumps(chat.steps)))
    assert again.reply("Yes, that's right.") == chat.reply("Yes, that's right.")
    assert pledges(again) == ["5.00"]


def test_another_charity_needs_no_training(tmp_path):
    (tmp_path / "sheet.yaml").write_text("facts: {charity: Harbour Pantry, mission: It gives out groceries.}")
    chat = Agent.load("persuasion", sheet=tmp_path / "sheet.yaml").start(3)
    replies = [chat.open(), *map(chat.reply, ["What does the charity do?", "When was it founded?"])]
    assert "Harbour Pantry" in replies[0].text
    assert "It gives out groceries." in replies[1].text
    assert "I don't know" in replies[2].text
    assert not re.search(r"hildren|\d", " ".join(reply.text for reply in replies))


def test_a_card_number_is_refused_and_kept_nowhere(persuader):
    chat = persuader.start(4)
    reply = chat.reply("Put me down for $3. My card is 4242 4242 4242 4242.")
    assert "can't take payments" in reply.text
    assert "4242" not in json.dumps([reply.to_dict(), chat.report().to_dict(), chat.steps])
    assert pledges(chat) == ["3.00"]


def test_the_shared_cases(persuader, data):
    if not (path := data.parent / "cases" / "pledges.jsonl").exists():
        pytest.skip("no cases beside MISSA_DATA")
    for case in map(json.loads, path.read_text().splitlines()):
        chat = persuader.start(5)
        done = [chat.reply(text).done for text in case["turns"]][-1]
        assert pledges(chat) == [case["pledge"]] * bool(case["pledge"]), case
        assert case["done"] in (None, done), case


def test_the_command_opens_the_conversation(missa):
    lines = missa("chat", "persuasion", "--seed", "1", text="Please stop asking.\n").stdout.splitlines()
    assert len(lines) == 2
    assert "automated" in lines[0]
    assert "goodbye" in lines[1]


@pytest.mark.parametrize(("before", "asks"), [("proposition_of_donation", True), ("greeting", False)])
def test_a_yes_to_a_request_is_asked_for_its_amount(persuader, before, asks):
    ledger = Ledger(persuader.task, {})
    ledger.record(Turn("us", (Sentence("Shall we?", before, "others"),)))
    ledger.record(Turn("them", (Sentence("Gladly.", "agree_donation", "agree_donation"),)))
    assert {one.intent for one in Prompter(ledger).cue(False).tail} == ({"ask_donation_amount"} if asks else set())
