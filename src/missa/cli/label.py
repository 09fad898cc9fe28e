from pathlib import Path
from typing import Annotated

import typer

from missa.cli.options import Json, Region, print_json


def label(
    file: Annotated[Path, typer.Argument(help="Transcripts, as .txt (`them: ...` and `us: ...`) or .jsonl.")],
    agent: Annotated[str, typer.Option(help="A shipped agent or a model folder.")] = "antiscam",
    region: Region = "US",
    json: Json = False,
) -> None:
    """Label transcripts, list the details in them and judge the caller."""
    from missa.agent import Agent
    from missa.cli import views
    from missa.corpora import read_transcripts
    from missa.corpora.callers import spoken_turns

    transcripts = read_transcripts(file)
    loaded = Agent.load(agent, region=region)
    for transcript in transcripts:
        turns = [{"speaker": speaker, "text": text} for speaker, text in spoken_turns(transcript)]
        review, name = loaded.review(turns, transcript.headers.get("context")), transcript.headers["id"]
        if json:
            print_json({"id": name, **review.to_dict()})
            continue
        views.show_rows(
            [(one.speaker, f"{one.confidence:.2f}", f"{one.intent}/{one.slot}", one.text) for one in review.sentences]
        )
        views.summarise(name, review)
        print()
