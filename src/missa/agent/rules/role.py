"""Rules for staying one believable person."""

import re
from collections.abc import Sequence

from missa.agent.ledger import Ledger, matches, words
from missa.dialog import Turn

_CLAIMS_THEIRS = r"\b(?:my (?:\w+ ){1,2}is|my name's|I am|I'm|call me|I live (?:at|in|on)) \{their_"
_GIVES_OURS = r"\b(?:your (?:\w+ ){1,2}is|you are|you're|(?:thank you|thanks|hello|hi|sorry),?) \{my_"
_OWNS = re.compile(r"\bmy (?:(?:late|little|old|own|other|eldest|youngest) )?([a-z]+)")
_PROPER_NAME = re.compile(r"(?:(?<=[a-z,}] )|(?<=[MD][rs]\. )|(?<=Mrs\. ))[A-Z][a-z][A-Za-z]*")
_NAMES_ITSELF = re.compile(r"(?i:\b(?:my name is|my name['’]s|I am|I['’]m|call me)) [A-Z][a-z]")


def contradicts_persona(
    candidate: Turn, ledger: Ledger, owned: Sequence[str] = (), names_ok: Sequence[str] = ()
) -> bool:
    """Claims one of the other side's values, gives him one of ours, or invents a relative, pet or proper name.

    `owned` are things that it may call "my ..." only if its persona or the other side has named them.
    """
    text = candidate.text
    if not text:
        return False
    if matches(_CLAIMS_THEIRS, text) or matches(_GIVES_OURS, text) or _NAMES_ITSELF.search(text):
        return True
    claimed = [word for word in _OWNS.findall(text.lower()) if word in owned]
    claimed += [name.lower() for name in _PROPER_NAME.findall(text) if name not in names_ok]
    ours = words(" ".join(ledger.facts.values()))
    return any(word not in ours and ledger.their_words.isdisjoint((word, f"{word}'s")) for word in claimed)


def out_of_role(candidate: Turn, ledger: Ledger, intents: Sequence[str] = (), patterns: Sequence[str] = ()) -> bool:
    """Uses one of these intents, or words that match one of these patterns."""
    if any(sentence.intent in intents for sentence in candidate.sentences):
        return True
    return bool(candidate.text) and any(matches(pattern, candidate.text) for pattern in patterns)
