"""MISSA's network: a backbone, our added tokens, speaker vectors, four classifiers and the next-utterance head."""

import re
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file
from torch import Tensor, nn

from missa.dialog import SPEAKERS
from missa.model.folder import WEIGHTS, Folder
from missa.model.layout import POOLS
from missa.model.tree import ROOT, THEM, Tree
from missa.model.vocabulary import Vocabulary, used_tokens
from missa.network import backbone as backbones

_PROBE = (
    "Hello, how are you today? I am fine, thank you. What can I do for you? Well, it is about the letter that we sent "
    "last week. Did you get it? No, I don't think so. Sorry about that! Could you hold on while I look? Yes, of course."
)


class Embedder(nn.Module):
    """The backbone's rows stay as they are; ours live apart, so they ship without the whole table."""

    def __init__(self, added: int, width: int) -> None:
        super().__init__()
        self.inputs = nn.Parameter(torch.zeros(added, width))
        self.outputs = nn.Parameter(torch.zeros(added, width))
        self.speakers = nn.Parameter(torch.zeros(3, width))

    def forward(self, backbone: Any, tree: Tree, start: int = 0) -> Tensor:
        table = backbone.get_input_embeddings()
        ids = torch.tensor(tree.ids[start:], device=self.inputs.device)
        ours = ids - table.num_embeddings
        base = table(ids.clamp(max=table.num_embeddings - 1))
        embeds = torch.where((ours >= 0)[:, None], self.inputs[ours.clamp(min=0)], base)
        return (embeds + self.speakers[tree.speakers[start:]]).to(base.dtype)


class Classifier(nn.Module):
    """One linear classifier for each speaker, as a shared part plus his own, so that both learn from all labels."""

    def __init__(self, features: int, classes: int, plain: bool) -> None:
        super().__init__()
        self.shared, self.own = (0.0, 1.0) if plain else (1.0, 0.3)
        self.weight = nn.Parameter(torch.zeros(1 + len(SPEAKERS), classes, features))
        self.bias = nn.Parameter(torch.zeros(len(SPEAKERS), classes))

    def folded(self) -> Tensor:
        """[speakers, classes, features]"""
        return self.shared * self.weight[0] + self.own * self.weight[1:]

    def unfold(self, folded: Tensor) -> None:
        self.weight[0] = self.shared * folded.mean(0)
        self.weight[1:] = (folded - self.weight[0]) / self.own

    def forward(self, features: Tensor, speakers: Tensor) -> Tensor:
        logits = torch.einsum("nf,scf->nsc", features, self.folded()) + self.bias
        return logits[torch.arange(len(speakers)), speakers]


class Network(nn.Module):
    def __init__(self, backbone: Any, vocabulary: Vocabulary, plain_heads: bool = False) -> None:
        super().__init__()
        self.backbone, self.vocabulary, self.plain_heads = backbone, vocabulary, plain_heads
        self.origin = ""  # the hash of the weights that it started from
        self.shares_history = backbones.shares_history(backbone.eval())
        width = backbone.get_input_embeddings().embedding_dim
        self.tokens = Embedder(len(vocabulary.added), width)
        self.intent = Classifier(POOLS * width, len(vocabulary.intents), plain_heads)
        self.slot = Classifier(POOLS * width, len(vocabulary.slots), plain_heads)
        self.next_utterance = nn.Parameter(torch.zeros(POOLS * width))
        self.dropout = nn.Dropout(0.1)
        # What the heads and the added tokens' rows read is multiplied by these, and so are their weights when saved.
        pools = torch.tensor([1.0, not plain_heads, 1.0])
        self.feature_scale = nn.Buffer(pools.repeat_interleave(width), persistent=False)
        self.output_scale = nn.Buffer(torch.ones(width), persistent=False)
        self._start_from_words(vocabulary)

    def hidden(self, tree: Tree) -> Tensor:
        run = backbones.run_shared if self.shares_history else backbones.run_copies
        return run(self.backbone, self.tokens(self.backbone, tree), tree)

    def logits(self, hidden: Tensor) -> Tensor:
        base = self.backbone.get_output_embeddings()(hidden)
        return torch.cat([base.float(), hidden.float() @ (self.tokens.outputs * self.output_scale).T], dim=1)

    def forward(self, tree: Tree, predictors: Tensor, pooling: Tensor) -> tuple[Tensor, Tensor]:
        """Token logits at `predictors` alone, as most tokens are not predicted, and the spans' features."""
        hidden = self.hidden(tree)
        features = (pooling @ hidden.float()).view(-1, len(self.next_utterance))
        return self.logits(hidden[predictors]), self.dropout(features * self.feature_scale)

    def weights(self) -> dict[str, Tensor]:
        """What a model folder stores: all that was trained, and nothing that was not."""
        weights: dict[str, Tensor] = {f"tokens.{name}": rows for name, rows in self.tokens.named_parameters()}
        weights["tokens.outputs"] = self.tokens.outputs * self.output_scale
        weights["next_utterance"] = self.next_utterance * self.feature_scale
        for name, head in (("intent", self.intent), ("slot", self.slot)):
            weights |= {f"{name}.weight": head.folded() * self.feature_scale, f"{name}.bias": head.bias}
        weights |= {name: one if name.startswith("whole.") else one.half() for name, one in self._tuned().items()}
        return {name: tensor.detach().cpu().contiguous().clone() for name, tensor in weights.items()}

    @torch.no_grad()
    def start_from(self, earlier: Folder) -> None:
        """Take what another run learnt: the backbone, the tokens that both have, and heads of the same labels."""
        weights, task, vocabulary = load_file(earlier.path / WEIGHTS), earlier.task, self.vocabulary
        for name, tensor in self._tuned().items():
            tensor.copy_(weights[name])
        for token in set(used_tokens(task)).intersection(vocabulary.added):
            row, old = vocabulary.added.index(token), earlier.manifest.added_tokens.index(token)
            self.tokens.inputs[row] = weights["tokens.inputs"][old]
            self.tokens.outputs[row] = weights["tokens.outputs"][old]
        self.tokens.speakers.copy_(weights["tokens.speakers"])
        self.next_utterance.copy_(weights["next_utterance"])
        for name, head, is_alike in (
            ("intent", self.intent, task.intents == list(vocabulary.intents)),
            ("slot", self.slot, task.slots == list(vocabulary.slots)),
        ):
            if is_alike:
                head.unfold(weights[f"{name}.weight"])
                head.bias.copy_(weights[f"{name}.bias"])
        if task.training.balance:  # its bias is nearly all that shift, which this run would make a second time
            self.slot.bias.zero_()
        self.origin = earlier.manifest.files[WEIGHTS]

    @torch.no_grad()
    def scale_states(self) -> None:
        """Adam moves every weight alike, so a few huge dimensions drown the rest. No output changes here."""
        tree = Tree()
        tree.add(self.vocabulary.encode(_PROBE), THEM, ROOT)
        size = self.eval().hidden(tree).float().square().mean(0).sqrt()
        size = size.clamp(min=size.median() / 2)
        self.feature_scale.div_(size.repeat(POOLS))
        for weight in (self.intent.weight, self.slot.weight, self.next_utterance):
            weight.mul_(size.repeat(POOLS))
        self.output_scale.div_(size.clamp(min=1))
        self.tokens.outputs.mul_(size.clamp(min=1))

    def _tuned(self) -> dict[str, Tensor]:
        """The backbone's trained tensors, by their names in a model folder."""
        tensors: dict[str, Tensor] = {}
        adapters: dict[str, Any] = {
            name: layer for name, layer in self.backbone.named_modules() if isinstance(layer, LoraLayer)
        }
        for name, layer in adapters.items():
            up, down = layer.lora_B["default"].weight, layer.lora_A["default"].weight
            if layer.fan_in_fan_out:  # GPT stores its matrices transposed
                up, down = down.T, up.T
            tensors |= {f"up.{name}.weight": up, f"down.{name}.weight": down}
        return tensors or {f"whole.{name}": tensor for name, tensor in self.backbone.named_parameters()}

    @torch.no_grad()
    def _start_from_words(self, vocabulary: Vocabulary) -> None:
        """An added token starts as the mean of the words in its name."""
        structural = {"<start>": "\n", "<sep>": "\n", "<end>": "\n\n"}
        for row, token in enumerate(vocabulary.added):
            words = structural.get(token) or " " + " ".join(re.findall(r"[a-z]+", token.rpartition(":")[2]))
            ids = vocabulary.tokenizer.encode(words, add_special_tokens=False).ids or vocabulary.encode(":")
            rows = self.backbone.get_input_embeddings()(torch.tensor(ids)).float()
            self.tokens.inputs[row] = rows.mean(0) + 0.1 * rows.std() * torch.randn(rows.shape[1])
            self.tokens.outputs[row] = self.backbone.get_output_embeddings().weight[ids].float().mean(0)
