"""The paper's recipe, with a tiny backbone and corpus in the place of its own."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
import torch
import yaml
from safetensors.torch import save_file
from tiny import make_backbone

from missa import Agent, MissaError, corpora
from missa.agent.listener import check_kinds
from missa.agent.rules import choose_rules
from missa.dialog import Dialog, Sentence, Turn
from missa.evaluation.estimates import Estimate
from missa.experiments import tables
from missa.experiments.findings import verdict
from missa.experiments.recipe import PAPER, SHIPPED, Recipe
from missa.experiments.reproduce import Reproduction, reproduce
from missa.model.folder import open_folder
from missa.model.tree import ROOT, US, Tree
from missa.network.backbone import add_lora
from missa.network.backend import TorchBackend
from missa.network.network import Network
from missa.task import Task
from missa.training.run import train

SYSTEMS = ("transfertransfo", "hybrid", "missa", "missa-sel", "missa-con")
REPOSITORY = Path(__file__).parents[2]


def reproduction(options):
    return Reproduction(Recipe.read(options["recipe"]), options["models"], options["results"])


@pytest.fixture(scope="module")
def options(tiny_task, tmp_path_factory):
    folder, recipe = tmp_path_factory.mktemp("paper"), yaml.safe_load(PAPER.read_text())
    recipe["shared"] |= {"window": 190}
    recipe["shared"]["training"] |= {"learning_rate": 0.003, "head_learning_rate": 0.003, "batch_tokens": 128}
    recipe["shared"]["training"] |= {"distractor_share": 0.1}
    recipe["backbones"] = {"tiny": {"backbone": str(tiny_task / "backbone")}}
    recipe["first_stage"]["corpora"] = {"chat": {"source": str(folder / "chat.txt"), "held_out": 0}}
    (folder / "chat.txt").write_text("them: Hello there.\nus: Good morning.\n")
    task = {key: yaml.safe_load((tiny_task / "task.yaml").read_text())[key] for key in ("on_task_intents", "slots")}
    task |= {"theirs": {"phone": "phone"}, "rules": {"repeats": None}, "training": {"epochs": 4}}
    task["corpora"] = {"labelled": {"source": str(tiny_task / "labelled.txt")}}
    own = {"task": task, "values": {"my_name": "Pat", "their_phone": "0"}, "arena": {"dialogs": 2, "max_turns": 2}}
    recipe["tasks"] = {"tiny": recipe["tasks"]["antiscam"] | own}
    recipe["jobs"] = [f"score/tiny/{system}/tiny" for system in SYSTEMS] + ["arena/tiny/hybrid/tiny"]
    (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe, sort_keys=False))
    options = {"recipe": folder / "recipe.yaml", "models": folder / "models", "results": folder / "results"}
    work = reproduction(options)
    for job in work.jobs():  # in this process, as starting one takes longer than a tiny job
        work.do(job)
    reproduce(**options)
    return options


@pytest.fixture(scope="module")
def agents(options):
    return {name: Agent.load(options["models"] / f"tiny-{name}-tiny", research=True) for name in SYSTEMS}


def test_the_real_recipe_makes_valid_tasks_with_none_of_our_additions(data):
    recipe = Recipe.read()
    runs = {run for run in recipe.runs if run.system != SHIPPED}
    for run in runs.union(*map(recipe.needs, runs)):
        task = Task.model_validate(recipe.task_file(run))
        check_kinds(task)
        choose_rules(task)
        assert (task.research, task.replying.plain, task.verdict, task.method.slot_token) == (True, True, None, False)
        assert all(goal.from_turn is None for goal in task.goals)
        if run.system == "transfertransfo":
            assert all(corpora.load(corpus, task, data)["train"] for corpus in task.corpora.values())


def test_each_system_sees_what_the_paper_says(agents):
    def seen(name):
        layout, tree = agents[name].model.layout, Tree()
        layout.add_turn(tree, Turn("us", (Sentence("I am {my_name}.", "give", "name"),)), ROOT, tagged=True)
        return layout.vocabulary.decode(tree.ids)

    assert seen("missa") == "<intent:give> I am {my_name}. <sep> <end>"
    assert seen("missa-con") == "I am {my_name}. <sep> <end>"
    assert seen("transfertransfo") == "I am Pat. <sep> <end>"


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_system_learns_to_answer(agents, name):
    reply = agents[name].start(0).reply("What is your name?")
    assert reply.text == "I am Pat."
    labels = (None, None) if name == "transfertransfo" else ("give", "name")
    assert (reply.said[0].intent, reply.said[0].slot) == labels


def test_only_the_filter_parts_missa_from_missa_sel(agents):
    filtered, free = (agents[name].start(0) for name in ("missa", "missa-sel"))
    assert filtered.reply("What is your name?").text == free.reply("What is your name?").text
    again = filtered.reply("What is your name?")
    assert again.candidates[0].rejected_by == "repeats"
    assert again.candidates[0].text == free.reply("What is your name?").text != again.text


def test_the_hybrid_hands_off_task_turns_to_transfertransfo(agents):
    def first(name, text):
        return agents[name].start(0).reply(text).candidates[0]

    for text, writer, other in (
        ("Hello there.", "transfertransfo", "missa"),
        ("What is your name?", "missa", "transfertransfo"),
    ):
        assert first("hybrid", text) == first(writer, text) != first(other, text)


def test_a_rerun_is_not_loaded_unless_asked_for(agents, monkeypatch):
    monkeypatch.delenv("MISSA_RESEARCH", raising=False)
    with pytest.raises(MissaError, match="research model"):
        Agent.load(agents["missa"].folder.path)
    monkeypatch.setenv("MISSA_RESEARCH", "1")
    assert Agent.load(agents["missa"].folder.path).task.research


def test_a_method_cannot_be_edited_after_training(agents, tmp_path):
    file = shutil.copytree(agents["missa"].folder.path, tmp_path / "copy") / "task.yaml"
    file.write_text(file.read_text().replace("slot_token: false", "slot_token: true"))
    with pytest.raises(MissaError, match="undo that edit"):
        open_folder(file.parent)


@torch.no_grad()
def test_a_run_starts_from_another_runs_very_outputs(agents):
    model, tree = agents["missa"].model, Tree()
    network = Network(make_backbone("llama", model.vocabulary.base_size), model.vocabulary, plain_heads=True)
    network.start_from(agents["missa"].folder)
    network.scale_states()
    tree.add([model.vocabulary.start, 5, 6, model.vocabulary.intents["ask"]], US, ROOT)
    backend = TorchBackend(agents["missa"].folder)
    torch.testing.assert_close(network.hidden(tree).numpy(), backend.run(backend.new_cache(4), tree, 0, [])[0])
    for name in ("intent.weight", "next_utterance"):
        torch.testing.assert_close(network.weights()[name].numpy(), model._weights[name])


@torch.no_grad()
def test_a_run_does_not_inherit_the_shift_of_a_balanced_one(agents):
    folder, vocabulary = agents["missa"].folder, agents["missa"].model.vocabulary
    for balance in (0, 0.5):
        network = Network(make_backbone("llama", vocabulary.base_size), vocabulary)
        task = folder.task.model_copy(update={"training": folder.task.training.model_copy(update={"balance": balance})})
        network.start_from(replace(folder, task=task))
        assert (network.slot.bias.any(), network.intent.bias.any()) == (not balance, True)


def test_a_start_from_another_kind_of_tuning_is_refused(agents, tiny_task, tmp_path):
    with pytest.raises(MissaError, match="set `tuning: full`"):
        train(tiny_task, tmp_path / "out", {"start_from": str(agents["missa"].folder.path), "tuning": "lora"})


def test_a_lora_run_goes_on_from_its_own_factors(agents, tmp_path):
    def network():
        made = Network(make_backbone("gpt2", vocabulary.base_size), vocabulary)
        add_lora(made.backbone, 2)
        return made

    vocabulary = agents["missa"].model.vocabulary
    first, second = network(), network()
    for tensor in first.parameters():
        tensor.data.normal_()
    save_file(first.weights(), tmp_path / "weights.safetensors")
    second.start_from(replace(agents["missa"].folder, path=tmp_path))
    for name, tensor in second.weights().items():
        # MISSA never writes a slot token, so those rows start afresh.
        assert torch.allclose(tensor, first.weights()[name], atol=1e-5) != name.endswith(("inputs", "outputs"))


def test_a_reply_gets_the_labels_that_the_whole_dialog_would(agents):
    model = agents["missa"].model
    turns = (Turn("them", (Sentence("Thank you kindly."),)), Turn("us", (Sentence("One moment."),) * 2)) * 20
    assert model.label_reply(Dialog(turns[:-1]), turns[-1]) == model.label(Dialog(turns))[-2:]


def test_results_hold_each_systems_own_measures(options):
    found = {name: json.loads((options["results"] / f"tiny-{name}-tiny.json").read_text()) for name in SYSTEMS}
    measures = {name: result["measures"] for name, result in found.items()}
    assert measures["missa"]["perplexity"] == measures["missa-sel"]["perplexity"]
    assert "perplexity" not in measures["hybrid"]
    assert measures["transfertransfo"].keys().isdisjoint({"bits_per_byte", "intent_accuracy", "rip_likeliest"})
    assert measures["transfertransfo"]["rip_own_judge"]["value"] > measures["missa"]["rip_commonest"]["value"]
    assert "**5 of the 5 systems" in (options["results"] / "paper.md").read_text()
    assert ElementTree.parse(options["results"] / "paper.svg").findall("{*}circle")


def test_only_what_is_missing_is_done_again_and_a_failure_stops_nothing_else(options, tmp_path, capfd):
    mine = {name: shutil.copytree(options[name], tmp_path / name) for name in ("results", "models")}
    arena, recipe = mine["results"] / "arena-tiny-hybrid-tiny.json", yaml.safe_load(options["recipe"].read_text())
    for path in (arena, mine["models"] / "tiny-hybrid-tiny.done"):
        path.unlink()
    recipe["tasks"]["tiny"]["shipped"] = "nobody"
    recipe["jobs"].insert(0, "score/tiny/shipped")
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe, sort_keys=False))
    with pytest.raises(MissaError, match=r"above: tiny-shipped\. "):
        reproduce(recipe=tmp_path / "recipe.yaml", **mine)
    said = capfd.readouterr().err
    assert [part in said for part in ("step 3/3", "nobody", "Traceback")] == [True, True, False]
    assert arena.read_text() == (options["results"] / arena.name).read_text()
    assert "| Shipped agent | here | not run |" in (mine["results"] / "paper.md").read_text()


def test_a_job_waits_for_its_model_and_its_judge_and_each_is_trained_once(tmp_path):
    work = Reproduction(Recipe.read(), tmp_path, tmp_path)
    steps = work.steps(job for job in work.jobs() if job.name in ("persuasion-missa-con-gpt2", "antiscam-shipped"))
    first, con, missa = (
        f"training {name}-gpt2" for name in ("first-stage", "persuasion-missa-con", "persuasion-missa")
    )
    assert [(name, step.after) for name, step in steps.items()] == [
        ("antiscam-shipped", []),
        (first, []),
        (con, [first]),
        (missa, [first]),
        ("persuasion-missa-con-gpt2", [con, missa]),
    ]


def test_a_changed_first_stage_makes_every_result_stale(options):
    work = reproduction(options)
    assert all(map(work.is_done, work.jobs()))
    work.recipe.first_stage["training"]["epochs"] += 1
    assert not any(map(work.is_done, work.jobs()))


def test_a_difference_holds_only_if_its_interval_has_the_papers_sign():
    found = [verdict(2, Estimate(value, value - 1, value + 1, 9)) for value in (3, 0.5, -3)]
    assert found == ["holds", "within noise", "reversed"]


def test_ratings_are_compared_within_a_round_as_worked_out_on_paper(tmp_path):
    lengths = {"MISSA": [4, 10, 16], "Hybrid": [2, 7, 12, 30], "Shipped agent": [8, 20, 32]}
    dialogs = [
        {"rater": "a", "round": number, "system": system, "length": length, "task_success": 0}
        | dict.fromkeys(("fluency", "coherence", "engagement"), 3)
        for system, row in lengths.items()
        for number, length in enumerate(row)
    ]
    (tmp_path / f"{tables.STUDY}.json").write_text(json.dumps({"systems": {}, "dialogs": dialogs[::-1]}))
    page = tables.Tables(Recipe.read(), tmp_path).markdown("paper.svg")
    # The differences are 2, 3 and 4: 3 give or take 4.303 x 1 / sqrt(3).
    assert "| Hybrid | Length | +6.70 | +3.00 (+0.52 to +5.48) | holds |" in page
    assert "| Length, as a ratio | 2.00 (2.00 to 2.00) |" in page
    assert "| Task success, as a ratio | 0 against 0: too few for an interval |" in page


def test_a_study_without_its_dialogs_and_an_epoch_without_labels_still_give_tables(tmp_path):
    epoch = {"shared": {"seconds": 2, "tokens": 1}, "copies": {"seconds": 9, "tokens": 5}}
    (tmp_path / "epoch.json").write_text(
        json.dumps(epoch | dict.fromkeys(("backbone", "corpus", "dialogs", "threads")))
    )
    (tmp_path / f"{tables.STUDY}.json").write_text('{"systems": {}}')
    assert tables.Tables(Recipe.read(), tmp_path).markdown("paper.svg").endswith("| 1 | 2 | 4.5x |")


def test_the_page_in_docs_is_what_the_results_give():
    generated = tables.Tables(Recipe.read(), REPOSITORY / "results").markdown("paper.svg")
    assert (REPOSITORY / "docs/paper.md").read_text(encoding="utf-8").partition(tables.MARK)[2].strip() == generated
