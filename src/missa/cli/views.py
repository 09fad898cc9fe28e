"""Turns and reports, drawn for a terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from missa.agent import Reply, Report
from missa.agent.review import Review
from missa.cli.options import printable


def console(stderr: bool = False) -> Console:
    """With markup off: whatever a caller writes is only text."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def show_line(speaker: str, text: str) -> None:
    line = Text.assemble((f"{speaker:>4}> ", "bold"), (printable(text), "cyan" if speaker == "us" else ""))
    console().print(line, soft_wrap=True)


def show_rows(rows: list[tuple[str, ...]], *, stderr: bool = False, style: str = "") -> None:
    """Columns of which only the last may wrap."""
    table = Table(box=None, show_header=False, row_styles=[style])
    for index in range(len(rows[0]) if rows else 0):
        table.add_column(no_wrap=index < len(rows[0]) - 2, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    if rows:
        console(stderr).print(table)


def explain(reply: Reply, *, stderr: bool) -> None:
    rows: list[tuple[str, ...]] = []
    rows += [
        ("heard", f"{one.confidence:.2f}", f"{one.intent}/{one.slot}", one.text) for one in reply.heard if one.intent
    ]
    if reply.scam_probability is not None:
        rows.append(("scam", f"{reply.scam_probability:.2f}", "", ""))
    for one in sorted(reply.candidates, key=lambda one: (bool(one.rejected_by), -one.score)):
        rows.append(("rejected" if one.rejected_by else "passed", f"{one.score:+.2f}", one.rejected_by or "", one.text))
    rows += [("fallback" if reply.fallback else "said", "", f"{one.intent}/{one.slot}", one.text) for one in reply.said]
    show_rows(rows, stderr=stderr, style="dim")


def summarise(title: str, report: Report | Review) -> None:
    if report.scam_probability is not None:
        title += f", scam probability {report.scam_probability:.2f}" + f" ({report.scam_kind})" * bool(report.scam_kind)
    print(f"\n{printable(title)}. {'Details:' if report.details else 'No details.'}")
    show_rows([(f"turn {one.turn}", one.kind, one.value, f'"{one.quote}"') for one in report.details])
