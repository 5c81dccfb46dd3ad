"""Plate formats: which characters may stand where, in a camera's country.

In a pattern, L is a letter, D a digit, X either, and P a Chinese character. A "?" makes the symbol
before it optional. Spaces and dashes only help the eye.
"""

import re
import string
from functools import cache
from itertools import product

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import ALPHABET

SYMBOLS = {
    "L": string.ascii_uppercase,
    "D": string.digits,
    "X": string.ascii_uppercase + string.digits,
    "P": "".join(character for character in ALPHABET if not character.isascii()),
}
MOST_SYMBOLS, MOST_OPTIONAL = 12, 7

PRESETS: dict[str, tuple[str, ...]] = {
    "Argentina": ("LL DDD LL", "LLL DDD"),
    "Brazil": ("LLL DXDD",),
    "China": ("PL XXXXXX?", "PL XXXXP"),
    "France": ("LL-DDD-LL",),
    "Germany": ("LLL?L?L? DD?D?D?", "LLL?L?L? DD?D?D?L"),
    "India": ("LL DD? LL?L? DDDD",),
    "Israel": ("DDDDDDDD?",),
    "Italy": ("LL DDD LL",),
    "Netherlands": (
        "DD-LL-LL",
        "LL-DD-LL",
        "LL-LL-DD",
        "DD-LLL-D",
        "D-LLL-DD",
        "LL-DDD-L",
        "L-DDD-LL",
        "LLL-DD-L",
    ),
    "Poland": ("LLL? XXXXX?",),
    "Russia": ("L DDD LL DDD?",),
    "Spain": ("DDDD LLL",),
    "Turkey": ("DD LL?L? DDD?D?",),
    "United Kingdom": ("LLDD LLL", "LDD?D? LLL", "LLL DD?D?L"),
    "Vietnam": ("DDLX? DDDDD?",),
}


def check_format(text: str) -> None:
    _spellings(text)


@cache
def layouts(formats: tuple[str, ...]) -> frozenset[str]:
    """Every string of symbols that the preset names and patterns allow."""
    return frozenset(layout for text in formats for layout in _spellings(text))


def _spellings(text: str) -> set[str]:
    for name, patterns in PRESETS.items():
        if name.casefold() == text.strip().casefold():
            return {layout for pattern in patterns for layout in _spellings(pattern)}
    pattern = re.sub(r"[\s.-]", "", text.upper())
    if not re.fullmatch(rf"([LDXP]\??){{1,{MOST_SYMBOLS}}}", pattern) or pattern.count("?") > MOST_OPTIONAL:
        raise UserError(
            f"'{text}' is not a plate format. Name a country ({', '.join(PRESETS)}), or write up to "
            f"{MOST_SYMBOLS} of L for a letter, D for a digit and X for either, as in LLDD LLL."
        )
    choices = [
        (symbol, "") if optional else (symbol,) for symbol, optional in re.findall(r"(\w)(\??)", pattern)
    ]
    return {"".join(choice) for choice in product(*choices)}
