"""The company or agency that the caller says he speaks for."""

import re
from collections.abc import Collection, Iterator, Sequence

from missa.text.details.cues import only_fillers
from missa.text.details.kinds import Find
from missa.text.details.tokens import Token
from missa.text.details.view import MASK, View
from missa.text.details.words import (
    BRANDS,
    COMPANY_ENDS,
    GIVEN,
    REGIONS,
    RELATIVES,
    ROLES,
    STOP,
    TITLES,
    TOWNS,
    UNITS,
    WORD,
    any_of,
    is_common,
    is_english,
    key,
    word_set,
)

_SELF = r"\b(?:this is|it'?s|it is|i am|i'?m|we are|we'?re|my name is|name'?s)"
_CLEAR_CUES = (
    r"(?:calling|ringing|phoning|speaking|writing|texting|contacting|reaching out)(?: to)?(?: you)?"
    r"(?: back| today)? (?:from|with)",
    r"on behalf of|i (?:work|am working) (?:for|at|with)|represent(?:ing)?",
    r"welcome to|for (?:calling|contacting|choosing)|you(?:'ve| have) reached",
    r"(?:company|firm|agency|business)(?: name)? is(?: called)?",
    r"(?:call|message|notice|alert|here),? (?:is )?from",
    rf"{any_of(ROLES | UNITS - {'it'} | TITLES)},? (?:from|with|at|of)|{any_of(ROLES)} for",
    rf"{_SELF} (?:here |an? \w+ )?(?:from|with)",
)
_CLEAR = re.compile(rf"\b(?:{'|'.join(_CLEAR_CUES)}) (?:the )?$")
_CLEAR_ENDS = tuple(f"{end} " for end in word_set("from with of for at to is the ing ed represent"))
_PLAIN = re.compile(rf"{_SELF}(?: (?:[\w'.-]+ ){{0,2}}[\w'-]+,)? (?:the )?$")
_AFTER_NAME = re.compile(r"\b(?P<name>[\w'-]+)(?:,|,? (?:here |speaking |over )?(?:from|with|w/?|at|of)) (?:the )?$")
_OPENS = re.compile(r"\W{0,3}(?:(?:hi|hello|hey|yes|good \w+|(?:\w+ )?(?:alert|notice|urgent|msg))\W{1,3})?(?:the )?")
_CLAUSE = re.compile(r"(?:[,.!] |\b(?:by|with|from|at) )(?:the )?$")
_ANNOUNCES = re.compile(
    rf"(?: (?!{any_of(STOP)} )\w+){{0,2}}(?: ?:| {any_of(UNITS - {'it'})}\b)| here\b"
    r"|.{0,24}\b(?:how (?:can|may) i|this is|speaking)\b"
)
_LEADS = re.compile("(?:ing|represent|reached|called)$")
_HEADS = {"department", "office", "bureau", "ministry", "bank", "board", "division", "institute", "court"}
_GROUPS = {"department", "dept", "team", "desk", "division"}
_LABELS = word_set("iban bic ifsc upi btc eth usdt usd acct beneficiary")  # headings of payment details
_NEVER = (STOP - {"first", "us"}) | _LABELS | RELATIVES | ROLES | (TITLES - {"sheriff", "attorney", "inspector"})
_ENDS = COMPANY_ENDS | {"department", "office"}
_BRAND_ENDS = COMPANY_ENDS - {"services"} | {"prime"}
_BRAND = re.compile(rf"{any_of(BRANDS)}(?![\w'-])")


def _is_word(token: Token) -> bool:
    return token.word not in _NEVER or (token.text in ("US", "U", "AT") and token.joined)


def _proper(token: Token) -> bool:
    return token.text != token.word and _is_word(token)


def _extent(tokens: Sequence[Token], at: int) -> int:
    """Past the last word that could belong to a name that starts here."""
    fits = _proper if _proper(tokens[at]) else _is_word
    end = at + 1
    while end - at < 8 and tokens[end - 1].joined:
        ahead = end
        if tokens[end].word in ("of", "and", "for") and tokens[end].joined:
            if tokens[end - 1].word not in _HEADS and not (fits is _proper and tokens[end].word != "for"):
                break
            ahead += 1 + (tokens[end + 1].word == "the" and tokens[end + 1].joined)
        if not fits(tokens[ahead]):
            break
        end = ahead + 1
    return end


def _brand(view: View, tokens: Sequence[Token]) -> tuple[int, int] | None:
    first = tokens[0]
    if not (brand := _BRAND.match(view.text[first.start : first.start + 40].lower())):
        return None
    size = sum(token.start < first.start + brand.end() for token in tokens)
    while size < len(tokens) and tokens[size - 1].joined and tokens[size].word in _BRAND_ENDS:
        size += 1
    return size, 3 if BRANDS[brand[0]] or first.text != first.word else 2


def _firm(words: Sequence[str], proper: bool) -> tuple[int, int] | None:
    """A name that says what it is: "Department of Labor", "Northwind Bank"."""
    if words[0] in _HEADS and "of" in words[1:2]:
        return len(words) if proper else min(len(words), 4), 3
    sizes = [n + 1 for n, word in enumerate(words) if word in COMPANY_ENDS and not UNITS.issuperset(words[:n])]
    if not sizes:
        return None
    size = sizes[-1]
    if words[size - 1] in ("police", "sheriff's", "water") and _ENDS.intersection(words[size : size + 1]):
        size += 1
    if proper:
        return size if UNITS.issuperset(words[size:]) else len(words), 3
    return size, 2 if size <= 4 else 0


def _other(words: Sequence[str], following: str, text: str) -> tuple[int, int]:
    """A name with no telling word in it. `following` is the word after `words`."""
    size = len(words)
    while size > 1 and (words[size - 1] in UNITS or words[size - 1] in STOP):
        size -= 1
    following = words[size] if size < len(words) else following
    first, proper = words[0], text[0].isupper()
    place = " ".join(words[:size]) in REGIONS or (first in TOWNS and size == len(words) <= 2)
    if place or (following in _GROUPS and (size == 1 or not proper)):  # "the loyalty team"
        return 0, 0
    if not proper:
        size = size if len(words) <= 3 else 1
        if is_common(first) or first in GIVEN:
            return size, int(size > 1 and first not in UNITS)
        return size, 1 + (following in UNITS) if len(first) > 2 and following != "of" else 0
    if size == 1 and is_common(first):
        return len(words), int(len(words) > 1 and _GROUPS.isdisjoint(words))
    marked = following in UNITS or following in COMPANY_ENDS or re.search("[A-Za-z][A-Z]|&", text)
    if first in GIVEN and not marked:
        return size, 1
    return len(words) if size > 1 else 1, 2 if marked or size > 1 else 1


def _candidate(view: View, tokens: Sequence[Token], at: int) -> tuple[int, int]:
    """The words in a name that starts here, less any "billing department", and its looks, from 0 to 3."""
    if brand := _brand(view, tokens[at : at + 7]):
        return brand
    end = _extent(tokens, at)
    words = [token.word for token in tokens[at:end]]
    if all(word in UNITS or word in STOP or word == "bank" for word in words):
        return 0, 0
    following = tokens[end].word if tokens[end - 1].joined else ""
    text = view.text[tokens[at].start : tokens[end - 1].end]
    return _firm(words, _proper(tokens[at])) or _other(words, following, text)


def _cue_score(before: str, after: str, names: Collection[str], asked: bool, greeting: bool) -> int:
    if before.endswith(_CLEAR_ENDS) and _CLEAR.search(before):
        return 3
    if (person := _AFTER_NAME.search(before)) and (person["name"] in names or person["name"] in GIVEN):
        return 2 if person[0].endswith((", ", ", the ")) else 3
    if asked and only_fillers(before):
        return 3
    if _PLAIN.search(before):
        return 2
    if _OPENS.fullmatch(before) or (greeting and _CLAUSE.search(before)):
        announces = bool(_ANNOUNCES.match(after))
        titled = greeting and bool(re.search(r"\b(?:at|with|from) $", before))
        if greeting and after.startswith(":"):
            return 3
        return 2 if greeting and (announces or after[:1] in ".,") else int(announces or titled)
    return int(before.endswith(f"{MASK}, "))


def _is_distinctive(tokens: Sequence[Token]) -> bool:
    """Whether the words stand out from a heading ("Final Notice") or plain prose ("the parking lot")."""
    if not _proper(tokens[0]):
        return any(token.word in BRANDS or token.word in _ENDS | UNITS for token in tokens)
    return any(len(t.word) > 1 and (t.word in BRANDS or t.word in _ENDS or not is_common(t.word)) for t in tokens)


def _is_remark(tokens: Sequence[Token], after: str) -> bool:
    """Whether words that open a turn are only an order or an aside: "Tap Allow"."""
    plain = all(is_english(token.word) and token.word not in BRANDS for token in tokens)
    return plain and (bool(re.match(r" it\b", after)) or not _ANNOUNCES.match(after))


def _named_by_speaker(before: str, first: Token) -> bool:
    return bool(_CLEAR.search(before) or _AFTER_NAME.search(before)) and (
        _proper(first) or before.endswith((" from ", " with ", " at ", " for ", " calling "))
    )


def find_organisations(
    view: View,
    tokens: Sequence[Token],
    known: Collection[str],
    names: Collection[str],
    *,
    asked: bool,
    greeting: bool,
) -> Iterator[Find]:
    """`known` holds the keys of those he has already claimed, `names` the words of his names.

    In a `greeting`, the first turn, a company's name needs hardly any cue; later it is mostly a way to pay.
    """
    end = 0
    for at, token in enumerate(tokens):
        if at < end or not _is_word(token) or (token.word in names and token.word not in BRANDS):
            continue
        previous = tokens[at - 1]
        alike = previous.joined and _is_word(previous) and _proper(previous) == _proper(token)
        if at and alike and not _LEADS.search(previous.word):  # a name never starts inside a run like it
            continue
        size, looks = _candidate(view, tokens, at)
        if not looks:
            continue
        stop = at + size
        start, finish = token.start, tokens[stop - 1].end
        value, before = view.text[start:finish], view.before(start, 64)
        score = _cue_score(before, view.text[finish : finish + 40].lower(), names, asked, greeting)
        if score > 1 and looks < 3 and not _is_distinctive(tokens[at:stop]) and not _named_by_speaker(before, token):
            score = min(score, 1 + (looks == 2 and stop - at > 1 and tokens[stop - 1].word in _ENDS))
        if (
            looks < 3
            and not WORD.search(before)
            and _is_remark(tokens[at:stop], view.text[finish : finish + 40].lower())
        ):
            score = min(score, 1)
        if score + looks >= 4 or (key(value) in known and (looks > 2 or _proper(token))):
            end, greeting = stop, False
            yield Find("organisation", *view.raw(start, finish), value)
