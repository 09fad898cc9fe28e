"""Read digits as a phone number."""

import re
from functools import lru_cache

import phonenumbers

_FULL_LENGTH = 9  # a shorter number that is possible but not valid is mostly the first half of one


def check_region(region: str) -> str:
    if region.upper() not in phonenumbers.SUPPORTED_REGIONS:
        raise ValueError(f"unknown phone region {region!r}: use a two-letter country code such as 'US' or 'GB'")
    return region.upper()


def _parse(text: str, region: str) -> phonenumbers.PhoneNumber | None:
    try:
        number = phonenumbers.parse(text, region)
    except phonenumbers.NumberParseException:
        return None
    # Not `is_possible_number`, which also passes local numbers; those have no E.164 form.
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    if number.country_code == 1 and number.italian_leading_zero:
        return None
    whole = len(str(number.national_number)) >= _FULL_LENGTH or phonenumbers.is_valid_number(number)
    return number if whole else None


@lru_cache(maxsize=512)
def to_e164(text: str, region: str) -> str | None:
    """The number in E.164 form if it could be a whole one, assigned or not."""
    text = re.sub(r"[^\w+]", "", text.replace("(0)", ""))
    if len(text) < 8:
        return None
    readings = [(text, region)]
    if text.startswith("00"):
        readings.append(("+" + text[2:], region))
    elif text.startswith("0"):  # a trunk prefix where the region has none: British or Australian, by length
        readings.append((text, "GB" if len(text) == 11 else "AU" if len(text) == 10 else region))
    elif len(text) in (11, 12) and text.startswith(("1", "44", "61", "91")):  # the plus was left out
        readings.append(("+" + text, region))
    for reading in readings:
        if number := _parse(*reading):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return None


def is_assignable(e164: str) -> bool:
    return phonenumbers.is_valid_number(phonenumbers.parse(e164))


def split_country(value: str) -> tuple[str, str]:
    """The country code and the national digits of an international number; no code for anything else."""
    number = _parse(value, "ZZ") if value.startswith("+") else None
    return (str(number.country_code), phonenumbers.national_significant_number(number)) if number else ("", value)
