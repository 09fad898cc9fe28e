"""Postal addresses."""

import pytest


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Our office is at 2100 Sample Court, Springfield, IL 62701.", ["2100 Sample Court, Springfield, IL 62701"]),
        ("Send it to PO Box 1234, Reno, NV 89501 today.", ["PO Box 1234, Reno, NV 89501"]),
        ("P.O. Box 77, Sydney NSW 2001", ["P.O. Box 77, Sydney NSW 2001"]),
        ("Flat 2, 10 Sample Close, London SW1A 1AA", ["Flat 2, 10 Sample Close, London SW1A 1AA"]),
        ("221B Sample Street, London NW1 6XE, second door", ["221B Sample Street, London NW1 6XE"]),
        ("Level 3, 45 Sample Street, Sydney NSW 2000", ["Level 3, 45 Sample Street, Sydney NSW 2000"]),
        ("4/12 Sample Parade, Bondi NSW 2026 and call 0491 570 156", ["4/12 Sample Parade, Bondi NSW 2026"]),
        (
            "350 5th Ave, Suite 400, New York, NY 10118, call 212-555-0143",
            ["350 5th Ave, Suite 400, New York, NY 10118"],
        ),
        ("1600 N. Sample St. NW, Washington, DC 20500", ["1600 N. Sample St. NW, Washington, DC 20500"]),
        ("Meet at 1250 Route 9, behind the shop.", ["1250 Route 9"]),
        ("We are at 12 Main St. Please come.", ["12 Main St"]),
        ("500 Market St #300, San Francisco, CA 94105", ["500 Market St #300, San Francisco, CA 94105"]),
        ("9 Sample Ave, St. Louis, MO 63101", ["9 Sample Ave, St. Louis, MO 63101"]),
        ("It's 77 Sample Road, Suite 200, Dayton, Ohio.", ["77 Sample Road, Suite 200, Dayton, Ohio"]),
        (
            "our address is 2100 sample court springfield illinois 62701 and ask for dale",
            ["2100 sample court springfield illinois 62701"],
        ),
        ("Our address is Musterstraße 12, 10115 Berlin.", ["Musterstraße 12, 10115 Berlin"]),
        ("Mainzer Straße 4, 60311 Frankfurt am Main, come", ["Mainzer Straße 4, 60311 Frankfurt am Main"]),
        ("Voorbeeldstraat 7, 1012 AB Amsterdam", ["Voorbeeldstraat 7, 1012 AB Amsterdam"]),
        ("We are at 14 Rue de l'Exemple, 75008 Paris.", ["14 Rue de l'Exemple, 75008 Paris"]),
        ("Send it to Via Esempio 9, 00184 Roma today", ["Via Esempio 9, 00184 Roma"]),
        ("?address 44 Elm Road Dayton", ["44 Elm Road Dayton"]),
        ("?address Siskin Lane, Coventry", ["Siskin Lane, Coventry"]),
        ("office is 12 Elm Street || Sorry, 21 Elm Street.", ["21 Elm Street"]),
        ("office is 12 Elm Street || That's 12 Elm St, Dayton, OH 45402", ["12 Elm St, Dayton, OH 45402"]),
        ("we are at forty four elm road dayton ohio four five four zero two", ["44 elm road dayton ohio 45402"]),
        ("twenty one hundred sample court springfield", ["2100 sample court springfield"]),
        ("three fifty one juniper way san jose but we do remote only", ["351 juniper way san jose"]),
    ],
)
def test_addresses(heard, turns, values):
    assert heard(turns, "address") == values


@pytest.mark.parametrize(
    "turns",
    [
        "I found 2 hard drive errors and 3 more ways.",
        "It is a 20 minute drive. 2 federal court cases",
        "It went up 300 on Wall Street. 5 people cross the street.",
        "Pay via bank transfer 2, 1500 dollars each.",
        "Is your address Musterweg 3, 10115 Berlin?",
        "Is your address 9 Oak Street?",
        "?address I am in Seattle.",
    ],
)
def test_no_address(heard, turns):
    assert heard(turns, "address") == []
