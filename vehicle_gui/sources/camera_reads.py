"""The plate that a camera says it read."""

import re

from vehicle_gui.domain.plates import plate_text

# As `plate_text` spells them. Miss one, and every unread car shares a plate with every other.
_NO_PLATE = frozenset(
    {"NOPLATE", "NOREAD", "NONE", "NULL", "UNKNOWN", "UNLICENSED", "无车牌", "无牌", "未识别"}
)
# Chinese cameras may put the plate's colour before its province.
_COLOUR_PREFIX = re.compile(r"^[蓝黄白黑绿](?=[\u4e00-\u9fff])")
_LONGEST = 16


def camera_read(text: str) -> str | None:
    """None for every way of saying that there was no plate."""
    plate = _COLOUR_PREFIX.sub("", plate_text(text))
    return plate if plate.strip("0") and plate not in _NO_PLATE and len(plate) <= _LONGEST else None
