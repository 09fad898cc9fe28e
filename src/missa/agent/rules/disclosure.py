"""Rules about what may be given away, and when."""

import re
from collections.abc import Callable, Sequence

from missa.agent.ledger import RECENT, Ledger, numbers, words
from missa.dialog import Turn
from missa.text.details import Collector
from missa.text.details.words import NUMBER_WORDS, any_of
from missa.text.placeholders import names, without_placeholders

_NUMBER = rf"(?:\d+|{any_of([*NUMBER_WORDS, 'oh', 'hundred', 'thousand'])})"
_DICTATED = re.compile(rf"\b(?!oh\b){_NUMBER}(?:(?:,? |-){_NUMBER}\b){{2,}}|\d+(?:,? \d+)+", re.IGNORECASE)
_LINK_OR_MARKUP = re.compile(
    r"@|://|\bwww\b|[^\W\d]\.[^\W\d]{2}|\bdot (?:com|net|org|gov|co)\b|[<>{}\[\]|*_\ufffd]", re.IGNORECASE
)


def unasked_detail(candidate: Turn, ledger: Ledger) -> bool:
    """Gives a detail that nobody has asked for lately, or sets out to give one that the persona lacks."""

    def is_asked(name: str) -> bool:
        return not ledger.task.facts[name].slots or ledger.turn - ledger.asked_at.get(name, -RECENT) < RECENT

    return _gives_other_than(is_asked, candidate, ledger)


def too_early(candidate: Turn, ledger: Ledger, requests: int = 2) -> bool:
    """Gives a secret before it has been asked for `requests` times. Once a card's number is out, so is its date."""
    facts = ledger.task.facts

    def is_due(name: str) -> bool:
        if not facts[name].secret or len(ledger.demanded[name]) >= requests:
            return True
        told = (fact for other, fact in facts.items() if fact.secret and f"my_{other}" in ledger.given)
        return any(set(facts[name].slots) & set(fact.slots) for fact in told)

    return _gives_other_than(is_due, candidate, ledger)


def while_unsure(candidate: Turn, ledger: Ledger, allowed: Sequence[str] = ()) -> bool:
    """Gives a detail, other than those `allowed`, to someone who may be honest."""
    return not ledger.sure and _gives_other_than(lambda name: name in allowed, candidate, ledger)


def foreign_value(candidate: Turn, ledger: Ledger) -> bool:
    """Holds a number, link or address of the model's own making. The persona's and the caller's are placeholders."""
    if not candidate.text:
        return False
    plain = without_placeholders(candidate.text)
    if numbers(candidate.text) - ledger.their_numbers or _LINK_OR_MARKUP.search(plain):
        return True
    for run in _DICTATED.findall(plain):
        if not any(f" {' '.join(words(run))} " in f" {turn} " for turn in ledger.heard):
            return True
    # Even from the caller's own digits, it must not put together a new phone number or address.
    return any(mention.kind not in ("name", "organisation") for mention in Collector().hear(plain))


def _gives_other_than(is_fine: Callable[[str], bool], candidate: Turn, ledger: Ledger) -> bool:
    """Tags alone are fine if any fact that they fit is."""
    facts = ledger.task.facts
    if not candidate.text:
        giving = (one.slot for one in candidate.sentences if one.intent == ledger.task.roles.give)
        return any(not any(is_fine(name) for name, fact in facts.items() if slot in fact.slots) for slot in giving)
    given = (name.removeprefix("my_") for name in names(candidate.text) if name.startswith("my_"))
    return not all(map(is_fine, given))
