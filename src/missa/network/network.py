"""MISSA's network: a backbone, our added tokens, speaker vectors, four classifiers and the next-utterance head."""

import re
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

from missa.dialog import SPEAKERS
from missa.model.layout import POOLS
from missa.model.tree import Tree
from missa.model.vocabulary import Vocabulary
from missa.network import backbone as backbones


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

    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(1 + len(SPEAKERS), classes, features))
        self.bias = nn.Parameter(torch.zeros(len(SPEAKERS), classes))

    def folded(self) -> Tensor:
        """[speakers, classes, features]"""
        return self.weight[0] + 0.3 * self.weight[1:]

    def forward(self, features: Tensor, speakers: Tensor) -> Tensor:
        logits = torch.einsum("nf,scf->nsc", features, self.folded()) + self.bias
        return logits[torch.arange(len(speakers)), speakers]


class Network(nn.Module):
    def __init__(self, backbone: Any, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.backbone = backbone
        self.shares_history = backbones.shares_history(backbone.eval())
        width = backbone.get_input_embeddings().embedding_dim
        self.tokens = Embedder(len(vocabulary.added), width)
        self.intent = Classifier(POOLS * width, len(vocabulary.intents))
        self.slot = Classifier(POOLS * width, len(vocabulary.slots))
        self.next_utterance = nn.Parameter(torch.zeros(POOLS * width))
        self.dropout = nn.Dropout(0.1)
        self._start_from_words(vocabulary)

    def hidden(self, tree: Tree) -> Tensor:
        run = backbones.run_shared if self.shares_history else backbones.run_copies
        return run(self.backbone, self.tokens(self.backbone, tree), tree)

    def logits(self, hidden: Tensor) -> Tensor:
        base = self.backbone.get_output_embeddings()(hidden)
        return torch.cat([base.float(), hidden.float() @ self.tokens.outputs.T], dim=1)

    def forward(self, tree: Tree, predictors: Tensor, pooling: Tensor) -> tuple[Tensor, Tensor]:
        """Token logits at `predictors` alone, as most tokens are not predicted, and the spans' features."""
        hidden = self.hidden(tree)
        features = (pooling @ hidden.float()).view(-1, len(self.next_utterance))
        return self.logits(hidden[predictors]), self.dropout(features)

    def weights(self) -> dict[str, Tensor]:
        """What a model folder stores: all that was trained, and nothing that was not."""
        weights: dict[str, Tensor] = {f"tokens.{name}": rows for name, rows in self.tokens.named_parameters()}
        weights["next_utterance"] = self.next_utterance
        for name, head in (("intent", self.intent), ("slot", self.slot)):
            weights |= {f"{name}.weight": head.folded(), f"{name}.bias": head.bias}
        adapters: dict[str, Any] = {
            name: layer for name, layer in self.backbone.named_modules() if isinstance(layer, LoraLayer)
        }
        for name, layer in adapters.items():
            up, down = layer.lora_B["default"].weight, layer.lora_A["default"].weight
            if layer.fan_in_fan_out:  # GPT stores its matrices transposed
                up, down = down.T, up.T
            weights |= {f"up.{name}.weight": up.half(), f"down.{name}.weight": down.half()}
        if not adapters:
            weights |= {f"whole.{name}": tensor for name, tensor in self.backbone.named_parameters()}
        return {name: tensor.detach().cpu().contiguous().clone() for name, tensor in weights.items()}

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
