import numpy as np
import pytest

from missa import Agent
from missa.dialog import Dialog, Sentence, Turn
from missa.evaluation.language import surprise
from missa.model.prepare import quantise
from missa.model.tree import US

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
    return np.linalg.norm(a - b) / np.linalg.norm(b)


@pytest.mark.parametrize("name", ["tiny_agent", "decoy"])
def test_int8_agrees_with_torch(request, name):
    fast = request.getfixturevalue(name)
    exact = Agent.load(fast.folder.path, backend="torch")
    (fast_tips, fast_alone), (exact_tips, exact_alone) = branched(fast), branched(exact)
    assert distance(exact_tips[1], exact_alone) < 1e-4
    assert distance(fast_tips[1], fast_alone) < 0.05 < distance(fast_tips[0], fast_alone)
    assert distance(fast_tips, exact_tips) < 0.08
    assert surprise(fast.model, DIALOG)[0] == pytest.approx(surprise(exact.model, DIALOG)[0], rel=0.03)


def test_quantising_loses_at_most_half_a_step():
    matrix = np.random.default_rng(0).normal(size=(5, 100)).astype(np.float32)
    matrix[0] = 0
    blocks, scales = quantise(matrix)
    restored = ((blocks - 128.0) * scales[..., None]).reshape(5, -1)
    assert np.abs(restored[:, :100] - matrix).max() <= scales.max() * 0.501
    assert not restored[:, 100:].any()
