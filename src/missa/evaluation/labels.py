"""Accuracy and macro-F1 of the four classifiers, from the text alone."""

from collections.abc import Sequence

import numpy as np

from missa.dialog import SPEAKERS, Dialog
from missa.evaluation.estimates import Estimate, macro_f1, ratio, resampled
from missa.model.runtime import Model


def measure(model: Model, dialogs: Sequence[Dialog]) -> dict[str, Estimate]:
    guesses = [model.label(dialog) for dialog in dialogs]
    measures = {}
    for head, classes in (("intent", model.task.intents), ("slot", model.task.slots)):
        confusion = np.zeros((len(SPEAKERS), len(dialogs), len(classes), len(classes)))
        for row, (dialog, labels) in enumerate(zip(dialogs, guesses, strict=True)):
            truths = [(turn.speaker, sentence) for turn in dialog.turns for sentence in turn.sentences]
            for (speaker, truth), guess in zip(truths, labels, strict=True):
                cell = classes.index(getattr(truth, head)), classes.index(getattr(guess, head))
                confusion[SPEAKERS.index(speaker), row, *cell] += 1
        for suffix, tables in (("", confusion.sum(0)), ("_them", confusion[0]), ("_us", confusion[1])):
            tables = tables[tables.any((1, 2))]
            if len(tables):
                measures[f"{head}_accuracy{suffix}"] = ratio([(table.trace(), table.sum()) for table in tables])
                measures[f"{head}_macro_f1{suffix}"] = resampled(tables, macro_f1, int(tables.sum()))
    return measures
