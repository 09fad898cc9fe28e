"""What the words around a number say that it is."""

import re
from dataclasses import dataclass

from missa.text.details.view import MASK
from missa.text.details.words import WORD, word_set

OTHER = "other"  # a number that is no detail of the caller's

_CUE = re.compile(
    r"""\b(?:
    (?P<other>your\ (?:(?:phone|cell|mobile|home|telephone)(?:\ number)?|number)(?!\ to)|card|visa|mastercard
        |ending|ends|last\ (?:\d|four)(?:\ digits)?|zip(?:\ ?code)?|post\ ?code|pin|otp|passcode|password|cvv
        |(?:verification|security|access|time|digit|error|session|connection)\ code|ssn|social(?:\ security)?
        |ext|extension|ip(?:\ address)?|error|version|model|serial|press|option|balance|amount|total|fee|price
        |cost|worth|born|birth|year|section|form|usd|gbp|ifsc|swift|bic|code)
    |(?P<bank_account>sort(?:ing)?[\ -]?code|sort|routing|aba|bsb|transit|account|acct|acc|a/c|checking
        |(?:wire|transfer|deposit)(?:\ it)?\ (?:in)?to)
    |(?P<reference>badge|case|order|reference|ref|ticket|claim|employee|staff|invoice|confirmation|tracking
        |warrant|file|docket|licen[cs]e|policy|transaction|complaint|parcel|package|shipment|booking|incident
        |report|citation|registration|application|reservation|approval|authori[sz]ation|cancellation|refund
        |customer|member|service|winner|winning|agent|officer|operator
        |collar|shield|permit|voucher|id|identification|batch|consignment|notice|job|receipt)
    |(?P<phone>call(?:ing|back)?|ring|dial|text|txt|reach|(?:tele)?phone|tel|ph|(?:hot|help|land)?line|whatsapp
        |area\ code|contact|mobile|cell|fax|zelle?|toll[\ -]free
        |(?:my|our|his|her|direct|desk|office|new|this)\ (?:number|no)\b)
    )\b""",
    re.X,
)
# These name a number only with "number", "ID" or the like after them: "refund 400" is an amount.
_NEED_NOUN = word_set(
    """refund customer member winner winning cancellation approval job notice report application staff
    service checking collar shield permit voucher"""
)
_NOUN = re.compile(r" ?(?:#|(?:number|num|no|nr|id|code|reference|ref)\b)")
_KIND_OF_ACCOUNT = re.compile(r"\b(?:bank|checking|savings|current|safe|secure|holding|escrow|beneficiary) $")
_LINKS = word_set(
    """number num no nr id code reference ref is it's its it was will would be that's thats that here there
    the a my our your this me us on at to as back again now uh um er okay ok so like sir ma'am madam please
    number's id's yes yeah sure reads just direct directly starts with right"""
)
FILLERS = _LINKS | word_set(
    """and are then next rest of last part digits followed by ends ending in got get did you have write down
    alright ready oh well fine i said told good finally after all sorry of course take note hmm"""
)
_LEADS_TO_VALUE = re.compile(r"(?:\b(?:is|it's|its|that's|thats|as|be|number|down)[,:]?|[:#.?]) ?$")
_NAMED_AFTER = re.compile(r",? (?:is|that's|thats|that is) (?:my|our|the|your) [a-z ]{3,24}")
_SAME_LABEL = {"aba": "routing", "acct": "account", "acc": "account", "a/c": "account", "checking": "account"}


@dataclass(frozen=True)
class Cue:
    kind: str
    label: str
    tight: bool  # nothing but linking words stands between it and the number
    named: bool  # "order number", not just "order"


def only_fillers(text: str) -> bool:
    return all(word in FILLERS for word in WORD.findall(text.lower()))


def _cue(match: re.Match[str], tight: bool) -> Cue:
    word = "sort" if match[0].startswith("sort") else match[0]
    label = "" if match.lastgroup == "phone" or word in ("id", "ref", "reference") else word
    named = word in ("id", "sort") or bool(_NOUN.match(match.string, match.end()))
    named = named or (
        match.lastgroup == "bank_account" and bool(_KIND_OF_ACCOUNT.search(match.string[: match.start()]))
    )
    return Cue(str(match.lastgroup), _SAME_LABEL.get(label, label), tight, named)


def last_cue(context: str) -> tuple[Cue, str] | None:
    """The last cue in a lower-case text, and the words after it."""
    chosen = None
    for match in _CUE.finditer(context):
        if match[0] in _NEED_NOUN and not _NOUN.match(context, match.end()):
            continue
        # In "claim code" and "badge ID" the first word says what it is.
        if not (chosen and match[0] in ("code", "id", "reference", "ref") and match.start() - chosen.end() < 2):
            chosen = match
    if chosen is None:
        return None
    gap = context[chosen.end() :].removeprefix("'s")
    tight = MASK not in gap and all(word in _LINKS for word in WORD.findall(gap))
    return _cue(chosen, tight and not re.search(r"\d", gap)), gap


def cue_for(before: str, after: str) -> Cue | None:
    """The cue that governs a number, from the lower-case text on each side of it."""
    cue, gap = last_cue(before) or (None, "")
    if cue and cue.tight:
        return cue
    if (named := _NAMED_AFTER.match(after)) and (match := _CUE.search(named[0])):
        return _cue(match, tight=True)
    far_reaching = cue and (cue.kind == "phone" or cue.label.startswith(("wire", "deposit")))
    return cue if MASK not in gap and (far_reaching or _LEADS_TO_VALUE.search(gap)) else None
