from dataclasses import asdict
from typing import Annotated

import typer

from missa.cli.options import AgentName, Json, Threads, note, print_json


def evaluate(
    agent: AgentName = "antiscam",
    corpus: Annotated[str | None, typer.Option(help="One of the task's corpora; by default its first.")] = None,
    split: Annotated[str, typer.Option(help="Tune on dev; run test for the record.")] = "test",
    task: Annotated[str | None, typer.Option(help="The task file, if it has moved since training.")] = None,
    seed: Annotated[int, typer.Option(help="Seeds the replies.")] = 0,
    generate: Annotated[bool, typer.Option(help="Write replies, for RIP and RSP. It takes most of the time.")] = True,
    threads: Threads = 0,
    json: Json = False,
) -> None:
    """Measure perplexity, the classifiers and the replies, with 95% intervals."""
    from missa.agent import Agent
    from missa.evaluation import scores

    result = scores.evaluate(
        Agent.load(agent, threads=threads), corpus, split, task=task, seed=seed, generate=generate, say=note
    )
    if json:
        print_json(asdict(result))
        return
    for name, estimate in result.measures.items():
        print(f"{name:24}{estimate.describe('.3f' if name in ('perplexity', 'bits_per_byte') else '.1%')}")
