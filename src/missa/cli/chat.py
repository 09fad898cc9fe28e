import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from missa.cli.conversations import DatabaseUrl
from missa.cli.options import AgentName, Json, Region, Threads, note, print_json, printable
from missa.errors import MissaError

if TYPE_CHECKING:
    from missa.agent import Reply


def chat(
    agent: AgentName = "antiscam",
    seed: Annotated[int | None, typer.Option(help="The same seed and messages give the same replies.")] = None,
    context: Annotated[str | None, typer.Option(help="The lure that the agent is answering.")] = None,
    persona: Annotated[str | None, typer.Option(help="A persona of the task, or a persona file.")] = None,
    sheet: Annotated[Path | None, typer.Option(help="A fact sheet to speak from, in place of the task's.")] = None,
    region: Region = "US",
    threads: Threads = 0,
    explain: Annotated[bool, typer.Option("--explain", help="Show labels, candidates and rejections.")] = False,
    demo: Annotated[bool, typer.Option("--demo", help="Let a scripted caller talk to the live model.")] = False,
    record: Annotated[bool, typer.Option(help="Keep the conversation for `missa conversations`.")] = True,
    database: DatabaseUrl = None,
    json: Json = False,
) -> None:
    """Talk to an agent. From a pipe: one turn a line in, one reply a line out."""
    from missa.agent import Agent

    loaded = Agent.load(agent, region=region, threads=threads, sheet=sheet)
    conversation = loaded.start(seed, context, persona)
    if demo and not loaded.task.demo:
        raise MissaError(f"{agent} has no scripted caller: add `demo` lines to its task file")
    is_typed = sys.stdin.isatty() and not demo
    is_shown = (is_typed or demo) and not json
    if is_shown or explain:
        from missa.cli import views

    def show(reply: Reply) -> None:
        if explain:
            views.explain(reply, stderr=not is_shown)
        if json:
            print_json(reply.to_dict())
        elif is_shown:
            views.show_line("us", reply.text)
        else:
            print(printable(reply.text), flush=True)

    first = conversation.open()
    if is_shown:
        hint = f" {'' if first else 'Speak first; '}Ctrl-D or /quit ends." * is_typed
        print(f"{loaded.task.name}, seed {conversation.seed}.{hint}\n")
    if first:
        show(first)
    diary = None
    for line in loaded.task.demo if demo else _typed() if is_typed else sys.stdin:
        if demo and is_shown:
            views.show_line("them", line)
        try:
            reply = conversation.reply(line.rstrip("\r\n"))
        except MissaError as error:
            if not is_typed:
                raise
            note(f"error: {error}")
            continue
        if record and not demo:
            from missa.store.diary import Diary

            try:
                diary = diary or Diary(database, loaded.task.name, conversation, first)
                diary.add(reply)
            except (MissaError, OSError) as error:
                note(f"warning: from here on this chat is not recorded: {error}")
                record = False
        show(reply)
        if reply.done and is_typed:
            break
    if is_shown:
        report = conversation.report()
        views.summarise(f"{report.turns} turn{'s' * (report.turns != 1)}", report)


def _typed() -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    session: PromptSession[str] = PromptSession([("bold", "them> ")], output=create_output(always_prefer_tty=True))
    try:
        while (line := session.prompt()).strip() != "/quit":
            yield line
    except EOFError, KeyboardInterrupt:
        return
