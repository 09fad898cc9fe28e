"""`missa evaluate`: an agent against one of its task's corpora."""

from collections.abc import Callable
from dataclasses import dataclass

from missa import corpora
from missa.agent import Agent
from missa.errors import MissaError, unknown
from missa.evaluation import labels, language, replies
from missa.evaluation.estimates import Estimate
from missa.task import find_task


@dataclass(frozen=True)
class Scores:
    corpus: str
    split: str
    dialogs: int
    measures: dict[str, Estimate]


def evaluate(
    agent: Agent,
    corpus: str | None = None,
    split: str = "test",
    *,
    task: str | None = None,
    seed: int = 0,
    generate: bool = True,
    say: Callable[[str], None] = lambda _: None,
) -> Scores:
    """`task` is the task file beside which the corpora lie, if it has moved since training."""
    corpus = corpus or next(iter(agent.task.corpora), "")
    for what, value, valid in (("corpus", corpus, list(agent.task.corpora)), ("split", split, list(corpora.SPLITS))):
        if value not in valid:
            raise MissaError(unknown(what, value, valid))
    source = agent.task.corpora[corpus]
    folder = (
        agent.folder.path
        if corpora.is_published(source) and not source.labels
        else find_task(task or agent.folder.manifest.task_source).parent
    )
    splits = corpora.load(source, agent.task, folder)
    if corpora.digest(splits["train"]) != agent.folder.manifest.training["digests"].get(corpus):
        raise MissaError(
            f"{corpus} has changed, so its {split} dialogs may have been trained on: restore it, or train again"
        )
    dialogs, train = ([dialog for dialog in splits[part] if dialog.is_labelled] for part in (split, "train"))
    if not any(turn.speaker == "us" for dialog in dialogs for turn in dialog.turns[1:]):
        raise MissaError(f"{corpus} has no labelled {split} dialog with a reply in it: choose another corpus or split")
    say(f"scoring {len(dialogs)} {split} dialogs of {corpus}")
    measures = language.measure(agent.model, dialogs) | labels.measure(agent.model, dialogs)
    if generate:
        if not any(turn.speaker == "us" for dialog in train for turn in dialog.turns[1:]):
            raise MissaError(f"{corpus} has no labelled training dialogs for the judge: add --no-generate")
        done = iter(range(1, len(dialogs) + 1))
        measures |= replies.measure(agent, dialogs, train, seed, lambda: say(f"replied to {next(done)}/{len(dialogs)}"))
    return Scores(corpus, split, len(dialogs), measures)
