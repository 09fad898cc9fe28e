"""Addresses as continental Europe writes them: a street and its number, then the postcode before the town."""

import re
from collections.abc import Iterator

from missa.text.details.words import STOP, any_of, is_english

_LETTERS = r"[^\W\d_][^\W\d_'-]{0,24}(?:['-][^\W\d_]{1,24}){0,3}"
_ENDINGS = r"(?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|damm|straat|laan|gracht|plein|gatan|vägen|vej|gade)"
_OPENINGS = r"(?:rue|avenue|boulevard|chemin|place|quai|via|viale|corso|piazza|calle|avenida|paseo|plaza|rua|ul\.)"
_NAME = rf"{_OPENINGS}(?: (?!{any_of(STOP)}\b(?!')){_LETTERS}){{1,5}}"
_NUMBER = r"\d{1,4}[a-z]?"
_CAPITALISED = r"(?-i:[A-ZÀ-Þ])[\w-]{1,30}"
_ADDRESS = re.compile(
    rf"""(?<![\w'-])
    (?:(?:(?:{_CAPITALISED}(?<=er)\ |[\w-]{{2,30}}){_ENDINGS}|(?-x:{_NAME})),?\ {_NUMBER}|{_NUMBER},?\ (?-x:{_NAME}))
    [,\ ]\ ?(?:\d{{4}}\ ?(?-i:[A-Z]{{2}})|\d{{4}}-\d{{3}}|\d\d-\d{{3}}|\d{{3}}\ \d\d|\d{{4,5}})
    \ (?P<town>{_LETTERS})(?:\ (?:am\ )?{_CAPITALISED}){{0,2}}""",
    re.I | re.X,
)


def continental_addresses(text: str) -> Iterator[re.Match[str]]:
    if re.search(r"\d\d [^\W\d]", text):  # a cheap search that spares nearly every turn the costly one
        # "via bank transfer 2, 1500 dollars" has the shape too.
        yield from (match for match in _ADDRESS.finditer(text) if not is_english(match["town"].lower()))
