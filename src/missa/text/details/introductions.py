"""How strongly the words around a candidate say that it is the speaker's own name."""

import re

from missa.text.details.cues import only_fillers
from missa.text.details.view import MASK
from missa.text.details.words import RELATIVES, ROLES, STOP, TITLES, UNITS, any_of, word_set

NEVER = -9
CLOSES = re.compile(rf" ?(?:[,.!;:(\n{MASK}\d-]|$)")

_ROLE = any_of(ROLES)
_SENIOR = any_of(ROLES - {"colleague", "courier", "driver", "lawyer"})  # someone who may take over the call
_HESITATION = re.compile(
    r"(?:(?<=\bis),)?(?: (?:uh|um|er|just|simply|actually|really|still|again|sir|ma'am|madam),?){1,2} $"
)
_RANK = re.compile(rf"\b(?<!')(?:(?:(?!am |is |the |my |our )\w+ )?{_ROLE},? )?(?:{any_of(TITLES)}\.? ){{0,2}}$")
# "Mrs Hill, listen" is how he addresses the callee; "Officer Hill" is how he names himself.
_COURTESIES = word_set("mr mrs ms miss mister dr doctor")
_PART = re.compile(
    r"\b(?:(?P<first>(?:first|given|christian) name)|(?P<last>(?:last|family|second) name|surname))"
    r"(?: is|'s|[:?]|, it'?s|\? it'?s)? $"
)
_OPENS = re.compile(
    rf"(?:^|[.!?:\n] ?|[^\w\s,{MASK}'] "
    r"|\b(?:hi|hello|hey|yes|yeah|ok|okay|sure|fine|morning|afternoon|evening|sir|ma'am),? )$"
)
_SOMEONE_ELSE = re.compile(
    rf"\b(?:(?:your|ur|his|her|their) (?:\w+ )?(?:sur)?name(?: is|'s)?|{any_of(RELATIVES - {'friend'})}(?:'s name is)?"
    r"|is (?:this|that|it)|am i (?:speaking|talking) (?:to|with)|(?:may|can|could) i \w+ (?:to|with)|are you) $"
)
_BEFORE = tuple(
    (re.compile(rf"(?:{pattern}) $"), score)
    for pattern, score in (
        (r"\b(?:(?:my|the) (?:\w+ )?name(?:s|,)|name(?: is|'s|:)|i go by|i(?:'m| am) called)|^names", 5),
        (r"\b(?:my (?:\w+ )?name|call me|myself|ask (?:for|4)|known as)", 3),
        (r"\byou(?:'re| are|re)? (?:now )?(?:speaking|talking|chatting|connected|through) (?:to|with)", 3),
        (r"\b(?:this is|i am|i'?m|(?:it is|it'?s|this is) me,?|you(?:'ve| have) (?:got|reached))", 2),
        (r"\b(?:regards|sincerely|signed|yours|cheers|attn|attention)[,:]?", 2),
        (r"\b(?:transfer|connect|pass|put|hand)\w* you (?:\w+ )?(?:to|with)(?: my| our| the| a)?", 2),
        (rf"\b(?:(?:my|our) (?:\w+ )?{_SENIOR}(?: is|,)?|(?:this is|i am|i'?m) (?:your|the|\w+'s) [\w ]{{3,24}},)", 2),
        (rf"^(?:[\w'-]+[,!.]? ){{0,4}}(?:it'?s|it is)|\b{any_of(UNITS - {'it'})},", 2),
        (r"\b(?:it'?s|it is)|[.!] ?-", 1),
    )
)
# Every pattern above ends in one of these, and a set is far cheaper to try.
_LAST_WORDS = (
    STOP | ROLES | UNITS | RELATIVES | word_set("name's reached regards sincerely signed cheers attn attention 4 -")
)
_AFTER = (
    (re.compile(r",? (?:speaking|this side|is (?:my|the) name|has joined)\b"), 3),
    (re.compile(r" (?:here|again)(?:[,.!]|$| from| with| at| i | how| and)"), 2),
    (re.compile(r"[,.]? (?:and )?(?:my )?(?:badge|employee|staff|id|ext|extension)\b"), 2),
    (re.compile(rf",? (?:calling )?(?:from|with|w/|(?:over )?at|of|in) (?!me\b|you|next)|,? (?:\w+ )?{_ROLE}\b"), 1),
)


def last_word(text: str) -> str:
    return text.rstrip(" ,.:").rpartition(" ")[2]


def _cued(before: str) -> int:
    if last_word(before) not in _LAST_WORDS:
        return 0
    if _SOMEONE_ELSE.search(before):
        return NEVER
    return next((score for cue, score in _BEFORE if cue.search(before)), 0)


def name_part(before: str) -> str:
    """The part of his name that he says comes next: "first", "last" or nothing."""
    match = _PART.search(before) if "name" in before and "your" not in before[-24:] else None
    return str(match.lastgroup) if match else ""


def introduction_score(before: str, after: str, asked: bool, full: bool) -> int:
    """From 0, no cue, to 5 and more. `before` and `after` are in lower case; `full` marks a plain full name."""
    before = _HESITATION.sub(" ", before)
    title = last_word(before)
    rank = _RANK.search(before) if title in TITLES or title in ROLES else None
    lead = before[: rank.start()] if rank else before
    scores = {_cued(lead), _cued(before)} if rank else {_cued(before)}
    if NEVER in scores:
        return NEVER
    score, opens = max(scores), bool(_OPENS.search(lead, max(0, len(lead) - 12)))
    new_phrase = opens or lead.endswith(", ")
    if rank and (score or (title not in _COURTESIES and (new_phrase or lead.endswith(f"{MASK} ")))):
        score += 3 if title in TITLES else 1
    asked = asked and not _SOMEONE_ELSE.search(lead.removesuffix(", ") + " ")  # "about your son, Michael"
    if asked and (score or new_phrase or only_fillers(lead) or (full and len(lead) < 40)):
        score = max(score + 2, 4 if CLOSES.match(after) and only_fillers(lead) else 3)
    closing = next((points for cue, points in _AFTER if cue.match(after)), 0)
    if closing == 1 and opens and not score:  # "Megan from Contoso" as a whole sentence
        return 2
    return score + closing if score or new_phrase or closing == 3 else 0
