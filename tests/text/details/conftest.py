import pytest

from missa.text.details import Collector


@pytest.fixture
def heard():
    """Say turns (parted by " || ") to a new collector and get one kind's values. "?name " opens an answer."""

    def hear(turns, kind, **settings):
        collector = Collector(**settings)
        for turn in turns.split(" || "):
            asked, _, answer = turn.partition(" ")
            collector.hear(*((answer, [asked[1:]]) if turn.startswith("?") else (turn,)))
        return [detail.value for detail in collector.details if detail.kind == kind]

    return hear
