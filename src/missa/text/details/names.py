"""The caller's name. Each candidate scores for its cue and for how much its words look like a name."""

import re
from collections.abc import Collection, Iterator, Sequence

from missa.text.details.corrections import corrects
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
    SURNAMES,
    TITLES,
    TOWNS,
    UNITS,
    any_of,
    is_capitalised,
    is_common,
    looks_inflected,
)

_ENOUGH = 5
_NEVER = STOP | TITLES | ROLES | RELATIVES | UNITS
_ALSO_NAMES = {"will", "may", "april", "june"}
_PARTICLES = {"van", "von", "de", "del", "della", "der", "da", "di", "la", "le", "bin", "al", "el", "st", "mc"}
_UM = r"(?:(?:uh|um|er|just|simply|actually|really|still|me|again|sir|ma'am|madam),? ){0,2}"
_RANK = re.compile(rf"(?:(?:\w+ )?{any_of(ROLES)},? )?(?:{any_of(TITLES)}\.? ){{0,2}}$")
_FIRST = re.compile(r"\b(?:first|given|christian) name(?: is|'s|:|,|\?)? (?:it'?s )?$")
_LAST = re.compile(r"\b(?:(?:last|family|second) name|surname)(?: is|'s|:|,|\?)? (?:it'?s )?$")
_OPENING = r"(?:^|[.!?:\n] ?|\b(?:hi|hello|hey|yes|yeah|ok|okay|sure|fine|morning|afternoon|evening|sir|ma'am),? )"
_SOMEONE_ELSE = re.compile(
    rf"\b(?:(?:your|ur|his|her|their) (?:\w+ )?name(?: is|'s)?|{any_of(RELATIVES - {'friend'})}(?:'s name is)?"
    r"|(?:is (?:this|that|it)|am i (?:speaking|talking) (?:to|with)|(?:may|can|could) i \w+ (?:to|with)"
    r"|are you|is this not)) $"
)
_CUES_BEFORE = tuple(
    (re.compile(rf"(?:{pattern}) {_UM}$"), score)
    for pattern, score in (
        (r"\b(?:my|the) (?:\w+ )?name(?: is|'?s|:|,)|\bname(?: is|'?s|:)|\bi go by|\bi(?:'m| am) called", 5),
        (r"\bmy (?:\w+ )?name|\b(?:call me|myself|ask (?:for|4)|known as)", 3),
        (r"\b(?:you(?:'re| are|re)? (?:now )?(?:speaking|talking|chatting|connected) (?:to|with))", 3),
        (r"\b(?:this is|this's|i am|i'?m|it is me,?|it'?s me,?|you(?:'ve| have) (?:got|reached))", 2),
        (r"\b(?:regards|sincerely|signed|yours|cheers|attn|attention)[,:]?", 2),
        (r"\b(?:transfer\w*|connect\w*|pass\w*|put\w*|hand\w*) you (?:\w+ )?(?:to|with)", 2),
        (rf"\b(?:my|our) (?:\w+ )?{any_of(ROLES)}(?: is|,)?|\b(?:this is|i am|i'?m) your [\w ]{{3,24}},", 2),
        (r"\b(?:it'?s|it is)|[.!] ?-", 1),
    )
)
_CUES_AFTER = (
    (re.compile(r",? (?:speaking|this side|is (?:my|the) name|has joined)\b"), 3),
    (re.compile(r" (?:here|again)(?:[,.!]|$| from| with| at| i | how| and)"), 2),
    (re.compile(rf",? (?:calling )?(?:from|with|at|of|in) (?!me\b|you)|,? (?:\w+ )?{any_of(ROLES)}\b"), 1),
    (re.compile(r"[,.]? (?:and )?(?:my )?(?:badge|employee|id|ext|extension)\b"), 2),
)
_CLOSES = re.compile(r" ?(?:[,.!;:(\n-]|$|\ufffc|\d)")


def _looks(token: Token) -> int:
    """How much one word looks like a name, from 0 to 3; far below for a word that cannot be one."""
    word, capital = token.word, is_capitalised(token.text)
    if (word in _NEVER and word not in _ALSO_NAMES) or word.endswith("'s") or BRANDS.get(word):
        return -9
    if word in GIVEN or word in _ALSO_NAMES:
        return 3 if capital or not is_common(word) else 1
    if word in REGIONS or word in BRANDS:
        return 0
    if not is_common(word):
        return 2 if capital or word in SURNAMES else 1
    return (2 if word in SURNAMES else 0) if capital else (0 if word in SURNAMES else -2)


def _continues(tokens: Sequence[Token], at: int, first: Token) -> bool:
    """Whether the word here is more of the name that `first` opened."""
    token = tokens[at]
    word = token.word
    following = tokens[at + 1] if token.joined else None
    if len(word) == 1:  # an initial
        return word != "i" and token.text.isupper() and (word != "a" or not following or _looks(following) > 1)
    if word in _PARTICLES and following and _looks(following) > 0:
        return True
    if _looks(token) < -2 or (word in _ALSO_NAMES and not is_capitalised(token.text)):
        return False
    if is_capitalised(token.text):
        return True
    if is_capitalised(first.text) and not token.text.isupper():
        return word in SURNAMES and not is_common(word)
    if not is_common(word):
        return True
    # An ordinary word passes as a second word only where the phrase ends after it.
    ends = following is None or following.word in _NEVER
    return tokens[at - 1] is first and (word in SURNAMES or (ends and not looks_inflected(word) and _looks(first) > 0))


def _extent(tokens: Sequence[Token], at: int) -> int:
    end = at + 1
    while end - at < 4 and tokens[end - 1].joined and _continues(tokens, end, tokens[at]):
        if end - at > 1 and tokens[end].word == tokens[at].word:  # said twice
            break
        end += 1
    return end


def _cue_score(before: str, after: str, asked: bool) -> int:
    rank = _RANK.search(before)
    ranked = rank[0] if rank else ""
    lead = before.removesuffix(ranked)
    if _SOMEONE_ELSE.search(lead):
        return -9
    score = max((s for cue, s in _CUES_BEFORE if cue.search(before) or cue.search(lead)), default=0)
    closing = max((s for cue, s in _CUES_AFTER if cue.match(after)), default=0)
    opens = bool(re.search(_OPENING + "$", lead))
    # "Mrs Hill, listen" is how he addresses the callee; "Officer Hill" is how he names himself.
    courtesy = bool(re.search(r"\b(?:mr|mrs|ms|miss|mister)\.? $", ranked))
    if ranked and score:
        score += 3 if ranked.split()[-1].rstrip(".") in TITLES else 1
    elif ranked and not courtesy and (opens or lead.endswith((", ", f"{MASK} "))):
        score = 3 if ranked.split()[-1].rstrip(".") in TITLES else 1
    if asked and (score or opens or lead.endswith(", ") or only_fillers(lead)):
        score = max(score + 2, 3 + (only_fillers(lead) and bool(_CLOSES.match(after))))
    if closing and (score or opens or lead.endswith(", ") or closing == 3):
        score += closing + (closing == 1 and opens and not lead.strip())
    return score


def _label(before: str) -> str:
    return "last" if _LAST.search(before) else "first" if _FIRST.search(before) else ""


def _is_company(tokens: Sequence[Token], at: int, end: int) -> bool:
    words = [token.word for token in tokens[at:end]]
    if " ".join(words) in BRANDS or " ".join(words[:2]) in BRANDS:
        return words[0] not in GIVEN or len(words) > 1
    if any(word in COMPANY_ENDS and word not in SURNAMES for word in words[1:]):
        return True
    return tokens[end - 1].joined and tokens[end].word in UNITS - {"it"} and words[0] not in GIVEN


def _tidy(text: str) -> str:
    """A spelled word comes in capitals."""
    return re.sub(r"\b[A-Z]{3,}\b", lambda m: m[0].title(), text)


def find_names(view: View, tokens: Sequence[Token], asked: bool, known: Collection[str]) -> Iterator[Find]:
    """`known` holds the words of the names that he has already given."""
    end = 0
    for at, token in enumerate(tokens):
        looks = _looks(token)
        if at < end or looks < -2 or (len(token.word) == 1 and not (token.joined and token.text.isupper())):
            continue
        before = view.before(token.start, 56)
        if looks < 0 and "name" not in before[-16:] and not asked and tokens[at - 1].word not in TITLES:
            continue
        stop = _extent(tokens, at)
        after = view.text[tokens[stop - 1].end : tokens[stop - 1].end + 32].lower()
        label = _label(before)
        score = 7 if label and "your" not in before[-20:] else _cue_score(before, after, asked)
        if known and score < 3 and score > -9 and corrects(before) and "name" in before:
            score += 2
        if token.word in known and looks > 0 and (looks > 1 or not is_common(token.word)):
            score = max(score, _ENOUGH)
            while stop > at + 1 and tokens[stop - 1].word not in known and _looks(tokens[stop - 1]) < 0:
                stop -= 1
        if stop > at + 1:
            second = _looks(tokens[stop - 1])
            looks += second > 0 or (second == 0 and looks > 0)
            looks = max(looks, 2) if len(token.word) == 1 else looks
        elif len(token.word) == 1 or (token.word in TOWNS and token.word not in GIVEN):
            continue
        if looks < 0 and score >= 5 and (_CLOSES.match(after) or stop > at + 1) and not looks_inflected(token.word):
            looks = 0
        if score + looks >= _ENOUGH and score > 0 and not _is_company(tokens, at, stop):
            end = stop
            start, finish = token.start, tokens[stop - 1].end
            yield Find("name", *view.raw(start, finish), _tidy(view.text[start:finish]), label)


def complete(old: str, new: Find, asked: bool) -> str | None:
    """One name out of two, where they are parts of the same person's name."""
    old_words, new_words = old.lower().split(), new.value.lower().split()
    if set(new_words) <= set(old_words):
        return old
    if set(old_words) <= set(new_words):
        return new.value
    if len(old_words) > 1 or (len(new_words) > 1 and new.label != "last"):
        return None
    given_comes_last = new_words[0] in GIVEN and old_words[0] not in GIVEN and old_words[0] in SURNAMES
    if new.label == "first" or (asked and not new.label and given_comes_last):
        return f"{new.value} {old}"
    return f"{old} {new.value}" if new.label == "last" or asked else None
