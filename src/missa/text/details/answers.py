"""Whether words can be the answer to a question. Callers often ignore it, so a hint alone proves nothing."""

import re
from collections.abc import Sequence

from missa.text.details.cues import only_fillers
from missa.text.details.view import MASK
from missa.text.details.words import (
    GIVEN,
    PARTICLES,
    STOP,
    SURNAMES,
    WORD,
    WORD_SURNAMES,
    is_common,
    is_english,
    word_set,
)

_EXCLAMATIONS = word_set("christ god lord okey")
_NAME_ENDS = re.compile(
    r"$|[,.!?;\n]| -| \([a-z ]+\)| (?:and|but|why|ok|okay|from|with|at|here|speaking|sir|ma'?am|madam|of the)\b"
)
_OFFERS = re.compile(r"\b(?:can|may|use|try|quote)\b")  # "you can use ..."
_OBJECTS = word_set("a an the that this it me us my your him her them up down off on out")
_NOISE = re.compile(r"^[b-df-hj-np-tv-xz]{3,}$|(.)\1\1|qwer|asdf|sdfg|dfgh|fghj|hjkl|zxcv|xcvb")  # from a keyboard
# A round sum, a price, a year, a count or a coin's network: "2500", "499", "10k", "2024", "123", "TRC20".
_EVERYDAY = re.compile(
    r"[1-9]\d?[05]0|[1-9]\d{0,2}0{3,6}|[1-9]99|\d+k|(?:20[0-3]\d\b[ ,]*)+|1\W*2\W*3|(?:trc|erc|bep)\W?20", re.I
)
_LONG = 8  # characters; hardly any number this long is said in passing


def opens_answer(before: str) -> bool:
    """Whether nothing but filler stands between the start of the clause and the value."""
    return only_fillers(_OFFERS.sub("", re.split(rf"[,.:;!?\n{MASK}]", before)[-1]))


def is_name_word(word: str) -> bool:
    """Whether a lower-case word is a listed name, or else neither an English word nor noise."""
    if word in GIVEN or word in SURNAMES or word in WORD_SURNAMES or word in PARTICLES or len(word) == 1:
        return True
    if "-" in word:
        return all(map(is_name_word, word.split("-")))
    return not is_english(word) and not _NOISE.search(word)


def answers_name(words: Sequence[str], before: str, after: str) -> bool:
    """Whether these lower-case words can be a name that is given with no introduction."""
    first, ends = words[0], bool(_NAME_ENDS.match(after))
    if MASK in before and first not in GIVEN:  # he has answered with some other detail
        return False
    # Almost any word can stand beside Kevin or Patel, but "Grant access" is an order.
    anchored = (first in GIVEN and not is_common(first)) or (words[-1] in SURNAMES and not is_english(words[-1]))
    if _EXCLAMATIONS.intersection(words) or not (anchored or all(map(is_name_word, words))):
        return False
    if ends or (len(words) > 1 and first in GIVEN):
        return True
    return first in GIVEN and not is_english(first) and after[1:].partition(" ")[0].rstrip(",.!") not in _OBJECTS


def answers_number(text: str, before: str, after: str) -> bool:
    """Whether a run of digits and letters can be a phone, account or reference that is given with no cue."""
    if _EVERYDAY.fullmatch(text) or any(len(w) > 4 and not is_name_word(w) for w in WORD.findall(text.lower())):
        return False
    if len(text) >= _LONG or re.search("[A-Za-z-]", text):
        return True
    following = WORD.match(after, 1) if after.startswith(" ") else None
    counts = following and (following[0] not in STOP or following[0] in ("is", "more", "of"))
    return opens_answer(before) and not counts
