"""Size and variety of the model-written corpus: python benchmarks/corpus.py"""

import re
from collections import Counter

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from missa import corpora
from missa.task import find_task, read_task

TOKEN = r"\{\w+\}|[\w']+"


def distinct(texts, size):
    grams = [
        tuple(words[at : at + size])
        for text in texts
        for words in [re.findall(TOKEN, text.lower())]
        for at in range(len(words) - size + 1)
    ]
    return len(set(grams)) / len(grams)


def nearest(texts):
    """For each text, the greatest Jaccard overlap of its word triples with another's."""
    rows = CountVectorizer(ngram_range=(3, 3), binary=True, token_pattern=TOKEN).fit_transform(texts)
    shared, sizes = (rows @ rows.T).tocoo(), np.asarray(rows.sum(1)).ravel()
    overlap = shared.data / (sizes[shared.row] + sizes[shared.col] - shared.data) * (shared.row != shared.col)
    best = np.zeros(len(texts))
    np.maximum.at(best, shared.row, overlap)
    return best


def main():
    path = find_task("antiscam")
    task = read_task(path)
    dialogs = [dialog for split in corpora.load(task.corpora["wide"], task, path.parent).values() for dialog in split]
    turns = [turn for dialog in dialogs for turn in dialog.turns]
    print(f"{len(dialogs)} dialogs, {len(turns)} turns, {sum(len(turn.sentences) for turn in turns)} sentences")
    kinds = Counter(dialog.kind for dialog in dialogs)
    print(f"{sum(bool(dialog.context) for dialog in dialogs)} come with a lure; {dict(kinds)}")
    for speaker in ("them", "us"):
        texts = [turn.text for turn in turns if turn.speaker == speaker]
        figures = ", ".join(f"distinct-{size} {distinct(texts, size):.3f}" for size in (1, 2, 3, 4))
        print(f"{speaker}: {figures}; {np.mean(nearest(texts) >= 0.8):.1%} of turns have a near-duplicate")
    overlap = nearest([" ".join(turn.text for turn in dialog.turns) for dialog in dialogs])
    print(f"near-duplicate dialogs: {np.sum(overlap >= 0.5)}; the closest pair overlaps by {overlap.max():.2f}")


if __name__ == "__main__":
    main()
