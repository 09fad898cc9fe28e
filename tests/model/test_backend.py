import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from missa import Agent
from missa.dialog import Dialog, Sentence, Turn
from missa.evaluation.language import surprise
from missa.model import merging
from missa.model.backend import session_options
from missa.model.quantise import quantise, rotation
from missa.model.runtime import Owner, log_softmax
from missa.model.tree import US, Tree

DIALOG = Dialog(
    (
        Turn("them", (Sentence("Hello, this is the bank."), Sentence("What is your name?"))),
        Turn("us", (Sentence("Good morning.", "greeting", "others"), Sentence("I am {my_name}.", "hold", "name"))),
        Turn("them", (Sentence("Thank you kindly."),)),
    )
)


def branched(agent):
    """Two branches, decoded in step as the sampler does it, and the second again on its own."""
    one, two = (agent.model.vocabulary.encode(text)[:3] for text in ("What is your number?", "Thanks for that, then."))
    with agent.model.reading(DIALOG) as (space, _):
        root = len(space.tree) - 1
        tips = [root, root]
        for pair in zip(one, two, strict=True):
            tips = [space.tree.add([token], US, tip) for token, tip in zip(pair, tips, strict=True)]
            together = space.run(tips)
        space.truncate(root + 1)
        return together, space.run([space.tree.add(two, US, root)])[0]


def distance(a, b):
    a, b = (logits - logits.mean(-1, keepdims=True) for logits in (a, b))  # a shift changes no probability
    return np.linalg.norm(a - b) / np.linalg.norm(b)


@pytest.mark.parametrize("name", ["tiny_agent", "decoy"])
def test_int8_agrees_with_torch(request, name):
    fast = request.getfixturevalue(name)
    exact = Agent.load(fast.folder.path, backend="torch")
    (fast_tips, fast_alone), (exact_tips, exact_alone) = branched(fast), branched(exact)
    assert distance(exact_tips[1], exact_alone) < 1e-4
    assert distance(fast_tips[1], fast_alone) < 0.05 < distance(fast_tips[0], fast_alone)
    ours, true = log_softmax(fast_tips), log_softmax(exact_tips)
    assert (np.exp(true) * (true - ours)).sum(-1).max() < 0.1  # their divergence, in nats
    assert distance(fast_tips, exact_tips) < 0.15
    assert surprise(fast.model, DIALOG)[0] == pytest.approx(surprise(exact.model, DIALOG)[0], rel=0.06)


@pytest.mark.parametrize("width", [24, 100, 192])
def test_quantising_loses_at_most_half_a_step(width):
    matrix = np.random.default_rng(0).normal(size=(5, width)).astype(np.float32)
    matrix[0] = 0
    weights, scales = quantise(matrix)
    turn = rotation(width)
    turned = (matrix.reshape(-1, len(turn)) @ turn).reshape(matrix.shape)
    assert turned @ turned.T == pytest.approx(matrix @ matrix.T, abs=1e-3)
    assert np.abs((weights * scales).T - turned).max() <= scales.max() * 0.501
    assert 2 * 255 * int(np.abs(weights).max()) < 2**15


@pytest.mark.parametrize("name", ["tiny_agent", "decoy"])
def test_reading_together_gives_the_same_bits_as_reading_alone(request, name, monkeypatch):
    agent = request.getfixturevalue(name)
    backend, sizes, ready = agent.model._backend, [], threading.Barrier(5)

    def read(seed, meet=lambda: None):
        rng, tree, cache, results = random.Random(seed), Tree(), backend.new_cache(40), []
        for _ in range(3):
            start = len(tree)
            tree.add(rng.choices(range(100), k=rng.randint(1, 9)), US, rng.randrange(-1, start))
            wanted = [index for index in range(start, len(tree)) if rng.random() < 0.3]
            meet()
            results += [part.tobytes() for part in backend.run(cache, tree, start, wanted)]
        return results

    alone, together = [read(seed) for seed in range(5)], backend._read
    monkeypatch.setattr(merging, "_PATIENCE", 10)
    monkeypatch.setattr(backend._merger, "_expected", 5)
    monkeypatch.setattr(backend, "_read", lambda readings: sizes.append(len(readings)) or together(readings))
    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(lambda seed: read(seed, ready.wait), range(5))) == alone
    assert sizes == [5, 5, 5]


def test_an_ended_conversation_gives_up_its_cache_and_a_living_one_keeps_it(tiny_folder):
    model, living = Agent.load(tiny_folder).model, Owner()

    def space_of(owner):
        with model.reading(DIALOG, owner=owner) as (space, _):
            return space

    first = space_of(living)
    others = {space_of(Owner()), space_of(Owner()), space_of(None)}
    assert len(others) == 1
    assert first not in others
    assert space_of(living) is first


def test_a_dialog_one_token_past_a_tile_is_read_the_same_whole_and_in_pieces(decoy):
    def read(*word_counts):
        turns = tuple(Turn("them", (Sentence("Hello" + " there" * count),)) for count in word_counts)
        with decoy.model.reading(Dialog(turns), tagged=False) as (space, _):
            states = space.hidden[: len(space.tree)].copy()
            space.truncate(len(states) if len(turns) == 2 else 0)
        return states

    rest = 129 - len(read(40, 41, 0))
    whole = read(40, 41, rest)
    read(40, 41)
    assert len(whole) == 129
    assert (read(40, 41, rest) == whole).all()


@pytest.mark.parametrize(("allowed", "asked", "threads"), [(8, 0, 0), (2, 0, 2), (2, 3, 3)])
def test_a_process_that_is_held_to_some_cores_uses_only_as_many_threads(monkeypatch, allowed, asked, threads):
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    monkeypatch.setattr("os.process_cpu_count", lambda: allowed)
    assert session_options(asked).intra_op_num_threads == threads
