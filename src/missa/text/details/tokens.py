"""Words with their places, for the finders that read a word at a time."""

from dataclasses import dataclass
from itertools import pairwise

from missa.text.details.words import TITLES, WORD

_ABBREVIATIONS = TITLES | {"st", "co"}


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    word: str  # in lower case
    start: int
    end: int
    joined: bool  # the next word follows with no break in the phrase


def tokenise(text: str) -> list[Token]:
    tokens = []
    words = (word for word in WORD.finditer(text) if not text[word.end() : word.end() + 1].isdigit())
    for match, following in pairwise((*words, None)):
        if match:
            word, gap = match[0].lower(), text[match.end() : following.start()] if following else ""
            short = (len(word) == 1 and word != "i") or (len(word) <= 4 and word in _ABBREVIATIONS)
            joined = gap in (" ", " & ", "&") or (short and gap in (". ", "."))
            tokens.append(Token(match[0], word, match.start(), match.end(), joined))
    return tokens
