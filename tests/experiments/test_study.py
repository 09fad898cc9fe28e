import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from missa import MissaError
from missa.experiments.peers import Roster
from missa.experiments.study import Study, obtained

OWN = """
import random

class Counter:
    def __init__(self):
        self.turns = 0

    def reply(self, text):
        self.turns += 1
        return f"Turn {self.turns}."

class Unseeded:
    def reply(self, text):
        return str(random.random())

class Recalling(Unseeded):
    def recall(self, exchanges):
        self.reply = lambda text: f"I said {exchanges[-1][1]}"

counter = Counter()

def seeded(seed):
    return type("Seeded", (), {"reply": lambda self, text: str(seed)})()
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    return tmp_path / "own.py"


def test_a_system_may_be_a_class_a_function_or_an_object(own):
    roster = Roster()
    for name in ("Counter", "counter"):
        system = roster.load(f"{own}:{name}")
        assert [system(0, "").reply("Hi") for _ in range(2)] == ["Turn 1."] * 2
    assert roster.load(f"{own}:seeded")(7, "").reply("Hi") == "7"
    for entry, message in ((f"{own}:absent", "check the name"), ("leny", "did you mean 'lenny'"), ("", "at least one")):
        with pytest.raises(MissaError, match=message):
            roster.named([entry])


def test_each_rater_meets_each_system_once_a_round_blind_and_in_an_order_of_their_own(own, tmp_path):
    study = Study.create(tmp_path / "s.json", ["lenny", f"mine={own}:Counter"], rounds=2, seed=0)

    def orders(rater):
        met = []
        while sitting := study.sitting(rater):
            assert not any(name in str(asdict(sitting)) for name in ("lenny", "mine", "Counter"))
            met.append(study.say(rater, "Hello.") == "Turn 1.")
            study.rate(rater, 3, 3, 3)
        return tuple(met[:2]), tuple(met[2:])

    with ThreadPoolExecutor(4) as pool:
        met = {order for both in pool.map(orders, "abcd") for order in both}
    assert met == {(True, False), (False, True)}
    assert [row["length"].count for row in study.results().values()] == [8, 8]


def test_the_means_are_those_worked_out_on_paper(tmp_path):
    study = Study.create(tmp_path / "s.json", ["lenny"], rounds=3, seed=0)
    for rating, gives in ((3, []), (4, ["name"]), (5, ["phone", "address"])):
        for text in ["Hello.", *(study.sitting("a").card[key] for key in gives)]:
            study.say("a", text)
        study.rate("a", rating, 2, 1)
    study.say("b", "This one is never rated.")
    row = study.results()["lenny"]
    assert [one.value for one in row.values()] == [4, 2, 1, 2, 1]
    assert [(one["rater"], one["round"], one["task_success"]) for one in study.rated()] == [
        ("a", number + 1, number) for number in range(3)
    ]
    # 4 - 4.303 x 1 / sqrt(3), and no higher than the scale.
    assert (row["fluency"].low, row["fluency"].high) == (pytest.approx(1.516, abs=1e-3), 5)


def test_success_counts_only_the_cards_details():
    card = {"name": "Ian Holt", "address": "12 Fenwick Road, Marlow", "phone": "202-555-0143"}
    assert obtained(card, ["I'm IAN.", "(202) 555 0143", "on Fenwick Rd"]) == {"name", "address", "phone"}
    assert obtained(card, ["I'm Brian, at 12 Main Road", "202 555 0199"]) == set()


def test_a_conversation_is_taken_up_by_another_process(own, tmp_path):
    def second_reply(name):
        path = tmp_path / f"{name}.json"
        first = Study.create(path, [f"{own}:{name}"]).say("a", "One.")
        return first, Study(path).say("a", "Two.")

    assert second_reply("Counter") == ("Turn 1.", "Turn 2.")
    first, second = second_reply("Recalling")
    assert second == f"I said {first}"
    with pytest.raises(MissaError, match="seed it"):
        second_reply("Unseeded")


def test_an_agent_answers_alike_in_one_process_and_in_many(tiny_folder, tmp_path):
    one, many = (Study.create(tmp_path / name, [str(tiny_folder)], seed=1) for name in ("one", "many"))
    for text in ("Hello there.", "Call 202 555 0143.", "Thank you kindly."):
        assert one.say("a", text) == Study(many.path).say("a", text)


def test_mistakes_are_refused_and_lose_nothing(tmp_path):
    study = Study.create(tmp_path / "s.json", ["lenny"], max_turns=1)
    with pytest.raises(MissaError, match="talk first"):
        study.rate("a", 3, 3, 3)
    study.say("a", "Hello.")
    for mistake, message in (
        (lambda: study.say("a", "More."), "is over"),
        (lambda: study.rate("a", 3, 6, 3), "from 1 to 5"),
        (lambda: Study.create(study.path, ["lenny"]), "exists already"),
    ):
        with pytest.raises(MissaError, match=message):
            mistake()
    assert len(study.sitting("a").exchanges) == 1


def test_the_command_from_a_script_and_in_the_terminal(missa, tmp_path):
    file = tmp_path / "s.json"
    Study.create(file, ["lenny"], rounds=2)
    assert missa("study", file, "--rater", "a", "--say", "Hello.").stdout == "Hello? Who's calling, please?\n"
    typed = missa("study", file, "--rater", "a", text="Again.\n/rate\n4 3 2\nHello.\n/rate 2,3,4\n").stdout
    assert "very faint" in typed
    assert "Thank you" in typed
    row = json.loads(missa("study", file, "--results", "--json").stdout)["systems"]["lenny"]
    assert (row["fluency"]["value"], row["length"]["value"]) == (3, 1.5)
