"""The caller's name. Each candidate scores for its cue and for how much its words look like a name."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from missa.text.details import words as lists
from missa.text.details.answers import answers_name, is_name_word
from missa.text.details.corrections import corrects
from missa.text.details.cues import only_fillers
from missa.text.details.introductions import CLOSES, NEVER, introduction_score, last_word, name_part
from missa.text.details.kinds import Find
from missa.text.details.tokens import Token
from missa.text.details.view import View
from missa.text.details.words import BRANDS, GIVEN, STOP, SURNAMES, TITLES, UNITS, is_capitalised, is_common

_ENOUGH = 5
_NOT_NAMES = STOP | TITLES | UNITS | lists.ROLES | lists.RELATIVES
_ALSO_NAMES = {"will", "may", "april", "june", "hope"}
_MIDDLES = GIVEN - SURNAMES | lists.PARTICLES
_PREFIXED = re.compile(r"[a-z]{1,3}['-][A-Z]")  # "al-Rashid", "d'Souza"
_COINED = re.compile(r"^(?!Ma?c|D[aeiu]|L[ae])[A-Z][a-z]+[A-Z]")  # "KeyBank", but not "McAdam"
_MEANT = re.compile(r"\b(?:i meant?|make that|rather|correction),? $")


@lru_cache(maxsize=4096)
def _looks(text: str) -> int:
    """How much one word looks like a name, from -2 to 3; NEVER for a word that cannot be one."""
    word, capital = text.lower(), is_capitalised(text)
    if (word in GIVEN and word not in _NOT_NAMES and not BRANDS.get(word)) or word in _ALSO_NAMES:
        return 3 if capital or not is_common(word) else 1
    if word in _NOT_NAMES or word.endswith("'s") or BRANDS.get(word) or _COINED.search(text):
        return NEVER
    if word in lists.REGIONS or word in BRANDS:
        return 0
    if not is_common(word):
        return 2 if capital or word in SURNAMES else 1
    return -2 + 2 * capital + 2 * (word in SURNAMES)


def _continues(tokens: Sequence[Token], at: int, first: Token) -> bool:
    """Whether the word here is more of the name that `first` opened."""
    token = tokens[at]
    word = token.word
    following = tokens[at + 1] if token.joined else None
    if len(word) == 1:  # an initial
        return word != "i" and token.text.isupper() and (word != "a" or not following or _looks(following.text) > 1)
    if word in lists.PARTICLES and following and _looks(following.text) > 0:
        return True
    if _looks(token.text) == NEVER or (word in _ALSO_NAMES and not is_capitalised(token.text)):
        return False
    if is_capitalised(token.text) or _PREFIXED.match(token.text):
        return True
    if is_capitalised(first.text) and not token.text.isupper():
        return word in SURNAMES and not is_common(word)
    if not is_common(word):  # in lower case, only a known name may follow what is already a full one
        previous = tokens[at - 1]
        return previous is first or previous.word in _MIDDLES or len(previous.word) == 1 or word in SURNAMES
    # An ordinary word passes as a second word only where the phrase ends after it.
    ends = following is None or following.word in _NOT_NAMES
    plausible = ends and _looks(first.text) > 0 and not re.search("(?:ing|ed)$", word)
    return tokens[at - 1] is first and (word in SURNAMES or plausible)


def _extent(tokens: Sequence[Token], at: int) -> int:
    end = at + 1
    while end - at < 5 and tokens[end - 1].joined and _continues(tokens, end, tokens[at]):
        if end - at > 1 and any(t.word.startswith(tokens[end].word) for t in tokens[at:end]):  # said again
            break
        end += 1
    return end


def _is_company(tokens: Sequence[Token], at: int, end: int) -> bool:
    words = [token.word for token in tokens[at:end]]
    if " ".join(words) in BRANDS or " ".join(words[:2]) in BRANDS:
        return words[0] not in GIVEN or len(words) > 1
    if any(word in lists.COMPANY_ENDS and word not in SURNAMES for word in words[1:]):
        return True
    return tokens[end - 1].joined and tokens[end].word in UNITS - {"it"} and words[0] not in GIVEN


def _tidy(text: str) -> str:
    """A spelled word comes in capitals."""
    return re.sub(r"\b[A-Z]{3,}\b", lambda m: m[0].title(), text)


def _whole_looks(name: Sequence[Token], before: str, after: str, cue: int) -> int:
    """How much all the words together look like a name."""
    first, looks = name[0], _looks(name[0].text)
    closes = bool(CLOSES.match(after))
    if len(name) > 1:
        last = _looks(name[-1].text)
        looks += last > 0 or (last == 0 and looks > 0)
        if first.word in GIVEN and looks == 2:
            return 3
        if len(first.word) == 1:
            return max(looks, 2)
    elif len(first.word) == 1 or (first.word in lists.TOWNS and first.word not in GIVEN):
        return NEVER
    introduced = before.endswith("this is ") or after.startswith((" from", " here,", " here.", " speaking"))
    if looks == 1 and first.word in GIVEN and introduced and _ends_phrase(after) and is_name_word(name[-1].word):
        return 3  # "this is mark from billing", but not "i am frank with you"
    if looks < 0 and cue >= _ENOUGH and (closes or len(name) > 1) and not lists.looks_inflected(first.word):
        return 0  # after "my name is", an ordinary word will do
    return looks


def _ends_phrase(after: str) -> bool:
    return bool(CLOSES.match(after)) or after[1:].partition(" ")[0].rstrip(",.") in STOP


def _cue(name: Sequence[Token], before: str, after: str, asked: bool, known: Collection[str]) -> int:
    first, looks = name[0], _looks(name[0].text)
    if name_part(before):
        return _ENOUGH + 2
    if first.word in known and (looks > 1 or (looks > 0 and not is_common(first.word))):
        return _ENOUGH
    answers = asked and answers_name([token.word for token in name], before, after)
    score = introduction_score(before, after, answers, full=len(name) > 1 and looks == 3)
    if known and corrects(before):
        return score + (3 if "name" in before or _MEANT.search(before) else 1)
    # After a title or a first name, the rest of his name may well be an ordinary word.
    begun = len(known) == 1 or last_word(before) in TITLES
    return score + (answers and begun and score == 4 and only_fillers(after))


def find_names(view: View, tokens: Sequence[Token], asked: bool, known: Collection[str]) -> Iterator[Find]:
    """`known` holds the words of the names that he has already given."""
    known, end = set(known), 0
    for at, token in enumerate(tokens):
        looks = _looks(token.text)
        if at < end or looks == NEVER or (len(token.word) == 1 and not token.text.isupper()):
            continue
        # A name starts a phrase or follows a small word; this spares most words the scoring.
        previous = tokens[at - 1]
        if at and previous.joined and _looks(previous.text) > 0 and previous.word not in _ALSO_NAMES:
            continue
        before = view.before(token.start, 56)
        if looks < 0 and "name" not in before[-16:] and not asked and previous.word not in TITLES:
            continue
        stop = _extent(tokens, at)
        name = tokens[at:stop]
        after = view.text[name[-1].end : name[-1].end + 32].lower()
        cue = _cue(name, before, after, asked, known)
        if cue > 0 and cue + _whole_looks(name, before, after, cue) >= _ENOUGH and not _is_company(tokens, at, stop):
            end, asked = stop, False  # the question is answered
            known.update(token.word for token in name)
            span = token.start, name[-1].end
            yield Find("name", *view.raw(*span), _tidy(view.text[slice(*span)]), name_part(before))


def complete(old: str, new: Find, asked: bool) -> str | None:
    """One name out of two, where they are parts of the same person's name."""
    old_words, new_words = old.lower().split(), new.value.lower().split()
    if set(new_words) <= set(old_words):
        return old
    if set(old_words) <= set(new_words):
        return new.value
    if len(old_words) > 1 or (len(new_words) > 1 and new.label != "last"):
        return None
    given_comes_last = new_words[0] in GIVEN and old_words[0] not in GIVEN
    if new.label == "first" or (asked and not new.label and given_comes_last):
        return f"{new.value} {old}"
    return f"{old} {new.value}" if new.label == "last" or asked else None
