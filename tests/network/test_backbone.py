import pytest
import torch
from tiny import make_backbone

from missa.model.tree import ROOT, Tree
from missa.network import backbone as backbones


@pytest.fixture
def tree():
    tree = Tree()
    tree.add(range(150), 0, ROOT)
    tree.add(range(5), 0, 40)
    tree.add(range(9), 0, ROOT)
    return tree


@pytest.mark.parametrize(("kind", "shares"), [("llama", True), ("qwen2", True), ("gpt2", True), ("gpt", False)])
def test_it_finds_out_which_models_can_share_a_history(kind, shares):
    assert backbones.shares_history(make_backbone(kind)) == shares


@pytest.mark.parametrize("kind", ["llama", "qwen2", "gpt2"])
def test_a_shared_history_gives_what_copies_give(kind, tree):
    model = make_backbone(kind)
    embeds = model.get_input_embeddings()(torch.tensor(tree.ids))
    copies = backbones.run_copies(model, embeds, tree)
    torch.testing.assert_close(backbones.run_shared(model, embeds, tree), copies, atol=1e-4, rtol=1e-4)
    backbones.speed_up_on_cpu(model)
    torch.testing.assert_close(backbones.run_shared(model, embeds, tree), copies, atol=1e-4, rtol=1e-4)
