"""The tables and the plot of docs/paper.md, from the files in results/. What has no file is shown as not run."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any

from missa.errors import MissaError
from missa.evaluation.estimates import Estimate, mean
from missa.experiments.findings import compared, in_same_rounds, verdict
from missa.experiments.recipe import SHIPPED, Recipe, Run
from missa.files import read_text, whole

FORMAT = 1
MARK = "<!-- All below is generated from results/ by `make reproduce`. -->"
STUDY, EPOCH = "study-model-rated", "epoch"  # the files that come from elsewhere

_REPLIES = ("rip", "rsp", "erip", "ersp")
_RATED = ("fluency", "coherence", "engagement", "length", "task_success")
_NOT_RUN = "not run"


def update(recipe: Recipe, results: Path, page: Path) -> None:
    """What stands above the mark stays as it is."""
    tables, plot = Tables(recipe, results), page.with_suffix(".svg")
    above = read_text(page).partition(MARK)[0] if page.exists() else "# The paper's experiments\n\n"
    for path, text in ((page, f"{above}{MARK}\n\n{tables.markdown(plot.name)}\n"), (plot, tables.plot())):
        with whole(path) as new:
            new.write_text(text, encoding="utf-8", newline="\n")


class Tables:
    def __init__(self, recipe: Recipe, results: Path) -> None:
        self.recipe = recipe
        self.results: dict[str, dict[str, Any]] = {}
        for path in results.glob("*.json"):
            try:
                self.results[path.stem] = json.loads(read_text(path))
            except ValueError as error:
                raise MissaError(f"{path} is not JSON: remove it, and it will be made again") from error
            if self.results[path.stem].get("format", FORMAT) > FORMAT:
                raise MissaError(f"{path} is from a newer release: upgrade missa")
        self._backbone = next(iter(recipe.backbones))

    def markdown(self, plot: str) -> str:
        runs = self.recipe.runs
        done = sum(run.name in self.results for run in runs)
        parts = [f"**{done} of the {len(runs)} systems below have been run.** Brackets hold 95% intervals."]
        parts.append(f"![RIP of each system, as published and as rerun]({plot})")
        for task, experiment in self.recipe.tasks.items():
            parts += [f"## {experiment.title}", *self._corpus(task), *self._differences(task)]
            if experiment.arena:
                parts += [*self._arena(task), *self._study(task)]
        return "\n\n".join([*parts, *self._cost()])

    def plot(self) -> str:
        """A row for each system: a ring at the published RIP, and a dot with its interval at ours."""
        marks, y = ['<text x="10" y="20">RIP, %. Ring: published. Dot and line: measured here.</text>'], 24

        def x(percent: float) -> str:
            return f"{190 + 5 * percent:.1f}"

        for task, experiment in self.recipe.tasks.items():
            marks.append(f'<text x="10" y="{(y := y + 28)}" font-weight="bold">{escape(experiment.title)}</text>')
            for run in self._runs(task):
                y, ours = y + 20, self._measure(run.name, "rip")
                title = self._title(run) + f" ({_NOT_RUN})" * (not ours)
                marks.append(f'<text x="10" y="{y}">{escape(title)}</text>')
                if ours:
                    low, high = x(100 * ours.low), x(100 * ours.high)
                    marks.append(f'<path d="M{low} {y - 4}H{high}" stroke="#2563b0" stroke-width="2"/>')
                    marks.append(f'<circle cx="{x(100 * ours.value)}" cy="{y - 4}" r="4" fill="#2563b0"/>')
                if published := self._published(run, "rip"):
                    marks.append(f'<circle cx="{x(published)}" cy="{y - 4}" r="5" fill="none" stroke="#b4451f"/>')
        grid = (
            f'<path d="M{x(at)} 34V{y + 8}" stroke="#ddd"/>'
            f'<text x="{x(at)}" y="{y + 24}" text-anchor="middle">{at}</text>'
            for at in range(10, 90, 10)
        )
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 {y + 34}" style="font: 13px sans-serif">'
        return "\n".join([svg, '<rect width="100%" height="100%" fill="#fff"/>', *grid, *marks, "</svg>\n"])

    def _corpus(self, task: str) -> Iterator[str]:
        experiment, runs = self.recipe.tasks[task], self._runs(task)
        replies = [name for name in _REPLIES if name in experiment.columns]
        names = [name.upper() for name in replies]
        language = ("perplexity", "bits_per_byte", "bits_per_byte_refilled")
        yield "### True replies"
        yield _table(
            ["System", "Published perplexity", "Perplexity", "Bits per byte", "Bits per byte, refilled text"],
            ([self._title(run), *self._paper(run, ["perplexity"]), *self._cells(run.name, language)] for run in runs),
        )
        yield "### Written replies"
        rows = []
        for run in runs:
            title, ways = self._title(run), {"": "fixed judge", "_own_judge": "MISSA's classifiers"}
            if self._published(run, "rip"):
                rows.append([title, "published", *self._paper(run, replies)])
            if run.system == SHIPPED:
                ways["_own_judge"] = "its own classifiers"
            if run.system in (SHIPPED, self.recipe.reference):
                ways["_likeliest"] = "likeliest intent, fixed judge"
            for suffix, way in ways.items() if run.name in self.results else [("", "here")]:
                cells = self._cells(run.name, [name + suffix for name in replies])
                rows.append([title, way, cells[0] or _NOT_RUN, *cells[1:]])
        scored = next((run.name for run in runs if run.name in self.results), "")
        rows.append(["The commonest label", "", *self._cells(scored, [f"{name}_commonest" for name in replies])])
        yield _table(["System", "How", *names], rows)
        heads = ["intent", "slot"] if "rsp" in replies else ["intent"]
        if scored:
            right = self._cells(scored, [f"judge_{head}_accuracy" for head in heads])
            shares = " and ".join(f"{cell} for {head}" for head, cell in zip(heads, right, strict=True))
            yield f"The fixed judge's accuracy on the true replies is {shares}."
        yield "### Classifiers"
        columns = [(head, who) for head in heads for who in ("us", "them")]
        rows = [
            [self._title(run), *self._cells(run.name, [f"{head}_accuracy_{who}" for head, who in columns])]
            for run in runs
            if run.system == SHIPPED or self._has_own_classifiers(run)
        ]
        if accuracy := experiment.published_accuracy:
            rows.insert(0, ["Published", *(f"{accuracy[head]:g}" if who == "us" else "" for head, who in columns)])
        sides = {"us": "agent", "them": "human"}
        yield _table(["Accuracy", *(f"{head.capitalize()}, {sides[who]}" for head, who in columns)], rows)

    def _differences(self, task: str) -> Iterator[str]:
        reference = Run(task, self.recipe.reference, self._backbone)
        replies = [name for name in _REPLIES if name in self.recipe.tasks[task].columns]
        rows = []
        for run in self._runs(task):
            if run == reference or run.backbone != self._backbone:
                continue
            for name in ("perplexity", *replies):
                theirs, other = self._published(reference, name), self._published(run, name)
                if not (theirs and other) or (name == "perplexity" and not self._has_own_classifiers(run)):
                    continue
                measure = "bits_per_byte" if name == "perplexity" else name
                ours = self._contrast(reference.name, run.name, measure)
                label = "Perplexity; here, bits per byte" if name == "perplexity" else name.upper()
                found = [_shown(ours, measure, "+"), verdict(theirs - other, ours)] if ours else [_NOT_RUN, ""]
                rows.append([self._title(run), label, f"{theirs - other:+.1f}", *found])
        yield "### Do the paper's differences hold?"
        yield _table([f"{self._title(reference)} less", "Measure", "Published", "Rerun", "Finding"], rows)
        labels = {"bits_per_byte": "Bits per byte, as a ratio"}
        for suffix, way in (("", "as a difference"), ("_likeliest", "both choosing the likeliest intent")):
            labels |= {name + suffix: f"{name.upper()}, {way}" for name in replies if not name.startswith("e")}
        rows = []
        for name, label in labels.items():
            is_ratio = name == "bits_per_byte"
            ours = self._contrast(Run(task, SHIPPED).name, reference.name, name, is_ratio)
            rows.append([label, _shown(ours, name, "" if is_ratio else "+") if ours else _NOT_RUN])
        yield _table([f"The shipped agent against rerun {self._title(reference)}", ""], rows)

    def _arena(self, task: str) -> Iterator[str]:
        reference, names = f"arena-{Run(task, self.recipe.reference, self._backbone).name}", ("turns", "details_of_3")
        rows = []
        for run in self._runs(task):
            if run.backbone not in ("", self._backbone):
                continue
            file = f"arena-{run.name}"
            ratios = (self._contrast(file, reference, name, True) if file != reference else None for name in names)
            cells = self._cells(file, [*names, "repeats", "stray_values"])
            rows.append([self._title(run), *cells, *(_shown(one, "turns") if one else "" for one in ratios)])
        yield "### Against simulated scammers"
        header = ["Length", "Task success", "Repeats, %", "Stray values, %", "Length / MISSA's", "Success / MISSA's"]
        yield _table(["System", *header], rows)

    def _study(self, task: str) -> Iterator[str]:
        runs = (run for run in self._runs(task) if self._published(run, "fluency"))
        rows = [[self._title(run), "published, by people", *self._paper(run, _RATED)] for run in runs]
        for system, row in self.results.get(STUDY, {}).get("systems", {}).items():
            cells = (_shown(Estimate(**row[name]), name) for name in _RATED)
            rows.append([system, f"model-rated, {row['length']['count']} dialogs", *cells])
        if STUDY not in self.results:
            rows.append(["Any", "here", _NOT_RUN, *[""] * (len(_RATED) - 1)])
        titles = [name.capitalize().replace("_", " ") for name in _RATED]
        yield "### Ratings"
        yield _table(["System", "How", *titles], rows)
        if "dialogs" in self.results.get(STUDY, {}):
            yield "### Do the paper's ratings hold?"
            yield from self._rated_differences(task, titles)

    def _rated_differences(self, task: str, titles: list[str]) -> Iterator[str]:
        """The study's systems are known by their titles here."""
        dialogs, reference = self.results[STUDY]["dialogs"], Run(task, self.recipe.reference, self._backbone)
        ours, rows = self._title(reference), []
        for run in self._runs(task):
            for name, title in zip(_RATED, titles, strict=True):
                pairs = in_same_rounds(dialogs, ours, self._title(run), name)
                if run != reference and pairs and (theirs := self._published(run, name)):
                    published = (self._published(reference, name) or 0) - theirs
                    found = mean([one - other for one, other in pairs], -math.inf, math.inf)
                    shown = _shown(found, name, "+")
                    rows.append([self._title(run), title, f"{published:+.2f}", shown, verdict(published, found)])
        yield _table([f"{ours} less", "Measure", "Published", "Model-rated", "Finding"], rows)
        rows = []
        for name, title in zip(_RATED[-2:], titles[-2:], strict=True):
            pairs = in_same_rounds(dialogs, self._title(Run(task, SHIPPED)), ours, name)
            one, two = ([(pair[side], 1.0) for pair in pairs] for side in (0, 1))
            times = compared(one, two, is_ratio=True)
            sums = " against ".join(f"{sum(value for value, _ in side):g}" for side in (one, two))
            rows.append([f"{title}, as a ratio", _shown(times, name) if times else f"{sums}: too few for an interval"])
        yield _table([f"The shipped agent against rerun {ours}", "Model-rated"], rows)

    def _cost(self) -> Iterator[str]:
        yield "## Training"
        rows = [
            [run.name, f"{one['tokens']:,}", f"{one['best_epoch']} of {len(one['dev'])}"]
            for run in self.recipe.runs
            if run.system != SHIPPED and not self.recipe.systems[run.system].weights
            if (one := self.results.get(run.name, {}).get("training"))
        ]
        if rows:
            yield _table(["Model", "Tokens", "Epoch kept"], rows)
        if epoch := self.results.get(EPOCH):
            ways = {
                "One copy of the history for each turn and candidate": ["copies"],
                "Shared histories, with the same replies and distractors": ["shared"],
                "And MISSA's pass without intent tokens, for its classifiers": ["shared", "labels"],
            }
            rows = []
            for way, parts in ways.items():
                if not epoch.keys() >= set(parts):
                    continue
                tokens, seconds = (sum(epoch[part][unit] for part in parts) for unit in ("tokens", "seconds"))
                rows.append([way, f"{tokens:,}", f"{seconds:.0f}", f"{epoch['copies']['seconds'] / seconds:.1f}x"])
            yield (
                f"An epoch of {epoch['dialogs']} dialogs of {epoch['corpus']}, with {epoch['backbone']} on "
                f"{epoch['threads']} threads (`python benchmarks/epoch.py`):"
            )
            yield _table(["Way", "Tokens", "Seconds", "Speed"], rows)
        else:
            yield f"The time of an epoch, against one copy of the history for each turn and candidate: {_NOT_RUN}."

    def _runs(self, task: str) -> list[Run]:
        """In the paper's order; then other backbones, and the shipped agent."""
        runs, order = (run for run in self.recipe.runs if run.task == task), [*self.recipe.systems, SHIPPED]
        return sorted(runs, key=lambda run: (run.backbone != self._backbone, order.index(run.system)))

    def _title(self, run: Run) -> str:
        if run.system == SHIPPED:
            return "Shipped agent"
        return self.recipe.systems[run.system].title + f" on {run.backbone.upper()}" * (run.backbone != self._backbone)

    def _has_own_classifiers(self, run: Run) -> bool:
        is_trained = not self.recipe.systems[run.system].weights
        return is_trained and self.recipe.task_file(run)["method"].get("classifiers") != []

    def _published(self, run: Run, name: str) -> float | None:
        experiment = self.recipe.tasks[run.task]
        figures = experiment.published.get(run.system, ()) if run.backbone == self._backbone else ()
        return dict(zip(experiment.columns, figures, strict=False)).get(name)

    def _paper(self, run: Run, names: Iterable[str]) -> list[str]:
        styles = dict.fromkeys((*_REPLIES, "length"), ".1f") | {"task_success": ".3f"}
        return [format(one, styles.get(name, ".2f")) if (one := self._published(run, name)) else "" for name in names]

    def _measure(self, file: str, name: str) -> Estimate | None:
        found = self.results.get(file, {}).get("measures", {}).get(name)
        return Estimate(**found) if found else None

    def _cells(self, file: str, names: Sequence[str]) -> list[str]:
        if file not in self.results:
            return [_NOT_RUN, *[""] * (len(names) - 1)]
        return [_shown(one, name) if (one := self._measure(file, name)) else "" for name in names]

    def _contrast(self, first: str, second: str, name: str, is_ratio: bool = False) -> Estimate | None:
        one, two = (self.results.get(file, {}).get("by_dialog", {}).get(name) for file in (first, second))
        return compared(one, two, is_ratio)


def _shown(estimate: Estimate, name: str, sign: str = "") -> str:
    is_plain = name in ("perplexity", "turns", "details_of_3", *_RATED)
    factor, digits = (1, 3) if name.startswith("bits") else (1, 2) if is_plain else (100, 1)
    value, low, high = (f"{factor * one:{sign}.{digits}f}" for one in (estimate.value, estimate.low, estimate.high))
    return f"{value} ({low} to {high})"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(escape(cell, quote=False).replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])
