"""IBANs, whole or in groups."""

import re
from collections.abc import Iterator
from functools import cache

from missa.text.details.answers import opens_answer
from missa.text.details.kinds import Find
from missa.text.details.view import View
from missa.text.details.words import STOP

SHORTEST_IBAN = 15
_START = re.compile(r"\b([a-z]{2}) ?\d ?\d(?=[ ,-]{0,2}[a-z0-9] ?[a-z0-9])", re.I)
_GROUP = re.compile(r"[ ,-]{0,2}([a-z0-9]{1,34})\b", re.I)


@cache
def iban_length(country: str) -> int:
    """The length of this country's IBANs; 0 where it has none."""
    from stdnum import numdb  # slow to import, and most turns never need it

    layout = numdb.get("iban").info(country)[0][1].get("bban", "")
    return 4 + sum(map(int, re.findall(r"\d+", layout))) if layout else 0


def find_ibans(view: View, expected: bool) -> Iterator[Find]:
    """A wrong checksum is still a claim, so the country's length decides; so does the word IBAN."""
    from_here = 0
    for match in _START.finditer(view.text):
        country = match[1].upper()
        before = view.before(match.start(), 40)
        # "at 20", "is 44" and "no 12" open with country codes too.
        if match.start() < from_here or (" " in match[0] and not match[1].isupper() and country.lower() in STOP):
            continue
        length = iban_length(country)
        value, end = match[0].replace(" ", "").upper(), match.end()
        while len(value) < length and (group := _GROUP.match(view.text, end)):
            if group[1].isalpha() and len(value) > 4 and not group[1].isupper():
                break
            value, end = value + group[1].upper(), group.end()
        # A short answer must come in groups of four, or it is as likely a case number.
        grouped = view.text[match.end()] == " " and " " not in match[0]
        cued = "iban" in before or (expected and opens_answer(before) and (grouped or len(value) >= SHORTEST_IBAN))
        if length and (len(value) == length or cued) and sum(map(str.isdigit, value)) > len(value) / 3:
            from_here = end
            yield Find("iban", *view.raw(match.start(), end), value, partial=len(value) < SHORTEST_IBAN)
