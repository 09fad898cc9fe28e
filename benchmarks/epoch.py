"""Training time with shared histories, against one copy of the history for each turn and candidate.

python benchmarks/epoch.py [--out results/epoch.json]. Both ways take the same optimiser steps on the same replies and
distractors, turn about, so a busy machine slows them alike. Needs the train extra and the corpus.
`labels` is the pass without intent tokens, which our MISSA adds to each epoch and the authors' does not.
"""

import argparse
import json
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from missa import corpora
from missa.experiments.recipe import Recipe
from missa.files import whole
from missa.model.layout import Layout
from missa.model.vocabulary import Vocabulary
from missa.network import backbone as backbones
from missa.network.network import Network
from missa.task import Task
from missa.training.batches import View, make_batches
from missa.training.losses import Objective


def autocast():
    return torch.autocast("cpu", torch.bfloat16, enabled=backbones.cpu_has_bf16())


def shared(network, batch):
    with autocast():
        loss = sum(Objective(network)(batch).losses.values())
    loss.backward()
    return len(batch.tree)


def copies(network, batch):
    """Each turn's candidates as one padded batch. Logits are still taken for the true reply alone."""
    tree, visible, tokens = batch.tree, torch.from_numpy(batch.tree.visible()), 0
    for choice in batch.choices:
        paths = [visible[span.words[-1] + 1].nonzero()[:, 0] for span in choice]  # up to the reply's end token
        lengths, reply = torch.tensor([len(path) for path in paths]), len(choice[0].words) + 1
        with autocast():
            embeds = network.tokens(network.backbone, tree)
            rows = pad_sequence([embeds[path] for path in paths], batch_first=True)
            hidden = network.backbone.base_model(inputs_embeds=rows, use_cache=False).last_hidden_state
            logits = network.logits(hidden[0, lengths[0] - reply - 1 : lengths[0] - 1])
            scores = hidden[range(len(paths)), lengths - 1] @ network.next_utterance[: hidden.shape[2]]
            loss = cross_entropy(logits, torch.tensor(tree.ids)[paths[0][-reply:]], reduction="sum")
        (loss - scores.float().log_softmax(0)[0]).backward()
        tokens += int(lengths.sum())
    return tokens


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dialogs", type=int, default=6, help="the first training dialogs; AntiScam has 65")
    parser.add_argument("--backbone", help="in the place of the recipe's")
    parser.add_argument("--out", type=Path)
    arguments, recipe = parser.parse_args(), Recipe.read()
    task = Task.model_validate(recipe.task_file(recipe.runs[0]))
    name, revision = (
        (arguments.backbone, None) if arguments.backbone else (task.training.backbone, task.training.revision)
    )
    corpus = next(iter(task.corpora))
    dialogs = corpora.load(task.corpora[corpus], task, Path())["train"][: arguments.dialogs]
    backbone = backbones.load(name, revision, torch.float32)
    tokenizer = backbones.load_tokenizer(name, revision).backend_tokenizer
    vocabulary = Vocabulary(tokenizer, backbone.get_input_embeddings().num_embeddings, task)
    network = Network(backbone, vocabulary).train()
    own_attention = backbone.config._attn_implementation
    backbones.speed_up_on_cpu(backbone)
    attention = {shared: backbone.config._attn_implementation, copies: own_attention}
    for module in backbone.modules():
        if hasattr(module, "attn_dropout"):  # ours has none, so the copies must not pay for it
            module.attn_dropout.p = 0.0
    optimizer = torch.optim.AdamW(network.parameters(), lr=0, fused=True)
    layout, rng = Layout(vocabulary, task.window), random.Random(0)
    replies, labels = (
        make_batches([View(dialog, tagged) for dialog in dialogs], layout, task, rng) for tagged in (True, False)
    )
    steps = [("warm-up", shared, replies[0]), *((way.__name__, way, batch) for batch in replies for way in attention)]
    steps += [("labels", shared, batch) for batch in labels]
    result = defaultdict(Counter)
    for part, way, batch in steps:
        backbone.config._attn_implementation, began = attention[way], time.perf_counter()
        tokens = way(network, batch)
        optimizer.step()
        optimizer.zero_grad()
        result[part].update(seconds=round(time.perf_counter() - began, 2), tokens=tokens)
    del result["warm-up"]
    result |= {"backbone": name, "corpus": corpus, "dialogs": len(dialogs), "threads": torch.get_num_threads()}
    print(json.dumps(result), f"{result['copies']['seconds'] / result['shared']['seconds']:.1f}x", sep="\n")
    if arguments.out:
        with whole(arguments.out) as new:
            new.write_text(json.dumps(result, indent=1) + "\n")


if __name__ == "__main__":
    main()
