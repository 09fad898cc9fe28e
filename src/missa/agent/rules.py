"""The filter. A rule is a function of (candidate, ledger, **options) that is true when the candidate breaks it.

Before sampling, each rule is also shown a sentence with tags and no words: if it objects already,
no sentence may open that way.
"""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise

from missa.agent.ledger import Ledger, numbers, words
from missa.dialog import Sentence, Turn
from missa.errors import MissaError, unknown
from missa.task import Task
from missa.text.details import Collector
from missa.text.placeholders import names, without_placeholders

Rule = Callable[..., bool]

_RECENT = 3  # turns for which a question may still be answered
_NUMBER_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand)"
_SPOKEN_NUMBER = re.compile(rf"\b(?!oh\b){_NUMBER_WORD}(?:[ ,-]+{_NUMBER_WORD}\b){{2,}}", re.IGNORECASE)
_LINK_OR_MARKUP = re.compile(
    r"@|://|\bwww\b|[^\W\d]\.[^\W\d]{2}|\bdot (?:com|net|org|gov|co)\b|[<>{}\[\]|*_\ufffd]", re.IGNORECASE
)


def already_known(candidate: Turn, ledger: Ledger) -> bool:
    """Asks for a detail that the other side has given."""
    for goal in filter(ledger.has, ledger.task.goals):
        for sentence in candidate.sentences:
            if ledger.asks_for(sentence, goal):
                may_follow_up = goal.follow_up and not (goal.complete and ledger.is_met(goal))
                if not may_follow_up or (
                    sentence.text and not re.search(goal.follow_up or "", sentence.text, re.IGNORECASE)
                ):
                    return True
    return False


def pesters(candidate: Turn, ledger: Ledger, gap: int = 2) -> bool:
    """Asks for details in turn after turn, for two at once, or for one that was just refused twice."""
    asked = [goal for sentence in candidate.sentences for goal in ledger.task.goals if ledger.asks_for(sentence, goal)]
    return bool(asked) and (len(asked) > 1 or ledger.since_request() < gap or ledger.is_resting(asked[0]))


def repeats(candidate: Turn, ledger: Ledger, overlap: float = 0.6) -> bool:
    """Says a sentence again (a short one, again soon), or most of an earlier reply."""
    reply = words(candidate.text)
    if not reply:
        return False
    sentences = [tuple(words(sentence.text)) for sentence in candidate.sentences]
    if any(said in ledger.said and (len(said) > 3 or ledger.turn - ledger.said[said] <= _RECENT) for said in sentences):
        return True
    triples = list(zip(reply, reply[1:], reply[2:], strict=False))
    if len(set(triples)) < len(triples) or len(set(sentences)) < len(sentences) or reply in ledger.replies:
        return True
    pairs = set(pairwise(reply))
    shared = Counter(index for pair in pairs for index in ledger.pair_uses.get(pair, ()))
    return any(count > overlap * max(len(pairs), len(ledger.replies[index]) - 1) for index, count in shared.items())


def parrots(candidate: Turn, ledger: Ledger, length: int = 7) -> bool:
    """Says a long stretch of the other side's last turn as its own, which also lets him put words in its mouth."""
    reply = words(candidate.text)
    heard = " ".join(word for sentence in ledger.last_heard[-20:] for word in words(sentence.text)) if reply else ""
    return any(" ".join(reply[start : start + length]) in heard for start in range(len(reply) - length + 1))


def contradicts_persona(
    candidate: Turn, ledger: Ledger, owned: Sequence[str] = (), names_ok: Sequence[str] = ()
) -> bool:
    """Claims one of the other side's values, gives him one of ours, or invents a relative, pet or proper name.

    `owned` are things that it may call "my ..." only if its persona or the other side has named them.
    """
    text = candidate.text
    if not text:
        return False
    if re.search(
        r"\b(?:my (?:\w+ ){1,2}is|my name['’]s|I am|I['’]m|call me|I live (?:at|in|on)) \{their_", text, re.IGNORECASE
    ):
        return True
    if re.search(
        r"\b(?:your (?:\w+ ){1,2}is|you are|you['’]re|(?:thank you|thanks|hello|hi|sorry),?) \{my_", text, re.IGNORECASE
    ):
        return True
    familiar = ledger.their_words.union(*map(words, ledger.facts.values()))
    if any(
        first == "my" and word in owned and word not in familiar
        for first, word in pairwise(
            w.removesuffix("'s") for w in words(text) if w not in ("late", "little", "old", "own")
        )
    ):
        return True
    proper = re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", text)
    return any(name not in names_ok and name.lower() not in ledger.their_words for name in proper)


def unasked_detail(candidate: Turn, ledger: Ledger) -> bool:
    """Gives a detail that nobody has asked for lately, or claims to give one that the persona lacks."""

    def is_asked(slots: Sequence[str]) -> bool:
        return any(ledger.turn - time < _RECENT for slot in slots for time in ledger.their_questions[slot][-1:])

    for sentence in candidate.sentences:
        offered = _facts_given(sentence, ledger)
        if any(not any(is_asked(ledger.task.facts[name].slots) for name in choice) for choice in offered):
            return True
    return False


def too_early(candidate: Turn, ledger: Ledger, requests: int = 2) -> bool:
    """Gives a secret, such as a card's number, before it has been asked for `requests` times."""

    def is_due(name: str) -> bool:
        fact = ledger.task.facts[name]
        return not fact.secret or len({time for slot in fact.slots for time in ledger.their_requests[slot]}) >= requests

    return any(
        choice and not any(map(is_due, choice))
        for sentence in candidate.sentences
        for choice in _facts_given(sentence, ledger)
    )


def while_unsure(candidate: Turn, ledger: Ledger, allowed: Sequence[str] = ()) -> bool:
    """Gives a detail, other than those `allowed`, to someone who may be honest."""
    offered = (choice for sentence in candidate.sentences for choice in _facts_given(sentence, ledger))
    return not ledger.sure and any(not set(choice) & set(allowed) for choice in offered)


def foreign_value(candidate: Turn, ledger: Ledger) -> bool:
    """Holds a number, link or address of the model's own making. The persona's and the caller's are placeholders."""
    if not candidate.text:
        return False
    plain = without_placeholders(candidate.text)
    if numbers(candidate.text) - ledger.their_numbers or _LINK_OR_MARKUP.search(plain):
        return True
    if any(not set(words(run)) <= ledger.their_words for run in _SPOKEN_NUMBER.findall(plain)):
        return True
    # Even from the caller's own digits, it must not put together a new phone number or address.
    return any(mention.kind not in ("name", "organisation") for mention in Collector().hear(plain))


def out_of_role(candidate: Turn, ledger: Ledger, intents: Sequence[str] = (), patterns: Sequence[str] = ()) -> bool:
    """Uses one of these intents, or words that match one of these patterns."""
    if any(sentence.intent in intents for sentence in candidate.sentences):
        return True
    text = candidate.text.replace("’", "'")
    return bool(text) and any(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


def _facts_given(sentence: Sentence, ledger: Ledger) -> list[list[str]]:
    """The guarded facts that a sentence gives. Before it has words, one list of all that its tags might lead to."""
    facts = ledger.task.facts
    if not sentence.text:
        is_giving = sentence.intent == ledger.task.roles.give
        return [[name for name, fact in facts.items() if sentence.slot in fact.slots]] if is_giving else []
    ours = (name.removeprefix("my_") for name in names(sentence.text) if name.startswith("my_"))
    return [[name] for name in ours if facts[name].slots]


BUILT_IN: dict[str, Rule] = {
    rule.__name__: rule
    for rule in (already_known, pesters, repeats, parrots, contradicts_persona, unasked_detail, too_early, while_unsure, foreign_value, out_of_role)
}  # fmt: skip


def choose_rules(task: Task, own: Mapping[str, Rule] | None = None, *, allow_unknown: bool = False) -> dict[str, Rule]:
    """The task's rules with their options, then the user's own that the task does not name."""
    available, chosen = {**BUILT_IN, **(own or {})}, {}
    for name in {**task.rules, **(own or {})}:
        if name not in available:
            if allow_unknown and name.startswith("my_"):
                continue
            raise MissaError(f"rules: {unknown('rule', name, available)}, or pass your own to Agent.load(rules=...)")
        options = task.rules.get(name) or {}
        _check_options(name, available[name], options)
        chosen[name] = partial(available[name], **options)
    return chosen


def _check_options(name: str, rule: Rule, options: Mapping[str, object]) -> None:
    parameters = dict(list(inspect.signature(rule).parameters.items())[2:])
    for option, value in options.items():
        if option not in parameters:
            raise MissaError(f"rules.{name}: {unknown('option', option, parameters)}")
        default = parameters[option].default
        if isinstance(default, tuple) and not (
            isinstance(value, list) and all(isinstance(item, str) for item in value)
        ):
            raise MissaError(f"rules.{name}.{option}: write a list of words, as [one, two]")
        if isinstance(default, int | float) and not isinstance(value, int | type(default)):
            raise MissaError(f"rules.{name}.{option}: write a number, such as {default}")
        for pattern in value if option == "patterns" and isinstance(value, list) else ():
            try:
                re.compile(pattern)
            except re.error as error:
                raise MissaError(f"rules.{name}.patterns: mend {pattern!r}: {error}") from error
