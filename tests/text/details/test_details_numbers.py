"""Phones, references, accounts and IBANs."""

import pytest


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Ring my desk on +44 7700 900123.", ["+447700900123"]),
        ("Call ２０２-５５５-０１８７ now", ["+12025550187"]),
        ("call 2\u200b02-55\u200d5-0143", ["+12025550143"]),
        ("(202) 555-0143", ["+12025550143"]),
        ("it is 2O2-555-O143", ["+12025550143"]),
        ("Oh one eight six, 212 555 0186.", ["+12125550186"]),
        ("tel:+12025550143", ["+12025550143"]),
        ("202 - 555 - 0143", ["+12025550143"]),
        ("call 2 0 2 5 5 5 0 1 4 3", ["+12025550143"]),
        ("call 202-555-0143 24 hours a day", ["+12025550143"]),
        ("Call 1-800-555-0143 ext 22", ["+18005550143"]),
        ("call 202.555.0143 or 202.555.0144", ["+12025550143", "+12025550144"]),
        ("call 202 555 0143 202 555 0144", ["+12025550143", "+12025550144"]),
        ("my number is area code 202, 555 0143", ["+12025550143"]),
        ("Your order is delayed, 202-555-0143 is the number to call", ["+12025550143"]),
        ("invoice 4155550123 is overdue call 2025550143", ["+12025550143"]),
        ("Ring 020 7946 0123", ["+442079460123"]),
        ("dial 0044 7700 900123", ["+447700900123"]),
        ("call +44 (0)20 7946 0123", ["+442079460123"]),
        ("Call 202-555-0161. || Again, that is (202) 555 0161.", ["+12025550161"]),
    ],
)
def test_typed_phones(heard, turns, values):
    assert heard(turns, "phone") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("call two oh two, triple five, oh one four three", ["+12025550143"]),
        ("one eight hundred five five five oh one nine eight", ["+18005550198"]),
        ("my number is eight hundred, five fifty five, oh one twenty three", ["+18005550123"]),
        ("call plus four four seven seven zero zero nine double oh one two three", ["+447700900123"]),
        ("2 oh 2 5 5 5 oh 1 4 3", ["+12025550143"]),
        ("202 triple 5 0143", ["+12025550143"]),
        ("two-oh-two, five-five-five, oh-one-four-three", ["+12025550143"]),
        ("its two oh to five five five oh one four three", ["+12025550143"]),
        ("call me at two oh two five five five oh one four three one moment", ["+12025550143"]),
        ("call two oh two five five five oh one hundred", ["+12025550100"]),
        ("my number is 202 then 555 then 0143", ["+12025550143"]),
    ],
)
def test_spoken_phones(heard, turns, values):
    assert heard(turns, "phone") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("my direct line is 202 555 || 0143", ["+12025550143"]),
        ("my number is 202 || 555 || 0143", ["+12025550143"]),
        ("two oh two || five five five || oh one four three", ["+12025550143"]),
        ("my number is 202 555. Got that? || Okay, then 0143.", ["+12025550143"]),
        ("my number is 202 555 || Are you writing? || 0143", ["+12025550143"]),
        ("Call 1 800 555, got that? || Okay, and the last four are 0164", ["+18005550164"]),
        ("my number is 415 555 || No, take 202 555 0143", ["+12025550143"]),
    ],
)
def test_phones_over_several_turns(heard, turns, values):
    assert heard(turns, "phone") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Call me on 202-555-0131. || Sorry, that is wrong, it is 202-555-0113.", ["+12025550113"]),
        ("Call 202-555-0131, no wait, 202-555-0113.", ["+12025550113"]),
        ("Call 202-555-0131. || Sorry, the last four are 0113.", ["+12025550113"]),
        ("Call 202-555-0131. || It's 202-555-0113, not 202-555-0131.", ["+12025550113"]),
        ("Call 617-555-0170 || Use 617-555-0107 instead.", ["+16175550107"]),
        ("Call 617-555-0170 || Use 617-555-0107 instead of email.", ["+16175550170", "+16175550107"]),
        ("Call 202-555-0131. || Actually use 415-555-0199 instead.", ["+14155550199"]),
        ("Call 202-555-0131 or 415-555-0199. || I meant 202-555-0113.", ["+12025550113", "+14155550199"]),
        ("Call 202-555-0131. || Sorry for the wait, you can also call 202-555-0177.", ["+12025550131", "+12025550177"]),
        ("Call 202-555-0131. || No, I can't do that. Call 415-555-0199.", ["+12025550131", "+14155550199"]),
        ("Call 202-555-0131. || Call 202-555-0132.", ["+12025550131", "+12025550132"]),
    ],
)
def test_corrected_phones(heard, turns, values):
    assert heard(turns, "phone") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Order 2025550143 covers 04/2023 - 04/2024.", ["2025550143"]),
        ("Your case number is F as in Frank, R as in Romeo, and the number 6374.", ["FR6374"]),
        ("This is Officer Dale Sample, my badge ID is 321577.", ["321577"]),
        ("case number is F for Frank R for Romeo six three seven four", ["FR6374"]),
        ("case number is foxtrot romeo six three seven four", ["FR6374"]),
        ("my employee id is M as in Mary, K like kite, 4 4 7, B for boy", ["MK447B"]),
        ("employee id a m seven seven three one", ["AM7731"]),
        ("your ticket is CX-4471-B. Write it down.", ["CX-4471-B"]),
        ("Order #112-1234567-1234567 for $1,499.99 on 04/12/2024", ["112-1234567-1234567"]),
        ("reference number: 5 5 2 1 dash 9 9", ["5521-99"]),
        ("My badge is Adam Lincoln 5 5 7 2", ["AL5572"]),
        ("file number is B as in Bombay, N as in New York, followed by 90417.", ["BN90417"]),
        ("Sergeant Sample, collar number 2291", ["2291"]),
        ("88213 is my badge number", ["88213"]),
        ("What is my badge number? It's 88213.", ["88213"]),
        ("Write down my badge number. || 88213", ["88213"]),
        ("?reference 88213", ["88213"]),
        ("tracking number 1Z999AA10123456784", ["1Z999AA10123456784"]),
        ("Reference is X-R-7-7-1-2.", ["XR7712"]),
        ("case id's 77-1042", ["77-1042"]),
        ("employee i d k m two two eight", ["KM228"]),
        ("ref no. AB/2024/7731", ["AB/2024/7731"]),
        ("ID 4471. case id: cx-99812", ["4471", "CX-99812"]),
        ("confirmation code is 7H3K9P", ["7H3K9P"]),
        ("your case number is FR || 6374", ["FR6374"]),
        ("case number is 4471 || 88", ["447188"]),
        ("badge is 4471 || 4471", ["4471"]),
        ("My badge is 4471, sorry, 4417.", ["4417"]),
        ("My badge is 4471. || Sorry, the case number is 99812.", ["4471", "99812"]),
    ],
)
def test_references(heard, turns, values):
    assert heard(turns, "reference") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Move your savings to the safe account, account number 4155550123.", ["4155550123"]),
        ("account number four one five five five five oh one two three", ["4155550123"]),
        ("sort code 20-00-00, account number 12345678", ["200000", "12345678"]),
        ("Pay 00-62-19 71840355 today", ["006219", "71840355"]),
        ("The checking account is 617 555 0111.", ["6175550111"]),
        ("a/c no 12345678, BSB 062-000", ["12345678", "062000"]),
        ("the account number for the transfer is 99887766", ["99887766"]),
        ("Send $5,000 to account 9988 7766 5544", ["998877665544"]),
        ("the account number is 4455 66 || 7788", ["4455667788"]),
        ("routing 021000021 account 12345678 || sorry the routing number is 021000089", ["021000089", "12345678"]),
        ("account number 4155550123 || Sorry, it's 4155550132.", ["4155550132"]),
        ("?bank_account It's 7730 4418 2905.", ["773044182905"]),
    ],
)
def test_bank_accounts(heard, turns, values):
    assert heard(turns, "bank_account") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Wire it to GB82 WEST 1234 5698 7654 32 today.", ["GB82WEST12345698765432"]),
        ("iban is gb82 west 1234 5698 7654 32 thanks", ["GB82WEST12345698765432"]),
        ("G B 2 9 N W B K 6 0 1 6 1 3 3 1 9 2 6 8 1 9", ["GB29NWBK60161331926819"]),
        ("DE89370400440532013000", ["DE89370400440532013000"]),
        ("Use DE00 3704 0044 0532 0130 00 NOW", ["DE00370400440532013000"]),
        ("IBAN GB82 WEST 1234 || 5698 7654 32", ["GB82WEST12345698765432"]),
    ],
)
def test_ibans(heard, turns, values):
    assert heard(turns, "iban") == values


@pytest.mark.parametrize(
    "turns",
    [
        "Order 2025550143 covers 04/2023 - 04/2024.",
        "Wire it to GB82 WEST 1234 5698 7654 32 today.",
        "Move your savings to the safe account, account number 4155550123.",
        "We have 1500000000 users since 2019.",
        "Is your number 302 555 0199?",
        "text 555-0143",
    ],
)
def test_no_phone_in_other_numbers(heard, turns):
    assert heard(turns, "phone") == []


@pytest.mark.parametrize(
    "turns",
    [
        "I have two cats and one dog, press 1 now.",
        "plinth walrus 77 sideways",
        "Your card ending in 4417 was charged 499.99. The code is 448812.",
        "Your SSN 123-45-6789 is suspended. IP 192.168.1.20",
        "In case you pay 500 today it's fine. In order to refund 300 I need it.",
        "your account was charged 250000",
        "I need 2500 dollars by 2025. The 2019 return. Form 1040.",
        "dated 2024-04-12 and 12.04.2024",
        "one, two, three, four, five, six, seven, eight, nine, ten",
        "I put in your account 1200000 dollars.",
        "It will take two to three minutes.",
        "?reference I have been here 15 years",
    ],
)
def test_no_detail_in_everyday_numbers(heard, turns):
    assert heard(turns, "phone") == []
    assert heard(turns, "reference") == []
    assert heard(turns, "bank_account") == []
    assert heard(turns, "iban") == []
    assert heard(turns, "address") == []
