"""The one token layout, for training and for talking.

<start> manner <sep> lure <sep> summary <sep> <end>       private
words <sep> words <sep> <end>                             their turn
<intent> <slot> words <sep> <intent> <slot> ... <end>     our turn; untagged, it looks like theirs
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from missa.dialog import Dialog, Turn
from missa.model.tree import PRIVATE, ROOT, THEM, US, Floats, Tree
from missa.model.vocabulary import Vocabulary
from missa.text.placeholders import names

POOLS = 3  # states joined for a head: the separator, the mean of the words, the end of the turn before


class Span(NamedTuple):
    """What a head reads: a sentence or a whole reply, as indices into a tree."""

    words: Sequence[int]  # ends with the separator
    before: int  # the end of the previous turn


class Cut(NamedTuple):
    """A window shows turns[start:stop]; those before `fresh` were already in the window before."""

    start: int
    fresh: int
    stop: int


@dataclass
class Placed:
    """Where one turn lies in a tree."""

    before: int
    tokens: range = range(0)
    sentences: dict[int, Span] = field(default_factory=dict)  # lacks those that an over-long turn lost

    @property
    def whole(self) -> Span:
        return Span(self.tokens[:-1], self.before)


def pooling(spans: Sequence[Span], length: int) -> Floats:
    """[spans x POOLS, length]: multiplied by the hidden states, it gives each span's features."""
    weights = np.zeros((len(spans), POOLS, length), dtype=np.float32)
    for rows, (words, before) in zip(weights, spans, strict=True):
        rows[0, words[-1]] = rows[2, before] = 1
        rows[1, words] = 1 / len(words)
    return weights.reshape(-1, length)


class Layout:
    def __init__(self, vocabulary: Vocabulary, window: int) -> None:
        self.vocabulary = vocabulary
        self.window = window
        self.carry = window // 4  # what a new window keeps of the old one
        self.turn_limit = window // 3
        self.sentence_limit = window // 8
        self._words = lru_cache(maxsize=8192)(self._clipped)

    def cuts(self, dialog: Dialog, *, tagged: bool) -> list[Cut]:
        """Cached keys carry their positions, so the window never slides: when full, it starts again."""
        lengths = [sum(map(len, self._sentences(turn, tagged).values())) + 1 for turn in dialog.turns]
        cuts, start, fresh = [], 0, 0
        used = len(self._prefix(dialog, 0, tagged))
        for index, turn in enumerate(dialog.turns):
            used += lengths[index]
            # A reply belongs to the window in which it was written.
            is_reply = turn.speaker == "us" and index > 0 and dialog.turns[index - 1].speaker == "them"
            if used > self.window and index > fresh and not is_reply:
                cuts.append(Cut(start, fresh, index))
                start = fresh = index
                used = lengths[index]
                while used + lengths[start - 1] <= self.carry and start > 1:
                    start -= 1
                    used += lengths[start]
                used += len(self._prefix(dialog, start, tagged))
        return [*cuts, Cut(start, fresh, len(dialog.turns))]

    def lay_out(self, tree: Tree, dialog: Dialog, cut: Cut, *, tagged: bool) -> dict[int, Placed]:
        """Add a window to the tree as a root of its own, and say where its fresh turns lie."""
        last = tree.add(self._prefix(dialog, cut.start, tagged), PRIVATE, ROOT)
        fresh = {}
        for index in range(cut.start, cut.stop):
            placed = self.add_turn(tree, dialog.turns[index], last, tagged=tagged)
            last = placed.tokens[-1]
            if index >= cut.fresh:
                fresh[index] = placed
        return fresh

    def add_turn(self, tree: Tree, turn: Turn, parent: int, *, tagged: bool) -> Placed:
        speaker = US if turn.speaker == "us" else THEM
        placed, first = Placed(parent), len(tree)
        for index, ids in self._sentences(turn, tagged).items():
            parent = tree.add(ids, speaker, parent)
            placed.sentences[index] = Span(range(len(tree) - len(ids), len(tree)), placed.before)
        tree.add([self.vocabulary.end], speaker, parent)
        placed.tokens = range(first, len(tree))
        return placed

    def unclipped(self, turn: Turn) -> list[Turn]:
        """The same sentences as several turns, each short enough to be read whole."""
        groups: list[list[int]] = []
        room = 0
        for index, sentence in enumerate(turn.sentences):
            size = len(self._words(sentence.text)) + 1
            if size > room:
                groups.append([])
                room = self.turn_limit
            groups[-1].append(index)
            room -= size
        return [Turn(turn.speaker, tuple(turn.sentences[index] for index in group)) for group in groups]

    def _sentences(self, turn: Turn, tagged: bool) -> dict[int, list[int]]:
        """Tokens by sentence. An over-long turn keeps its first sentence and as many last ones as fit."""
        kept, room = {}, self.turn_limit
        for index in [0, *range(len(turn.sentences) - 1, 0, -1)][: len(turn.sentences)]:
            sentence = turn.sentences[index]
            ids = [*self._words(sentence.text), self.vocabulary.sep]
            if tagged and turn.speaker == "us" and sentence.intent and sentence.slot:
                ids[:0] = self.vocabulary.intents[sentence.intent], self.vocabulary.slots[sentence.slot]
            room -= len(ids)
            if room < 0:
                break
            kept[index] = ids
        return dict(sorted(kept.items()))

    def _clipped(self, masked: str) -> list[int]:
        ids = self.vocabulary.encode(masked)
        head = self.sentence_limit // 3
        return ids if len(ids) <= self.sentence_limit else ids[:head] + ids[head - self.sentence_limit :]

    def _prefix(self, dialog: Dialog, start: int, tagged: bool) -> list[int]:
        """Untagged text is only labelled, so it needs no private information."""
        parts = []
        if tagged:
            parts = [self._words(dialog.manner), self._words(dialog.context), self._summary(dialog.turns[:start])]
        ids = [token for part in parts if part for token in (*part, self.vocabulary.sep)]
        return [self.vocabulary.start, *ids, self.vocabulary.end]

    def _summary(self, dropped: Sequence[Turn]) -> list[int]:
        """How the other side began, and every value given so far."""
        theirs = [sentence for turn in dropped[:6] if turn.speaker == "them" for sentence in turn.sentences]
        opening = [token for sentence in theirs[:8] for token in self._words(sentence.text)]
        given = {name for turn in dropped for name in names(turn.text)}
        values = [token for name, token in self.vocabulary.placeholders.items() if name in given]
        return opening[: self.sentence_limit // 2] + values[: self.sentence_limit // 2]
