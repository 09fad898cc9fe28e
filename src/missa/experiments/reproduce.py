"""`make reproduce`: train and score the paper's systems. It may be killed at any moment, and started again."""

import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
import yaml
from filelock import FileLock, Timeout

from missa import __version__
from missa.agent import Agent
from missa.errors import MissaError, needs_train_extra
from missa.evaluation.scores import evaluate
from missa.experiments import arena, tables
from missa.experiments.recipe import PAPER, SHIPPED, Recipe, Run
from missa.experiments.schedule import Step, run_steps
from missa.experiments.tally import tally, totals
from missa.files import read_text, sha256, sweep, whole
from missa.model.folder import CARD, MANIFEST, open_folder, shipped
from missa.task import read_task
from missa.task.reading import TASK_FILE
from missa.training.card import model_card


class Job(NamedTuple):
    name: str
    run: Run
    measure: Callable[[Run], dict[str, Any]]
    models: list[Run]


class Reproduction:
    def __init__(self, recipe: Recipe, models: Path, results: Path, threads: int = 0) -> None:
        self.recipe, self.models, self.results, self.threads = recipe, models, results, threads

    def jobs(self) -> Iterator[Job]:
        for job in self.recipe.jobs:
            kind, *parts = job.split("/")
            run = Run(*parts)
            if kind == "arena":
                yield Job(f"arena-{run.name}", run, self._play, [run])
            else:
                yield Job(run.name, run, self._score, [run, *filter(None, [self._judge(run)])])

    def steps(self, jobs: Iterable[Job]) -> dict[str, Step]:
        """The jobs, each after the training that it still needs."""
        steps: dict[str, Step] = {}

        def training(runs: list[Run]) -> list[str]:
            untrained = {f"training {run.name}": run for run in runs if not self._is_trained(run)}
            for name, run in untrained.items():
                steps[name] = Step(partial(_plainly, self.model, run), training(self.recipe.needs(run)))
            return list(untrained)

        for job in jobs:
            steps[job.name] = Step(partial(_plainly, self.do, job), training(job.models))
        return steps

    def is_done(self, job: Job) -> bool:
        """Whether its result is there, and was made with today's settings."""
        path = self.results / f"{job.name}.json"
        return path.exists() and json.loads(read_text(path)).get("settings") == self._settings(job.run)

    def do(self, job: Job) -> None:
        result = {"format": tables.FORMAT, "missa": __version__, "settings": self._settings(job.run)}
        result |= job.measure(job.run)
        lines = (f"{json.dumps(key)}: {json.dumps(_rounded(value))}" for key, value in result.items())
        _write(self.results / f"{job.name}.json", "{\n" + ",\n".join(lines) + "\n}\n")

    def model(self, run: Run) -> str:
        """The folder, trained first if need be."""
        if run.system == SHIPPED:
            return self.recipe.tasks[run.task].shipped
        out, file, stamp = (self.models / f"{run.name}{suffix}" for suffix in ("", ".yaml", ".done"))
        if self._is_trained(run):
            return str(out)
        needed = [self.model(other) for other in self.recipe.needs(run)]
        stamp.unlink(missing_ok=True)
        _write(file, yaml.safe_dump(self.recipe.task_file(run), sort_keys=False))
        if run.system and self.recipe.systems[run.system].weights:
            _share_weights(Path(needed[0]), file, out)
        else:
            with needs_train_extra("the reproduction"):
                import torch

                from missa.training.run import train
            torch.set_num_threads(self.threads or torch.get_num_threads())
            train(file, out, say=partial(_say, run.name), overwrite=True)
        _write(stamp, self._settings(run))
        return str(out)

    def _is_trained(self, run: Run) -> bool:
        if run.system == SHIPPED:
            return True
        stamp, manifest = self.models / f"{run.name}.done", self.models / run.name / MANIFEST
        return manifest.exists() and stamp.exists() and read_text(stamp) == self._settings(run)

    def _judge(self, run: Run) -> Run | None:
        """The model that lends its classifiers, unless the run has them already."""
        reference = self.recipe.reference
        if run.system in (SHIPPED, reference) or self.recipe.systems[run.system].weights == reference:
            return None
        return run._replace(system=reference)

    def _load(self, run: Run) -> Agent:
        return Agent.load(self.model(run), research=True, threads=self.threads)

    def _settings(self, run: Run) -> str:
        if run.system == SHIPPED:
            if (name := self.recipe.tasks[run.task].shipped) not in shipped():
                return ""
            folder = open_folder(name)
            parts = [folder.manifest.files, sha256(folder.path / TASK_FILE)]
        else:
            parts = [self.recipe.task_file(run), *map(self._settings, self.recipe.needs(run))]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]

    def _score(self, run: Run) -> dict[str, Any]:
        agent, judge = self._load(run), self._judge(run)
        scores = evaluate(agent, judge=self._load(judge) if judge else None, say=partial(_say, run.name))
        record = agent.folder.manifest.training
        training = {key: record[key] for key in ("tokens", "best_epoch", "dev", "dialogs")}
        return scores.to_dict() | {"by_dialog": scores.by_dialog, "training": training}

    def _play(self, run: Run) -> dict[str, Any]:
        agent, limits = self._load(run), self.recipe.tasks[run.task].arena or {}
        bouts = []
        for seed in range(limits["dialogs"]):
            bouts.append(arena.simulate(agent.start, seed, limits["max_turns"]))
            _say(run.name, f"scammer {seed + 1}/{limits['dialogs']}: {len(bouts[-1].said)} turns")
        measures = {key: asdict(one) for key, one in tally(bouts).items()}
        return limits | {"measures": measures, "by_dialog": totals(bouts)}


def _share_weights(source: Path, task_file: Path, out: Path) -> None:
    """The same model under another task file. Its large files are linked where the disk allows it."""
    trained = open_folder(source).manifest
    sweep(out)
    with whole(out) as new:
        new.mkdir()
        for name in trained.files:
            try:
                os.link(source / name, new / name)
            except OSError:
                shutil.copyfile(source / name, new / name)
        shutil.copyfile(source / MANIFEST, new / MANIFEST)
        shutil.copyfile(task_file, new / TASK_FILE)
        (new / CARD).write_text(model_card(trained, read_task(task_file)), encoding="utf-8")


def _rounded(value: Any) -> Any:
    return json.loads(json.dumps(value), parse_float=lambda number: round(float(number), 5))


def _write(path: Path, text: str) -> None:
    with whole(path) as new:
        new.write_text(text, encoding="utf-8", newline="\n")


def _say(*parts: str) -> None:
    print(time.strftime("%H:%M:%S"), ": ".join(parts), file=sys.stderr, flush=True)


def _plainly(do: Callable[..., object], *arguments: object) -> None:
    """An error that the user can mend needs no traceback, and nor does Ctrl-C."""
    try:
        do(*arguments)
    except MissaError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def reproduce(
    only: Annotated[str, typer.Option(help="Just the jobs whose names hold this.")] = "",
    models: Annotated[Path, typer.Option(help="Where the trained models go.")] = Path("runs/paper"),
    results: Annotated[Path, typer.Option(help="Give an empty folder to redo what is published.")] = Path("results"),
    page: Annotated[Path | None, typer.Option(help="The page whose tables are rewritten after each job.")] = None,
    recipe: Annotated[Path, typer.Option(help="A changed copy of paper.yaml.")] = PAPER,
    workers: Annotated[int, typer.Option(min=1, help="Steps at once. They share the cores, and take 5 GB each.")] = 2,
    status: Annotated[bool, typer.Option("--status", help="Only list the jobs, and rewrite the tables.")] = False,
) -> None:
    """Rerun the paper's experiments. What is finished is skipped."""
    if results == Path("results"):
        if recipe != PAPER:
            raise MissaError("results/ is for the paper's recipe: give --results another folder")
        page = page or Path("docs/paper.md")
    # Two steps with a core each get more done than one with both.
    work = Reproduction(Recipe.read(recipe), models, results, max((os.process_cpu_count() or 1) // workers, 1))
    jobs, failed = [job for job in work.jobs() if only in job.name], []
    if not jobs:
        raise MissaError(f"no job's name holds {only!r}: --status lists them")
    update = partial(tables.update, work.recipe, results, page or results / "paper.md")
    update()
    if status:
        for job in jobs:
            print(f"{'done ' if work.is_done(job) else 'to do'}  {job.name}")
        return
    models.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(models / "lock").acquire(timeout=0)
    except Timeout as error:
        raise MissaError(f"another run is using {models}: wait for it, or see how far it is with --status") from error
    with lock:
        steps = work.steps(job for job in jobs if not work.is_done(job))
        for number, (name, fault) in enumerate(run_steps(steps, workers), 1):
            _say(f"step {number}/{len(steps)}", name, f"FAILED, {fault}" if fault else "done")
            failed += [name] * bool(fault)
            update()
    if failed:
        raise MissaError(f"these failed, for the reasons above: {', '.join(failed)}. Mend that, and run again")
    _say("every job is done")


if __name__ == "__main__":
    _plainly(typer.run, reproduce)
