"""The training loop. Each step is a function of (seed, epoch, batch), so a resumed run is the same run."""

import hashlib
import math
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from safetensors.torch import save_file

from missa.dialog import Dialog, Sentence
from missa.files import whole
from missa.model.layout import Layout
from missa.network.network import Network
from missa.task import Task
from missa.task.schema import LastEpoch
from missa.training import checkpoint
from missa.training.batches import Batch, View, make_batches, share_of
from missa.training.losses import Objective, Outcome, scales

Corpora = dict[str, dict[str, list[Dialog]]]  # corpus -> split -> dialogs

BEST = "best.safetensors"
HEADS = ("intent", "slot")
_LEARNING_RATES = {"lora": 8e-4, "full": 6.25e-5}
_WARM_UP = 0.03
_SAVE_EVERY = 20  # steps
_REPORT_EVERY = 20.0  # seconds


class Trainer:
    def __init__(
        self,
        accelerator: Accelerator,
        network: Network,
        layout: Layout,
        task: Task,
        corpora: Corpora,
        say: Callable[[str], None],
    ) -> None:
        self.accelerator, self.network, self.layout = accelerator, network, layout
        self.task, self.corpora, self.say = task, corpora, say
        settings = task.training
        rate = settings.learning_rate or _LEARNING_RATES[settings.tuning]
        heads = [*network.intent.parameters(), *network.slot.parameters(), network.next_utterance]
        groups: list[dict[str, Any]] = [
            {"params": [tensor for tensor in network.backbone.parameters() if tensor.requires_grad], "peak": rate},
            {"params": list(network.tokens.parameters()), "peak": max(rate, 1e-3)},
            {"params": heads, "peak": settings.head_learning_rate},
        ]
        optimizer = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, betas=(0.9, 0.99), fused=True)
        self.objective, self.optimizer = accelerator.prepare(Objective(network), optimizer)

    def run(self, folder: Path) -> checkpoint.Progress:
        """Train from where `folder` left off, and leave the best weights there."""
        settings, latest = self.task.training, folder / "latest.safetensors"
        task, added = self.task, self.layout.vocabulary.added
        recipe = repr((settings, task.method, task.window, task.corpora, added, self.corpora, self.network.origin))
        progress = checkpoint.restore(latest, hashlib.sha256(recipe.encode()).hexdigest(), self.network, self.optimizer)
        if progress.tokens:
            self.say(f"resuming in epoch {min(progress.epoch + 1, settings.epochs)} after batch {progress.batch}")

        def save() -> None:
            if self.accelerator.is_main_process:
                checkpoint.save(latest, progress, self.network, self.optimizer)

        # A checkpoint of all the weights is gigabytes, and takes as long as a few steps.
        trained = sum(tensor.numel() for tensor in self.network.parameters() if tensor.requires_grad)
        save_every = max(_SAVE_EVERY, trained // 1_000_000)
        while progress.epoch < settings.epochs:
            for step, _ in enumerate(self._epoch(progress), 1):
                if step % save_every == 0:
                    save()
            scores = self._dev_scores()
            self.say(f"epoch {progress.epoch + 1} dev: {_describe(scores)}")
            if self.accelerator.is_main_process and all(
                _badness(scores) <= _badness(earlier) for earlier in progress.history
            ):
                with whole(folder / BEST) as new:
                    save_file(self.network.weights(), new, metadata={"epoch": str(progress.epoch + 1)})
            progress.history.append(scores)
            progress.epoch, progress.batch = progress.epoch + 1, 0
            if progress.epoch < settings.epochs and task.method.classifiers:
                progress.guesses = self._guess_labels(progress.epoch)
            save()
        return progress

    def _epoch(self, progress: checkpoint.Progress) -> Iterator[None]:
        settings, accelerator = self.task.training, self.accelerator
        rng = random.Random(f"{settings.seed}/{progress.epoch}")
        batches = make_batches(self._views(progress), self.layout, self.task, rng)
        scale = scales(batches, settings.loss)
        self.objective.train()
        reported, recent = -math.inf, []
        while progress.batch < len(batches):
            began = time.monotonic()
            index = progress.batch + accelerator.process_index
            batch = batches[index % len(batches)]
            torch.manual_seed(random.Random(f"{settings.seed}/{progress.epoch}/{index}").getrandbits(62))
            self._set_rates(progress.epoch, (progress.batch + 0.5) / len(batches))
            loss = torch.stack([scale[name] * value for name, value in self.objective(batch).losses.items()]).sum()
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(self.objective.parameters(), 1.0)
            self.optimizer.step()
            self.optimizer.zero_grad()
            progress.batch += accelerator.num_processes
            progress.tokens += len(batch.tree) * accelerator.num_processes
            progress.seconds += time.monotonic() - began
            recent.append(loss.item())
            if began - reported >= _REPORT_EVERY:
                steps = (progress.epoch * len(batches) + progress.batch) / (settings.epochs * len(batches))
                left = max(round(progress.seconds * (1 / steps - 1)), 0)
                self.say(
                    f"epoch {progress.epoch + 1}/{settings.epochs}  batch {progress.batch}/{len(batches)}  "
                    f"loss {sum(recent) / len(recent):.2f}  {progress.tokens / progress.seconds:.0f} tokens/s  "
                    f"{left // 60} min {left % 60} s left"
                )
                reported, recent = began, []
            yield

    def _apart(self, epoch: int) -> LastEpoch | None:
        settings = self.task.training
        return settings.last_epoch if 0 < epoch == settings.epochs - 1 else None

    def _set_rates(self, epoch: int, part: float) -> None:
        epochs, groups = self.task.training.epochs, self.optimizer.param_groups
        peaks = [group["peak"] for group in groups]
        if last := self._apart(epoch):
            done, peaks[0] = part, last.learning_rate
        else:
            done = (epoch + part) / (epochs - bool(self._apart(epochs - 1)))
        for group, peak in zip(groups, peaks, strict=True):
            group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))

    def _share(self, name: str, epoch: int) -> Iterator[View]:
        corpus, last = self.task.corpora[name], self._apart(epoch)
        talk, label = (last.talk.get(name, 0), last.label.get(name, 0)) if last else (corpus.talk, corpus.label)
        for tagged, passes in ((True, talk), (False, label if self.task.method.classifiers else 0)):
            seed = f"{self.task.training.seed}/{name}/{tagged}"
            yield from (View(dialog, tagged) for dialog in share_of(self.corpora[name]["train"], passes, epoch, seed))

    def _views(self, progress: checkpoint.Progress) -> Iterator[View]:
        for name in self.task.corpora:
            for dialog, tagged in self._share(name, progress.epoch):
                dialog = _with_guesses(dialog, name, progress.guesses)
                # Until the model has labelled the gaps, a dialog teaches only what labels it has.
                has_labels = any(one.intent for turn in dialog.turns for one in turn.sentences)
                if self._can_talk(dialog) if tagged else has_labels:
                    yield View(dialog, tagged)

    def _can_talk(self, dialog: Dialog) -> bool:
        return dialog.is_labelled or not self.task.method.intent_token

    @torch.no_grad()
    def _outcomes(self, views: list[View]) -> Iterator[tuple[Batch, Outcome]]:
        objective = self.accelerator.unwrap_model(self.objective).eval()
        for batch in make_batches(views, self.layout, self.task, None):
            yield batch, objective(batch)

    def _dev_scores(self) -> dict[str, dict[str, float]]:
        scores = {}
        for name, splits in self.corpora.items():
            heads = self.task.method.classifiers
            dialogs = [dialog for dialog in splits["dev"] if dialog.is_labelled or not heads]
            nats, tokens, hits = 0.0, 0, []
            for batch, outcome in self._outcomes([View(dialog, True) for dialog in dialogs]):
                nats, tokens = nats + outcome.losses["language"].item(), tokens + len(batch.targets)
            for batch, outcome in self._outcomes([View(dialog, False) for dialog in dialogs if heads]):
                truths = torch.tensor([(sentence.intent, sentence.slot) for sentence in batch.sentences])
                hits.append(torch.stack([outcome.intents.argmax(1), outcome.slots.argmax(1)], dim=1).cpu() == truths)
            if tokens:
                right = dict(zip(HEADS, torch.cat(hits).float().mean(0).tolist(), strict=True)) if heads else {}
                scores[name] = {"perplexity": math.exp(nats / tokens)} | {head: right[head] for head in heads}
        return scores

    def _guess_labels(self, epoch: int) -> dict[str, list[str]]:
        guesses = {}
        for name in self.corpora:
            dialogs = {dialog.id: dialog for dialog, _ in self._share(name, epoch) if not dialog.is_labelled}
            views = [View(dialog, False) for dialog in dialogs.values()]
            for batch, outcome in self._outcomes(views):
                for sentence, intent, slot in zip(batch.sentences, outcome.intents, outcome.slots, strict=True):
                    labels = [self.task.intents[int(intent.argmax())], self.task.slots[int(slot.argmax())]]
                    guesses[repr((name, *sentence.place))] = labels
        if guesses:
            self.say(f"model-labelled {len(guesses)} sentences of the unlabelled dialogs")
        return guesses


def _with_guesses(dialog: Dialog, corpus: str, guesses: dict[str, list[str]]) -> Dialog:
    if dialog.is_labelled or not guesses:
        return dialog
    turns = []
    for index, turn in enumerate(dialog.turns):
        guessed = (
            old if old.intent else Sentence(old.text, *guesses.get(repr((corpus, dialog.id, index, number)), ()))
            for number, old in enumerate(turn.sentences)
        )
        # What has no guess lay in the middle of an over-long turn, which the model never reads.
        turns.append(replace(turn, sentences=tuple(sentence for sentence in guessed if sentence.intent)))
    return replace(dialog, turns=tuple(turns))


def _badness(scores: dict[str, dict[str, float]]) -> float:
    """Errors, not cross-entropy, for the classifiers: that rises while they are still getting better."""
    return sum(math.log(row["perplexity"]) + 2 * sum(1 - row.get(head, 1) for head in HEADS) for row in scores.values())


def _describe(scores: dict[str, dict[str, float]]) -> str:
    rows = [
        f"{name} perplexity {row['perplexity']:.2f}" + "".join(f", {one} {row[one]:.1%}" for one in HEADS if one in row)
        for name, row in scores.items()
    ]
    return "; ".join(rows) or "no labelled dev dialogs, so the last epoch is kept"
