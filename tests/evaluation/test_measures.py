"""Each measure against an example small enough to work out on paper."""

import math
import shutil

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score

from missa import MissaError
from missa.dialog import Sentence
from missa.evaluation.estimates import macro_f1, ratio, share
from missa.evaluation.replies import Exchange, agreement
from missa.evaluation.scores import evaluate


def test_a_ratio_pools_dialogs_and_its_interval_resamples_them():
    estimate = ratio([(1, 1), (0, 3)])
    assert (estimate.value, estimate.low, estimate.high, estimate.count) == (0.25, 0, 1, 4)
    assert ratio([(2 * math.log(8), 2)], math.exp).value == pytest.approx(8)


def test_wilsons_interval():
    assert share(0, 10).high == pytest.approx(0.2775, abs=1e-3)
    assert share(5, 10).low == pytest.approx(0.2366, abs=1e-3)


def test_macro_f1_is_scikit_learns():
    truth, guess = np.random.default_rng(0).integers(0, 5, (2, 20))
    table = confusion_matrix(truth, guess, labels=range(8))
    assert macro_f1(table) == pytest.approx(f1_score(truth, guess, average="macro"))


def test_a_miss_earns_its_probability_in_training():
    ask, give, refuse = (Sentence("", intent) for intent in ("ask", "give", "refuse"))
    train = [(ask, give)] * 3 + [(ask, refuse)]
    rip, erip = agreement([[Exchange(ask, give, give), Exchange(ask, give, refuse)]], train, "intent")
    assert (rip.value, erip.value) == (1 / 2, (1 + 1 / 4) / 2)


def test_evaluate_agrees_with_training_and_beats_the_commonest_label(tiny_agent):
    measures = evaluate(tiny_agent, split="dev").measures
    run = tiny_agent.folder.manifest.training
    assert measures["perplexity"].value == pytest.approx(
        run["dev"][run["best_epoch"] - 1]["labelled"]["perplexity"], rel=0.03
    )
    bits = math.log2(measures["perplexity"].value) * measures["perplexity"].count
    assert measures["bits_per_byte"].value == pytest.approx(bits / measures["bits_per_byte"].count)
    assert measures["intent_accuracy"].value > 0.9
    assert measures["rip"].value > measures["rip_commonest"].value
    assert all(one.low <= one.value + 1e-9 and one.value <= one.high + 1e-9 for one in measures.values())


def test_a_corpus_that_changed_since_training_is_refused(tiny_agent, tiny_task, tmp_path):
    moved = shutil.copytree(tiny_task, tmp_path / "moved")
    (moved / "labelled.txt").write_text("them: Hi\n---\n" + (moved / "labelled.txt").read_text())
    with pytest.raises(MissaError, match="may have been trained on"):
        evaluate(tiny_agent, task=str(moved))
