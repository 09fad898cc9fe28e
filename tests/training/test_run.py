import json
import os
import subprocess
import sys

import pytest
import torch
from tiny import write_backbone

from missa import Agent, MissaError
from missa.training import checkpoint
from missa.training.run import train


def test_a_tiny_model_learns_to_label_and_to_answer(tiny_agent):
    turn = tiny_agent.start(seed=0).reply("What is your name?")
    assert (turn.heard[0].intent, turn.heard[0].slot) == ("ask", "name")
    assert turn.text.startswith("I am Pat.")
    assert "graph.onnx" in tiny_agent.folder.manifest.files
    assert "missa train" in (tiny_agent.folder.path / "README.md").read_text()


def test_a_run_stopped_in_mid_epoch_resumes_to_the_very_same_model(tiny_task, tiny_folder, tmp_path, monkeypatch):
    save, out, said = checkpoint.save, tmp_path / "out", []

    def save_then_stop(path, progress, *rest):
        save(path, progress, *rest)
        if progress.epoch == 1 and progress.batch:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "save", save_then_stop)
        with pytest.raises(KeyboardInterrupt):
            train(tiny_task, out, say=said.append)
    assert not out.exists()
    with pytest.raises(MissaError, match="other settings or data"):
        train(tiny_task, out, {"seed": 5})
    train(tiny_task, out, say=said.append)
    assert "resuming in epoch 2 after batch 20" in said
    assert any(line.startswith("model-labelled") for line in said)
    assert any(line.endswith("s left") for line in said)
    assert (out / "weights.safetensors").read_bytes() == (tiny_folder / "weights.safetensors").read_bytes()
    assert list(tmp_path.iterdir()) == [out]


def test_the_last_epoch_has_its_own_mix_and_rate(tiny_task, tmp_path, monkeypatch):
    steps, step = [], torch.optim.AdamW.step

    def watched(optimizer, *rest):
        steps.append(optimizer.param_groups[0]["lr"])
        return step(optimizer, *rest)

    def rates(**settings):
        steps.clear()
        with pytest.raises(KeyboardInterrupt):
            train(tiny_task, tmp_path / str(len(list(tmp_path.iterdir()))), settings, stop_at_export)
        return steps.copy()

    def stop_at_export(line):
        if line.startswith("exporting"):
            raise KeyboardInterrupt

    monkeypatch.setattr(torch.optim.AdamW, "step", watched)
    last = {"talk": {"labelled": 0.25}, "learning_rate": 1e-5}
    alone, both = rates(epochs=1, last_epoch=last), rates(epochs=2, last_epoch=last)
    own = both[len(alone) :]
    assert both[: len(alone)] == alone
    assert 0 < len(own) < len(alone) / 4
    assert 5e-6 < max(own) <= 1e-5 < max(alone)


def test_a_last_epoch_cannot_name_an_unknown_corpus(task):
    settings = task.model_dump(exclude_unset=True)
    settings["training"]["last_epoch"] = {"talk": {"wdie": 1}, "learning_rate": 1e-4}
    with pytest.raises(ValueError, match="unknown corpus 'wdie'"):
        type(task).model_validate(settings)


def test_two_cpu_processes_share_the_work(tiny_task, tmp_path):
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
    ]
    command = [*launch, "-m", "missa", "train", tiny_task, "--out", tmp_path / "out", "--epochs", "2"]
    result = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}, check=False
    )
    assert result.returncode == 0, result.stderr
    assert "epoch 1/2  batch 2/" in result.stderr
    first, second = json.loads((tmp_path / "out/agent.json").read_text())["training"]["dev"]
    assert second["labelled"]["perplexity"] < first["labelled"]["perplexity"]


@pytest.mark.parametrize(
    ("kind", "tuning", "fast"), [("qwen2", "lora", True), ("gpt2", "lora", False), ("gpt", "full", False)]
)
def test_other_backbones_train_and_talk(tiny_task, tmp_path, kind, tuning, fast):
    from missa.evaluation.scores import evaluate

    backbone = str(write_backbone(tmp_path / kind, kind))
    train(tiny_task, tmp_path / "out", {"backbone": backbone, "tuning": tuning, "epochs": 1})
    agent = Agent.load(tmp_path / "out")
    assert ("graph.onnx" in agent.folder.manifest.files) == fast
    chat = agent.start(seed=0)
    assert all(chat.reply(text).text for text in ("Hello there.", "What is your name?"))
    # What was saved and merged is what was trained.
    trained = agent.folder.manifest.training["dev"][0]["labelled"]["perplexity"]
    assert evaluate(agent, split="dev", generate=False).measures["perplexity"].value == pytest.approx(trained, rel=0.03)


def test_nothing_is_overwritten(tiny_task, tiny_folder, tmp_path):
    with pytest.raises(MissaError, match="already holds an agent"):
        train(tiny_task, tiny_folder)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(MissaError, match="in use for something else"):
        train(tiny_task, tmp_path, overwrite=True)


def test_a_bad_backbone_is_one_line_and_leaves_nothing(tiny_task, tmp_path):
    with pytest.raises(MissaError, match="cannot load the backbone"):
        train(tiny_task, tmp_path / "out", {"backbone": str(tmp_path)})
    assert list(tmp_path.iterdir()) == []
