"""Postal addresses: a street line, then as much of the unit, town, state and postcode as follows it."""

import re
from collections.abc import Iterator

from missa.text.details.answers import opens_answer
from missa.text.details.continental import continental_addresses
from missa.text.details.kinds import Find
from missa.text.details.view import View
from missa.text.details.words import REGIONS, STOP, TOWNS, UNITS, WORD, any_of, is_common, is_english, word_set

STREET_SHORT_FORMS = {
    "st": "street", "ave": "avenue", "av": "avenue", "rd": "road", "blvd": "boulevard", "ln": "lane",
    "dr": "drive", "ct": "court", "pl": "place", "pkwy": "parkway", "hwy": "highway", "sq": "square",
    "ter": "terrace", "tce": "terrace", "cres": "crescent", "cir": "circle", "trl": "trail", "pde": "parade",
    "pk": "park", "ctr": "center",
}  # fmt: skip
_STREETS = word_set(
    """street st avenue ave road rd boulevard blvd lane ln parkway pkwy highway hwy terrace tce crescent cres
    plaza turnpike expressway freeway esplanade quay wharf mews broadway route"""
)
# These are ordinary words too: "2 hard drive", "1 more way".
_MAYBE_STREETS = (frozenset(STREET_SHORT_FORMS) - _STREETS) | word_set(
    """drive court place way close circle square trail row park gardens grove hill loop pike parade circuit walk
    crossing center centre house tower building yard green gate rise view vale point path alley approach run
    ridge heights commons estate landing bend cove pass market wynd broadwalk"""
)
_NOT_NAMES = (STOP - {"first", "second", "well"}) | word_set(
    "minute minutes hour hours day days week weeks mile miles blocks year years dollar dollars hard percent account"
)
_STATES = word_set(
    """al ak az ar ca co ct de dc fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh nj nm ny nc nd
    oh ok or pa ri sc sd tn tx ut vt va wa wv wi wy nsw vic qld sa tas nt act on bc"""
)
_TOWN_ENDS = _MAYBE_STREETS | word_set("city beach springs falls rock valley worth lake town bay")
_UNIT = (
    r"(?:(?:suite|ste|unit|apt|apartment|flat|plot|floor|level|room|rm|building|bldg|block|office|box|pmb)\.? "
    r"(?:number |no\.? )?#?(?:[a-z]?-?\d{1,5}[a-z]?|[b-hj-z]|(?-i:A))\b|#\ ?\d{1,5}[a-z]?\b"
    r"|(?:\d{1,2}(?:st|nd|rd|th)|ground|first|second|third|[a-z]{3,8}th) floor\b)"
)
_NUMBER = r"(?<![\w$£€.:/-])\d{1,6}[a-z]?(?:[-/]\d{1,4}[a-z]?)?"
_NAME = r"(?:[^\W\d_][\w'-]{0,24}|\d{1,3}(?:st|nd|rd|th))"
_HOUSE = re.compile(rf"{_NUMBER},? (?={_NAME})", re.I)
_NAMED_STREET = re.compile(rf"(?<![\w'-])(?<!\d )(?=(?:[A-Z][a-z']{{1,20}},? ){{1,4}}(?i:{any_of(_STREETS)})\b)")
_STREET_WORD = re.compile(rf"({_NAME})(?:(?<=\b[nsew])\.|(?<=\bst)\.)? ?", re.I)
_BOX = re.compile(r"\b(?:g?p\.? ?o\.? ?box|post office box|post box|locked bag) (?:number )?#?\d{1,6}\b", re.I)
_UNIT_BEFORE = re.compile(rf"\b(?:{_UNIT},? ){{1,2}}$|\b(?:unit|flat|plot|block|suite|box|level|office) $", re.I)
_EXTRA = re.compile(
    rf"\.?,? {_UNIT}|, number \d{{1,3}}(?=,)|\.? (?:[ns][ew]|(?:north|south)(?:east|west))\b"
    r"|(?:(?<=way)|(?<=route)) \d{1,3}\b",
    re.I,
)
_POSTCODE = re.compile(
    r",? (?:(?:zip(?: code)?|post ?code)(?: is)? )?"
    r"(?P<code>[a-z]{1,2} ?\d[a-z\d]? ?\d ?[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{5}(?:-\d{4})?|(?P<short>\d{4}))"
    r"\b(?![ -]?\d)",
    re.I,
)
_REGION = re.compile(rf",? (?:in )?(?:{any_of(REGIONS)}|(?P<short>{any_of(_STATES)}|d\.c))\b(?!')", re.I)
_TO_TOWN = re.compile(r"(?:\.?,|(?<=\b[A-Z][a-z])\.|(?<=Ave)\.|(?<=Blvd)\.)?[ \n](?:in )?")
_CUE = re.compile(r"address|office|located|based|headquarter|\b(?:at|to|on|it'?s) $")
_NOT_HIS = re.compile(
    r"\b(?:(?:your|ur) (?:\w+ )?(?:address|home|house)|you (?:still )?(?:live|living|reside)|are you(?: still)?)"
    r"\b[^.?!]{0,20}$"
)


def _street_end(text: str, at: int, cued: bool) -> tuple[int, bool]:
    """Where the street's name ends, and whether the words so far prove it an address. 0: no street."""
    words: list[re.Match[str]] = []
    while len(words) < 5 and (word := _STREET_WORD.match(text, at)) and word[1].lower() not in _NOT_NAMES:
        words.append(word)
        at = word.end()
    lower = [word[1].lower() for word in words]
    types = [n for n, word in enumerate(lower) if word in _STREETS and (n or word in ("broadway", "route", "highway"))]
    if types:
        return words[types[0]].end(1), True
    types = [n for n, word in enumerate(lower) if n and word in _MAYBE_STREETS]
    if not types:
        return (words[min(1, len(words) - 1)].end(1) if words else 0), False
    last = types[0]
    while last + 1 in types:  # "Green Park Drive"
        last += 1
    proper = words[0][1][0].isupper() and words[last][1].istitle()
    return words[last].end(1), proper or cued or not is_common(lower[0])


def _region_end(text: str, at: int) -> tuple[int, int]:
    """Past any state, postcode and country here, and how many of them there are."""
    parts = 0
    for _ in range(2):
        if region := _REGION.match(text, at):
            short = region["short"] or ""
            wordlike = short.lower() in STOP and (not short.isupper() or text[at] != "," or short == "OK")
            if not wordlike or _POSTCODE.match(text, region.end()):
                at, parts = region.end(), parts + 1
        code = _POSTCODE.match(text, at)
        if code and (parts or not code["short"] or text[at - 1].isalpha()):
            at, parts = code.end(), parts + 1
    return at, parts


def _town_end(text: str, at: int, cased: bool) -> int:
    """Past a town here; unmoved if the next words are only the rest of the sentence."""
    if not (gap := _TO_TOWN.match(text, at)):
        return at
    words: list[re.Match[str]] = []
    position = gap.end()
    while len(words) < 3 and (word := WORD.match(text, position)) and word[0].lower() not in STOP | UNITS:
        if _POSTCODE.match(text, position - 1) or (cased and word[0].islower() and word[0] not in TOWNS):
            break
        words.append(word)
        if _region_end(text, word.end())[1] and word[0].lower() not in ("new", "west", "north", "south"):
            return word.end()
        position = word.end() + 1 + (word[0].lower() == "st" and text.startswith(".", word.end()))
        if text[position - 1 : position] != " ":
            break
    lower = [word[0].lower() for word in words]
    if words and not cased:
        if is_common(lower[0]) and lower[0] not in TOWNS and (len(words) < 2 or is_common(lower[1])):
            return at
        while len(words) > 1 and is_common(lower[len(words) - 1]) and lower[len(words) - 1] not in _TOWN_ENDS:
            words.pop()
    return words[-1].end() if words else at


def _tail_end(text: str, at: int, cased: bool) -> tuple[int, int]:
    for _ in range(3):
        at = extra.end() if (extra := _EXTRA.match(text, at)) else at
    for _ in range(2):  # a suburb, then its city
        end, parts = _region_end(text, at)
        # "Washington" and "New York" are towns when a state follows.
        town = _town_end(text, at, cased)
        if parts and _region_end(text, town)[0] <= end:
            return end, parts
        at = town
        if not text.startswith(",", at):
            break
    return _region_end(text, at)


def find_addresses(view: View, asked: bool) -> Iterator[Find]:
    """Where two finds overlap, the earlier is the better."""
    text, done = view.text, 0
    for match in continental_addresses(text):
        if not _NOT_HIS.search(view.before(match.start(), 48)):
            yield Find("address", *view.raw(*match.span()), match[0])
    starts = (match for opening in (_BOX, _HOUSE, _NAMED_STREET) for match in opening.finditer(text))
    for match in sorted(starts, key=re.Match.start):
        start, before = match.start(), view.before(match.start(), 48)
        if start < done:
            continue
        answers = asked and opens_answer(before)
        if match.re is _BOX:
            end, sure = match.end(), True
        else:
            end, sure = _street_end(text, match.end(), answers or bool(_CUE.search(before)))
        if not end:
            continue
        street = text[start:end]
        end, parts = _tail_end(text, end, cased=not street.islower())
        if match.re is _NAMED_STREET:  # with no house number it is often only a landmark
            sure = sure and (parts > 0 or (answers and end > start + len(street)))
        elif not sure:
            proper = street.istitle() and street.count(" ") > 1
            named = proper and not all(map(is_english, WORD.findall(street.lower())))  # not "500 Gift Cards"
            towned = end > start + len(street) and street.rpartition(" ")[2].lower() in _MAYBE_STREETS
            sure = towned or parts >= 2 or (answers and (parts > 0 or named)) or (proper and parts > 0)
        if not sure or _NOT_HIS.search(before):
            continue
        if unit := _UNIT_BEFORE.search(text, max(done, start - 40), start):
            start = unit.start()
        done = end
        yield Find("address", *view.raw(start, end), text[start:end].replace("\n", ", "))


def street_key(address: str) -> str:
    """The house number and the street's first word, which stay the same however the rest is said."""
    lines = (m for m in _HOUSE.finditer(address) if _street_end(address, m.end(), cued=True)[1])
    match = _BOX.search(address) or next(lines, None)
    if not match:
        return address.lower()
    if match.re is _BOX:
        return "box " + re.sub(r"\D", "", match[0])
    return " ".join(re.findall(r"\w+", address[match.start() :].lower())[:2])
