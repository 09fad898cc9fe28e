"""Sentence splitting."""

import re
from collections.abc import Sequence
from itertools import pairwise

import sentencex

# The splitter expects edited prose. In chat a line break ends a sentence, "No." is no abbreviation,
# and a sentence may begin in lower case.
_CHAT_BREAK = re.compile(r"\n|\b[Nn]o\.\s+(?=[^\W\d])|(?:[?!]|\b[a-z]{4,}\.|\b[Oo]k\.)\s+(?=[a-z])")
_WORD = re.compile(r"\S+")
_RUN = 40  # words


def split(text: str, keep_whole: Sequence[tuple[int, int]] = ()) -> list[tuple[int, int]]:
    """The (start, end) of each sentence, with no blanks around it and no cut inside `keep_whole`."""
    cuts = {boundary["start_index"] for boundary in sentencex.get_sentence_boundaries("en", text)}
    cuts.update(match.end() for match in _CHAT_BREAK.finditer(text))
    for start, end in pairwise(sorted(cuts | {0, len(text)})):
        # Speech recognition writes a whole monologue with no full stop.
        words = [word.start() for word in _WORD.finditer(text, start, end)]
        cuts.update(words[_RUN : -_RUN // 2 : _RUN])
    for start, end in keep_whole:
        cuts.difference_update(range(start + 1, end))
    spans = []
    for start, end in pairwise(sorted(cuts | {0, len(text)})):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans
