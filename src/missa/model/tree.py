"""Tokens that share their history.

A token attends to its ancestors only, and its position is its depth. So distractors in training and
candidates in talking hang off one copy of the dialog, and several dialogs fit in one sequence.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

ROOT = -1
PRIVATE, THEM, US = range(3)


@dataclass
class Tree:
    ids: list[int] = field(default_factory=list)
    speakers: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    _run_starts: list[int] = field(default_factory=list)  # where each token's unbroken chain begins

    def __len__(self) -> int:
        return len(self.ids)

    def add(self, ids: Iterable[int], speaker: int, parent: int) -> int:
        """Hang a chain of tokens under `parent`, and return the index of its last."""
        for token in ids:
            index = len(self.ids)
            self.ids.append(token)
            self.speakers.append(speaker)
            self.parents.append(parent)
            self.positions.append(0 if parent == ROOT else self.positions[parent] + 1)
            self._run_starts.append(self._run_starts[parent] if ROOT != parent == index - 1 else index)
            parent = index
        return parent

    def truncate(self, length: int) -> None:
        for column in (self.ids, self.speakers, self.parents, self.positions, self._run_starts):
            del column[length:]

    def visible(self, start: int = 0) -> NDArray[np.bool_]:
        """[tokens from `start`, all tokens]: who may attend to whom."""
        mask = np.zeros((len(self) - start, len(self)), dtype=np.bool_)
        for row, index in zip(mask, range(start, len(self)), strict=True):
            while index != ROOT:
                first = self._run_starts[index]
                row[first : index + 1] = True
                index = self.parents[first]
        return mask
