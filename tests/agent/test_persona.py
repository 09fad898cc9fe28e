import random
import re

import pytest
from stdnum.us import ssn

from missa.agent.persona import draw_facts
from missa.task import Persona

RESERVED = {
    "US": r"[2-9]\d\d-555-01\d\d",
    "GB": r"01632 960\d{3}",
    "AU": r"0[2378] 7010 \d{4}",
    "DE": r"\+1 \d{3}-555-01\d\d",
}


@pytest.mark.parametrize("region", RESERVED)
def test_every_value_is_from_a_fictitious_range(task, region):
    drawn = [draw_facts(task, Persona(manner=""), random.Random(seed), region) for seed in range(200)]
    for facts in drawn:
        assert re.fullmatch(RESERVED[region], facts["phone_num"])
        assert facts["card_num"].replace(" ", "") in ("4012888888881881", "5105105105105100")
        assert facts["card_num"].endswith(facts["card_last4"])
        assert re.fullmatch(r"[a-z]+\d\d@example\.(com|net|org)", facts["email"])
        assert not ssn.is_valid(facts["ssn"])
        assert facts["address"].endswith(facts["town"])
    assert len({facts["address"] for facts in drawn}) > 190


def test_a_persona_sets_its_own_names(task):
    facts = draw_facts(
        task, Persona(manner="", facts={"first_name": "Zoë", "last_name": ["Ash"]}), random.Random(0), "US"
    )
    assert facts["name"] == "Zoë Ash"
    assert facts["email"].isascii()
