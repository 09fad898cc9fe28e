"""The systems that the arena compares. A system starts conversations; a conversation has `reply(text)`."""

from collections.abc import Callable
from itertools import cycle
from typing import Any, Protocol

from missa.agent import Agent, Reply
from missa.errors import MissaError, needs_train_extra, unknown


class Talker(Protocol):
    def reply(self, text: str, /) -> Reply | str: ...


System = Callable[[int, str], Talker]  # from a seed and a lure

NAMES = ("agent", "unfiltered", "lenny", "prompted")

_GREETING = ("Hello? Who's calling, please?", "Sorry, you're very faint. Could you say that again?")
_LOOP = (
    "Yes, yes, I see.",
    "Oh, good. Yes, go on.",
    "Somebody rang about this last week. Was that you?",
    "Sorry, what did you say your name was?",
    "It's funny you should call, my eldest was telling me about this very thing. She's the clever one, you know.",
    "I didn't quite catch that. What was it again?",
    "Yes, that does sound like something I ought to do.",
    "And which company did you say you were with?",
    "The trouble is, last time I did something over the phone I got into bother with the family.",
    "Well, tell me a bit more about how it works.",
    "Hold on a moment, there's somebody at the back door.",
    "Right, I'm back. Where had we got to?",
    "Is there a number I could ring you back on?",
    "Yes, all right. What do I do next?",
)


class Lenny:
    """A fixed loop of stalling lines, in the manner of the well-known recorded bot. It hears nothing."""

    def __init__(self, seed: int, context: str) -> None:
        self._greeting, self._loop = iter(_GREETING), cycle(_LOOP)

    def reply(self, text: str) -> str:
        return next(self._greeting, None) or next(self._loop)


def system(name: str, agent: Agent) -> System:
    if name == "agent":
        return agent.start
    if name == "unfiltered":
        # The first sample, as it comes: no rules, no goals, no ranking.
        replying = agent.task.replying.model_copy(update={"candidates": 1})
        task = agent.task.model_copy(update={"replying": replying, "goals": []})
        return Agent(agent.folder, agent.model, task, {}, agent.region).start
    if name == "lenny":
        return Lenny
    if name == "prompted":
        with needs_train_extra("the prompted peer"):
            from missa.experiments.prompted import prompted
        return prompted(agent.folder.manifest.backbone, agent.folder.manifest.revision)
    raise MissaError(unknown("system", name, NAMES))


def text_of(reply: Any) -> str:
    return reply if isinstance(reply, str) else str(reply.text)
