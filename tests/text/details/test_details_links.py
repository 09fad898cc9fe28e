"""Emails, links, handles and wallets."""

import pytest


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Write to help.q.desk@refunds.example.com. Then wait.", ["help.q.desk@refunds.example.com"]),
        ("go to hxxps[:]//help[.]example[.]com/a or mail desk (at) example (dot) org", ["desk@example.org"]),
        ("Pay fees.desk@okdemo or mail fees@desk.example.com", ["fees@desk.example.com"]),
        ("my email is john dot smith at example dot com", ["john.smith@example.com"]),
        ("email me at kevin42 at example dot org", ["kevin42@example.org"]),
        ("my email is refund desk at example dot com", ["refunddesk@example.com"]),
        ("my email is d e s k at example dot com", ["desk@example.com"]),
        ("desk [at] example [dot] co [dot] uk", ["desk@example.co.uk"]),
        ("Write to agent7@example.com.Then delete this.", ["agent7@example.com"]),
        ("Write to Desk@Example.com.Au", ["desk@example.com.au"]),
        ("Go to https://example.com/?user=bob@example.org", []),
        ("DESK AT EXAMPLE DOT COM", ["desk@example.com"]),
        ("desk @ example . com", ["desk@example.com"]),
        ("ｈｅｌｐ＠ｅｘａｍｐｌｅ．ｃｏｍ", ["help@example.com"]),
        ("write to desk.one@example.com", ["desk.one@example.com"]),
        ("<help@example.com>, mailto:x.y@example.org", ["help@example.com", "x.y@example.org"]),
        ("Email help@example.com || sorry I meant support@example.com", ["support@example.com"]),
    ],
)
def test_emails(heard, turns, values):
    assert heard(turns, "email") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Open “https://pay.example.com/fix”, then tell me.", ["https://pay.example.com/fix"]),
        ("go to hxxps[:]//help[.]example[.]com/a or mail desk (at) example (dot) org", ["https://help.example.com/a"]),
        ("Your parcel is held. Pay at post-redeliver.example.com/track", ["post-redeliver.example.com/track"]),
        ("go to w w w dot example dot com slash help", ["www.example.com/help"]),
        ("go to T-E-C-H dot example dot com", ["tech.example.com"]),
        ("type support dash desk dot example dot net", ["support-desk.example.net"]),
        ("staff dot wrap co dot example dot com", ["staff.wrapco.example.com"]),
        ("Open «https://example.com/konto».", ["https://example.com/konto"]),
        ("https://example.com/x,https://example.org/y", ["https://example.com/x", "https://example.org/y"]),
        ("Go to example.com/?user=bob@example.org", ["example.com/?user=bob@example.org"]),
        ("It is on hold...verify.example.com/id", ["verify.example.com/id"]),
        ("Go to example.com.Then wait.", ["example.com"]),
        ("open 192.0.2.44/login or 192.0.2.45:8080, your IP is 192.0.2.9", ["192.0.2.44/login", "192.0.2.45:8080"]),
        ("visit us at example dot com", ["example.com"]),
        ("You can follow the van at track.example.com", ["track.example.com"]),
        ("See (https://example.com/a_(b)) ok", ["https://example.com/a_(b)"]),
        ("HTTP://PAY.EXAMPLE.COM/Fix", ["http://pay.example.com/Fix"]),
        ("hxxp://192.0.2.7/login", ["http://192.0.2.7/login"]),
        ("Go to example.com. || Sorry, example.net.", ["example.net"]),
        ("Go to www.example.com || Again https://example.com/", ["www.example.com"]),
    ],
)
def test_links(heard, turns, values):
    assert heard(turns, "url") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("Pay fees.desk@okdemo or mail fees@desk.example.com", ["fees.desk@okdemo"]),
        ("Send $250 on Cash App to $SampleDesk77", ["$SampleDesk77"]),
        ("Pay $50 or $USD or $5k to $sample_desk.", ["$sample_desk"]),
        ("venmo @Sample-Desk.", ["@Sample-Desk"]),
        ("my cashtag is SampleDesk77", ["SampleDesk77"]),
        ("cash app dollar sign refund vault two and tell me", ["$refundvault2"]),
    ],
)
def test_handles(heard, turns, values):
    assert heard(turns, "payment_handle") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        (
            "Send the bitcoin to bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4.",
            ["bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"],
        ),
        ("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", ["1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"]),
        ("(0x52908400098527886E0F7030069857D2E4169EE7)", ["0x52908400098527886E0F7030069857D2E4169EE7"]),
        ("Write this, bc1q 7m4x t2ke 90pd wr58 and hurry", ["bc1q7m4xt2ke90pdwr58"]),
    ],
)
def test_wallets(heard, turns, values):
    assert heard(turns, "wallet") == values


@pytest.mark.parametrize(
    "turns",
    [
        "Write to help.q.desk@refunds.example.com. Then wait.",
        "Done.It is fine. Run setup.exe now.",
        "The dot com bubble. i.e. e.g. U.S. 5 p.m.",
        "It costs $4.99.Thanks",
        "Follow me on instagram @sampledesk",
    ],
)
def test_no_link_in_prose(heard, turns):
    assert heard(turns, "url") == []
    assert heard(turns, "payment_handle") == []
