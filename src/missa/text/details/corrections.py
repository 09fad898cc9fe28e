"""Tell a correction from a second value."""

import re
from difflib import SequenceMatcher

from missa.text.details.cues import FILLERS
from missa.text.details.words import WORD, key, word_set

_CLEAR = re.compile(
    r"\b(?:i meant?|correction|wrong|incorrect|mistake|mistyped|misspoke|misread|typo|my bad|oops|whoops"
    r"|(?:scratch|strike|make|ignore|forget|disregard) (?:that|it|the)|no,? wait|wait,? no|should (?:be|have)"
    r"|not (?:right|correct|it)|or rather|mixed|correct (?:one|that|myself|\w+ is|\w+ \w+ is)|old (?:one|number))\b"
)
_HINT = re.compile(
    r"\b(?:(?:sorry|apologies)(?! (?:for|to|about the)\b)|actually|no|nope|(?<!the )wait|hang on|instead|pardon)\b"
)
_ADDS = re.compile(
    r"\b(?:also|another|other|second|alternat\w+|backup|as well|too|supervisor|manager|colleague|fax"
    r"|nothing wrong|no mistake)\b"
)
_DENIED = re.compile(r"\b(?:not|isn't|isnt|instead of|rather than|ignore|forget|disregard|(?:don'?t|not) use) $")
_RESTATES = FILLERS | word_set("actually wait use call dial ring name address email site account case badge")
_ALIKE = 0.7  # a slip of one or two characters; two numbers on one exchange score about the same


def likeness(old: str, new: str) -> float:
    return SequenceMatcher(None, key(old)[:60], key(new)[:60]).ratio()


def denies(before: str) -> bool:
    """Whether the value that comes next is being taken back: "not 4471"."""
    return bool(_DENIED.search(before[-24:]))


def lead_in(before: str, after: str) -> str:
    """The words that lead up to a value, with an "instead" that follows it moved in front."""
    return f"{before}instead " if re.match(r",? instead\b(?! of)", after) else before


def corrects(before: str, old: str = "", new: str = "") -> bool:
    """Whether the lower-case words before a new value say that it replaces the old one."""
    clear, hints = _CLEAR.search(before), list(_HINT.finditer(before))
    if not (clear or hints) or _ADDS.search(before):
        return False
    if clear:
        return True
    # "Sorry" and "no" open many sentences, so the value must follow at once, or nearly repeat the old one.
    rest = WORD.findall(before[hints[-1].end() :])
    if all(word in _RESTATES for word in rest):
        return True
    return len(rest) <= 5 and bool(old) and likeness(old, new) >= _ALIKE
