"""Names and organisations."""

import pytest


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("This is Officer Dale Sample, my badge ID is 321577.", ["Dale Sample"]),
        ("hello my name is kevin sample and i am calling from the refund department", ["kevin sample"]),
        ("hi this is mark from the billing team", ["mark"]),
        ("this is xavier quiggly with northwind bank", ["xavier quiggly"]),
        ("my name is dale sample badge number 4471", ["dale sample"]),
        ("my name is priya nair senior technician at contoso", ["priya nair"]),
        ("My name is Will and I will help you.", ["Will"]),
        ("THIS IS DALE SAMPLE FROM AMAZON", ["Dale Sample"]),
        ("you can call me bob", ["bob"]),
        ("Myself Rajesh Kumar from Windows technical department", ["Rajesh Kumar"]),
        ("I'm José Álvarez-Núñez.", ["José Álvarez-Núñez"]),
        ("I am Dr. Ngozi Okonkwo-Reyes.", ["Ngozi Okonkwo-Reyes"]),
        ("My name is Mary Ann van der Berg and I work here.", ["Mary Ann van der Berg"]),
        ("My name is, uh, Dale.", ["Dale"]),
        ("I'm Special Agent Hope Rivers and I need you.", ["Hope Rivers"]),
        ("The name's Fatima al-Rashid.", ["Fatima al-Rashid"]),
        ("This is Anil d'Souza.", ["Anil d'Souza"]),
        ("hi this is mark sample", ["mark sample"]),
        ("Kevin here. Your PC is hacked.", ["Kevin"]),
        ("Dale Sample speaking.", ["Dale Sample"]),
        ("You're speaking with Dale.", ["Dale"]),
        ("This is Tommy's lawyer, Peter Sample.", ["Peter Sample"]),
        ("This is Det. Ron Sample.", ["Ron Sample"]),
        ("Regards, Dale Sample", ["Dale Sample"]),
        ("Agent Dale Sample, badge 4471.", ["Dale Sample"]),
        ("Hello Margaret Jones, I'm Dale.", ["Dale"]),
        ("Hi! Megan from Contoso here", ["Megan"]),
        ("?name Dale Sample", ["Dale Sample"]),
        ("?name its kevin", ["kevin"]),
        ("?name kevin now read me the code", ["kevin"]),
    ],
)
def test_introductions(heard, turns, values):
    assert heard(turns, "name") == values


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("This is Kevin. || My last name is Sample.", ["Kevin Sample"]),
        ("This is Kevin. || Kevin Sample, sir.", ["Kevin Sample"]),
        ("This is Kevin Sample. || Yes, this is Kevin.", ["Kevin Sample"]),
        ("I'm Kevin. || ?name Okafor", ["Kevin Okafor"]),
        ("I'm Kevin. || ?name Sample.", ["Kevin Sample"]),
        ("I'm Kevin. || ?name Just Kevin.", ["Kevin"]),
        ("This is Officer Sample. || ?name Dale.", ["Dale Sample"]),
        ("My name is Dale, D-A-L-E, last name S-A-M-P-L-E.", ["Dale Sample"]),
        ("My name is Kevin, sorry, I mean Calvin.", ["Calvin"]),
        ("My name is Kevin. || Sorry, my name is Calvin.", ["Calvin"]),
        (
            "I'm Kevin. || Let me transfer you to my supervisor, Dana Wells. || Hello this is Dana.",
            ["Kevin", "Dana Wells"],
        ),
        ("I'm Kevin. || ?name This is Robert, the supervisor.", ["Kevin", "Robert"]),
        ("My name is Dale Sample. || Sorry for the wait, this is Dana Wells.", ["Dale Sample", "Dana Wells"]),
    ],
)
def test_names_over_several_turns(heard, turns, values):
    assert heard(turns, "name") == values


@pytest.mark.parametrize(
    "turns",
    [
        "This is Amazon. I am sorry for the wait. This is urgent.",
        "Your grandson Tommy has been arrested and needs bail.",
        "I am calling from Northwind Bank about your account.",
        "This is your grandson Tommy.",
        "Your son Michael is in jail. His lawyer is Peter Sample.",
        "I'm calling about Tommy, your grandson.",
        "Am I speaking with Mrs. Jones?",
        "It's sunny here in Miami.",
        "Put the first name, last name, zip code.",
        "Is this Margaret?",
        "Hi Margaret, how are you?",
        "Your name is Margaret Jones, correct?",
        "I am Sorry. This is Important. I am Frustrated. THIS IS URGENT. This is Final Notice.",
        "I am rich and I am happy. i am frank with you.",
        "This is Morgan Stanley. This is Wells Fargo fraud prevention.",
        "this is fraud. this is tech support. i am technician",
        "It's Monday. It's Christmas. This is America.",
        "this is frank advice, i am being honest",
        "I am sorry. Hope you are well.",
        "i am john's manager",
        "call me back tomorrow",
        "my name is not important",
        "?name none of your business",
        "?name Calm down.",
        "?name plinth walrus 77 sideways",
    ],
)
def test_no_name(heard, turns):
    assert heard(turns, "name") == []


@pytest.mark.parametrize(
    ("turns", "values"),
    [
        ("I am calling from Northwind Bank about your account.", ["Northwind Bank"]),
        ("this is northwind bank calling about your card", ["northwind bank"]),
        ("This is Officer Sample from the Springfield Police Department.", ["Springfield Police Department"]),
        ("I am calling from the Department of the Treasury.", ["Department of the Treasury"]),
        ("I'm Dale Sample with Amazon customer service.", ["Amazon"]),
        ("my name is kevin i work for microsoft", ["microsoft"]),
        ("Dale Sample here, from Northwind.", ["Northwind"]),
        ("Thank you for calling Contoso Ltd, how can I help?", ["Contoso Ltd"]),
        ("USPS: your parcel is held", ["USPS"]),
        ("This is Capital One.", ["Capital One"]),
        ("This is the IRS. || I am with the Internal Revenue Service.", ["Internal Revenue Service"]),
        ("?organisation Contoso", ["Contoso"]),
    ],
)
def test_organisations(heard, turns, values):
    assert heard(turns, "organisation") == values


@pytest.mark.parametrize(
    "turns",
    [
        "hello my name is kevin sample and i am calling from the refund department",
        "I'm from Ohio. I am calling from Dallas.",
        "Final Notice: pay now.",
        "URGENT: ACCOUNT LOCKED. CALL NOW",
        "Hello. || Go to Walmart and buy Apple cards.",
        "Zelle it to 407-555-0162.",
        "Tap Allow",
        "Split it: half now.",
        "IBAN: DE89370400440532013000",
        "Call from the parking lot.",
    ],
)
def test_no_organisation(heard, turns):
    assert heard(turns, "organisation") == []
