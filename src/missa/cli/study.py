import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from missa.cli.arena import SYSTEMS
from missa.cli.options import Json, Threads, note, print_json, printable
from missa.errors import MissaError

if TYPE_CHECKING:
    from missa.experiments.study import Sitting, Study


def study(
    file: Annotated[Path, typer.Argument(help="The study's file, which holds all of its state.")],
    systems: Annotated[str | None, typer.Option(help=f"Start a study of these. {SYSTEMS}")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="With --systems: how often a rater meets each.")] = 3,
    max_turns: Annotated[int, typer.Option(min=1, help="With --systems: stop a conversation here.")] = 30,
    brief: Annotated[Path | None, typer.Option(help="With --systems: a text file of other instructions.")] = None,
    seed: Annotated[int | None, typer.Option(help="With --systems: seeds the order, cards and replies.")] = None,
    rater: Annotated[str | None, typer.Option(help="Take part under this name, or go on.")] = None,
    show: Annotated[bool, typer.Option("--show", help="From a script: print where the rater stands.")] = False,
    say: Annotated[str | None, typer.Option(help="From a script: say this, and print the answer.")] = None,
    rate: Annotated[str | None, typer.Option(help="From a script: fluency,coherence,engagement, as 4,3,5.")] = None,
    results: Annotated[bool, typer.Option("--results", help="Print each system's means. Not for raters.")] = False,
    serve: Annotated[bool, typer.Option("--serve", help="Let raters take part in a browser.")] = False,
    host: Annotated[str, typer.Option(help="With --serve: the address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="With --serve: 0 for any free one.")] = 8001,
    threads: Threads = 0,
    json: Json = False,
) -> None:
    """Rate decoys blind: you play the caller, and score fluency, coherence and engagement."""
    from missa.experiments.study import BRIEF, Study
    from missa.files import read_text

    steps = show + (say is not None) + (rate is not None)
    if (systems is not None) + (rater is not None) + results + serve != 1 or steps > (rater is not None):
        raise MissaError(
            "give one of --systems, --serve, --results and --rater; with --rater, one of --show, --say, --rate"
        )
    if systems is not None:
        text = read_text(brief).strip() if brief else BRIEF
        Study.create(file, systems.split(","), rounds=rounds, max_turns=max_turns, seed=seed, brief=text)
        note(f"started. Each rater runs: missa study {file} --rater NAME")
        return
    opened = Study(file, threads)
    if serve:
        from missa.service.study import serve_study

        serve_study(opened, host, port)
    elif rater is None:
        _print_results(opened, json)
    elif not steps:
        _in_terminal(opened, rater)
    else:
        answer = None if say is None else opened.say(rater, say)
        if rate is not None:
            opened.rate(rater, *_ratings(rate))
        sitting = opened.sitting(rater)
        if json:
            print_json({"finished": not sitting, "reply": answer} | (asdict(sitting) if sitting else {}))
        elif answer is None:
            _show(sitting, 'Talk with --say "TEXT", and end with --rate F,C,E.')
        else:
            print(printable(answer))
            if sitting and sitting.is_over:
                note("This conversation is over: rate it with --rate F,C,E.")


def _in_terminal(opened: Study, rater: str) -> None:
    shown = 0
    while sitting := opened.sitting(rater):
        if sitting.number != shown:
            shown = sitting.number
            _show(sitting, "Type /rate to end a conversation. /quit keeps your place.")
        try:
            line = "/rate" if sitting.is_over else input("you> ").strip()
            if line.startswith("/rate"):
                line = line.removeprefix("/rate") or input("fluency, coherence, engagement (1-5)> ").strip()
                if line != "/quit":
                    opened.rate(rater, *_ratings(line))
            elif line and line != "/quit":
                print(f"they> {printable(opened.say(rater, line))}")
        except EOFError, KeyboardInterrupt:
            return
        except MissaError as error:
            if not sys.stdin.isatty():
                raise
            note(f"error: {error}")
        if line == "/quit":
            return
    _show(None, "")


def _ratings(text: str) -> tuple[int, int, int]:
    try:
        fluency, coherence, engagement = map(int, text.replace(",", " ").split())
    except ValueError as error:
        raise MissaError("give three ratings from 1 to 5, as 4,3,5: fluency, coherence, engagement") from error
    return fluency, coherence, engagement


def _show(sitting: Sitting | None, how: str) -> None:
    from missa.experiments.study import SCALES

    if not sitting:
        print("You have rated every conversation. Thank you.")
        return
    print(f"\nConversation {sitting.number} of {sitting.total}\n\n{printable(sitting.brief)}\n")
    print("Your card: " + "; ".join(f"{key} {printable(value)}" for key, value in sitting.card.items()))
    print("You will rate, from 1 (worst) to 5:", *(f"  {name}: {ask}" for name, ask in SCALES.items()), sep="\n")
    print(f"{how}\n")
    for heard, said in sitting.exchanges:
        print(f"you> {printable(heard)}\nthey> {printable(said)}")


def _print_results(opened: Study, json: bool) -> None:
    results = opened.results()
    if json:
        systems = {name: {key: asdict(one) for key, one in row.items()} for name, row in results.items()}
        print_json({"systems": systems, "dialogs": opened.rated()})
        return
    if not results:
        note("no conversation has been rated yet")
    for name, row in results.items():
        print(printable(name), *(f"  {key:20}{estimate.describe('.2f')}" for key, estimate in row.items()), sep="\n")
