import pytest
from tiny import TASK

from missa import MissaError
from missa.task import find_task, read_persona, read_task


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "task.yaml").write_bytes(text.encode(encoding))
    return read_task(find_task(tmp_path))


def test_a_task_adds_its_intents_to_the_twelve_shared_ones(tmp_path):
    task = read(tmp_path, TASK)
    assert task.intents[:3] == ["ask", "give", "open_question"]
    assert len(task.intents) == 14
    assert task.placeholders == ["my_name", "their_phone"]


def test_a_bom_and_crlf_change_nothing(tmp_path):
    assert read(tmp_path, TASK.replace("\n", "\r\n"), "utf-8-sig") == read(tmp_path, TASK)


def test_yes_and_no_stay_words(tmp_path):
    assert read(tmp_path, TASK.replace('"Pardon?", "Go on."', "Yes, No, off")).fallback == ["Yes", "No", "off"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", "newer release: upgrade"),
        ("fallback:", "fallbak:", "fallbak: no such setting"),
        ("name: tiny\n", "", "name: this setting is required"),
        ("slot: phone", "slot: phon", "unknown slot 'phon' .did you mean 'phone'"),
        ("[ask, give]", "[ask, give, greeting]", "'greeting' is listed twice or is built in"),
        ("[others, name", "[name", "must include 'others'"),
        ("your number", '"(your"', "not a regular expression"),
        ("window: 128", "window: 128\nwindow: 256", "task.yaml:17: bad YAML: window is set twice"),
        ("window: 128", "window: [", "bad YAML"),
        ("window: 128", "window: !!python/object/apply:print [1]", "bad YAML"),
        ("  calm:", "\tcalm:", r"mend '\\tcalm"),
        ("{manner: calm}", "{manner: }", "personas.calm.manner: this is empty"),
        ("one_of: [Pat], ", "", "exactly one of"),
        ("Go on.", "Go on, {my_name}.", "take the placeholders out"),
        (TASK, "", "expected lines of"),
    ],
)
def test_a_fault_gives_one_line_with_the_fix(tmp_path, old, new, message):
    with pytest.raises(MissaError, match=message) as error:
        read(tmp_path, TASK.replace(old, new))
    assert "\n" not in str(error.value)


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(MissaError, match="save it again as UTF-8"):
        read(tmp_path, TASK, "utf-16")


def test_a_missing_task_lists_the_shipped_ones():
    with pytest.raises(MissaError, match="antiscam"):
        find_task("no-such-task")


@pytest.mark.parametrize("fact", ["card_num", "phone_num", "address", "ssn", "email"])
def test_a_persona_cannot_bring_real_details(tmp_path, task, fact):
    (tmp_path / "p.yaml").write_text(f"manner: calm\nfacts: {{{fact}: '123'}}")
    with pytest.raises(MissaError, match="always made up"):
        read_persona(tmp_path / "p.yaml", task)
