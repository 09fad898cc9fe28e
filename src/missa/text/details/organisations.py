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
    any_of,
    is_capitalised,
    is_common,
    key,
)

_SELF = r"\b(?:this is|it'?s|it is|i am|i'?m|we are|we'?re|my name is|name'?s)"
_CLEAR = re.compile(
    r"(?:\b(?:(?:calling|ringing|phoning|speaking|writing|texting|contacting|reaching out)(?: to)?(?: you)?(?: back| today)?"
    r" (?:from|with)|on behalf of|i (?:work|am working) (?:for|at|with)|represent(?:ing)?|welcome to"
    r"|for (?:calling|contacting|choosing)|you(?:'ve| have) reached|(?:company|firm|agency|business)(?: name)? is(?: called)?"
    rf"|(?:call|message|notice|alert|here) (?:is )?from|{any_of(ROLES | UNITS | TITLES)},? (?:from|with|at|of))"
    rf"|{_SELF} (?:[\w'.-]+,? ){{0,4}}(?:from|with|at)|\b{any_of(ROLES)} for) (?:the )?$"
)
_PLAIN = re.compile(rf"(?:{_SELF}|{_SELF} (?:[\w'.-]+ ){{0,2}}[\w'-]+,) (?:the )?$")
_AFTER_NAME = re.compile(r"(?P<name>[\w'-]+)(?:,| (?:from|with|at|of)) (?:the )?$")
_OPENS = re.compile(r"(?:^\W{0,3}|^(?:hi|hello|hey|yes|good \w+)\W{1,3}|(?:alert|notice|urgent|msg)\W{1,3})(?:the )?$")
_HEADS = {"department", "office", "bureau", "ministry", "bank", "board", "division", "institute", "court"}
_NEVER = (STOP - {"first", "us"}) | RELATIVES | ROLES | (TITLES - {"sheriff", "attorney", "inspector"})
_ENDS = COMPANY_ENDS | {"department", "office"}
_BRAND = re.compile(rf"{any_of(BRANDS)}(?![\w'-])")


def _is_word(token: Token) -> bool:
    return token.word not in _NEVER or (token.text == "US" and token.joined)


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


def _name_end(view: View, tokens: Sequence[Token], at: int) -> tuple[int, int]:
    """Where the name ends, less any trailing "billing department", and how much it looks like a company's."""
    first = tokens[at]
    end = _extent(tokens, at)
    words = [token.word for token in tokens[at:end]]
    closing = [n for n, word in enumerate(words) if n and word in _ENDS]
    brand = _BRAND.match(view.text[first.start : first.start + 40].lower())
    if brand:
        size = sum(token.start < first.start + brand.end() for token in tokens[at : at + 6])
        while size < len(words) and words[size] in COMPANY_ENDS - {"services"} | {"prime"}:
            size += 1
        return at + size, 3 if BRANDS[brand[0]] or is_capitalised(first.text) or first.text.isupper() else 2
    if words[0] in _HEADS and words[1:2] == ["of"]:
        return (end if _proper(first) else at + min(len(words), 4)), 3
    if all(word in UNITS or word in STOP or word in ("services", "bank") for word in words):
        return at, 0
    firm = [n for n in closing if words[n] in COMPANY_ENDS and not all(w in UNITS for w in words[:n])]
    if firm:
        size = firm[-1] + 1
        size += words[size - 1] in ("police", "sheriff's", "water") and words[size : size + 1] in (["department"], ["office"])
        if _proper(first) and not set(words[size:]) <= UNITS:
            size = len(words)
        return at + size, 3 if _proper(first) else 2 if size <= 4 else 0
    size = len(words)
    while size > 1 and (words[size - 1] in UNITS or words[size - 1] in STOP):
        size -= 1
    if " ".join(words[:size]) in REGIONS or (size <= 2 and words[0] in TOWNS and size == len(words)):
        return at, 0
    if not _proper(first):
        size = min(size, 3 if len(words) <= 3 else 1)
        return at + size, 0 if is_common(words[0]) or words[0] in GIVEN else 1
    if size == 1 and is_common(words[0]):
        return (end, 1) if len(words) > 1 and not {"department", "team", "desk", "division"} & set(words) else (at, 0)
    coined = re.search("[a-z][A-Z]", first.text) or (size < len(words) and words[0] not in GIVEN)
    return at + size, 2 if coined else 1


def _cue_score(before: str, names: Collection[str], asked: bool) -> int:
    if _CLEAR.search(before):
        return 3
    if (person := _AFTER_NAME.search(before)) and (person["name"] in names or person["name"] in GIVEN):
        return 2 if person[0].endswith((", ", ", the ")) else 3
    if asked and only_fillers(before):
        return 3
    if _PLAIN.search(before):
        return 2
    return 1 if _OPENS.search(before) or before.endswith(f"{MASK}, ") else 0


def find_organisations(
    view: View, tokens: Sequence[Token], asked: bool, known: Collection[str], names: Collection[str]
) -> Iterator[Find]:
    """`known` holds the keys of those he has already claimed, `names` the words of his names."""
    end = 0
    for at, token in enumerate(tokens):
        if at < end or not (_is_word(token) or view.text.startswith("AT&T", token.start)):
            continue
        # A name never starts in the middle of a run of words like it.
        if at and tokens[at - 1].joined and _proper(token) == _proper(tokens[at - 1]) and _is_word(tokens[at - 1]):
            if not re.search("(?:ing|represent|reached|called)$", tokens[at - 1].word):
                continue
        stop, looks = _name_end(view, tokens, at)
        if not looks:
            continue
        start, finish = token.start, tokens[stop - 1].end
        value, before = view.text[start:finish], view.before(start, 64)
        score = _cue_score(before, names, asked)
        if score == 1 and looks == 2 and re.match(r" ?:|.{0,24}\bhow (?:can|may) i", view.text[finish : finish + 40].lower()):
            score = 2
        if score + looks >= 4 or key(value) in known:
            end = stop
            yield Find("organisation", *view.raw(start, finish), value)
