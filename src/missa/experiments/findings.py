"""Two systems set against each other, and whether that bears the paper out."""

import operator
from typing import Any

from missa.evaluation.estimates import Estimate, Pairs, contrast


def compared(one: Pairs | None, two: Pairs | None, is_ratio: bool) -> Estimate | None:
    if not (one and two):
        return None
    # A ratio has no interval if its denominator can be resampled to nothing.
    if is_ratio and sum(numerator > 0 for numerator, _ in two) < min(len(two), 6):
        return None
    return contrast(one, two, operator.truediv if is_ratio else operator.sub)


def in_same_rounds(dialogs: list[dict[str, Any]], first: str, second: str, name: str) -> list[tuple[float, float]]:
    """Two systems' figures, wherever one rater met both with one card."""
    one, two = (
        {(row["rater"], row["round"]): row[name] for row in dialogs if row["system"] == system}
        for system in (first, second)
    )
    return [(one[place], two[place]) for place in one if place in two]


def verdict(published: float, ours: Estimate) -> str:
    if ours.low <= 0 <= ours.high:
        return "within noise"
    return "holds" if (ours.value > 0) == (published > 0) else "reversed"
