"""Name templates, such as `{YYYY}{MM}{DD}-{hh}{mm}{ss}_{plate}_*`."""

import re
from datetime import datetime
from functools import lru_cache

from vehicle_gui.domain.errors import UserError
from vehicle_gui.sources.times import from_epoch, plausible

LONGEST_TEMPLATE = 300
FIELDS = {
    "YYYY": r"[0-9]{4}",
    **dict.fromkeys(("YY", "MM", "DD", "hh", "mm", "ss"), r"[0-9]{2}"),
    "fraction": r"[0-9]{1,9}",
    "epoch": r"[0-9]{13}|[0-9]{10}",
    "plate": r"[^/_]{0,20}",
    "camera": r"[^/]{1,64}",
}
_ONCE = ("fraction", "epoch", "plate")
_MEDIA_SUFFIX = re.compile(r"\.(jpe?g|png|bmp|webp|tiff?|mp4|m4v|mov|avi|mkv|\*)$", re.IGNORECASE)


class Template:
    """Matches the end of a path that has no extension: the name, and a folder for each `/`."""

    def __init__(self, text: str) -> None:
        text = _MEDIA_SUFFIX.sub("", text.strip().replace("\\", "/").lstrip("/"))
        _check(text)
        self._fields: list[str] = []
        segments = text.split("/")
        self._depth = len(segments)
        self._pattern = re.compile("/".join(map(self._segment, segments)), re.IGNORECASE)

    def match(self, path: str) -> dict[str, str] | None:
        found = self._pattern.fullmatch("/".join(path.rsplit("/", self._depth)[-self._depth :]))
        return dict(zip(self._fields, found.groups(), strict=True)) if found else None

    def _segment(self, text: str) -> str:
        first, *rest = map(self._between_stars, re.split(r"\*+", text))
        # Atomic, so that the work does not grow with a power of the number of stars.
        middle = "".join(f"(?>[^/]*?{part})" for part in rest[:-1])
        return first + middle + (f"[^/]*?{rest[-1]}" if rest else "")

    def _between_stars(self, text: str) -> str:
        parts = re.split(r"\{(\w+)\}", text)
        return "".join(self._field(part) if odd % 2 else re.escape(part) for odd, part in enumerate(parts))

    def _field(self, name: str) -> str:
        if name == "camera" and name in self._fields:
            return "(?P=camera)"
        self._fields.append(name)
        return f"(?P<camera>{FIELDS[name]})" if name == "camera" else f"({FIELDS[name]})"


template = lru_cache(maxsize=256)(Template)


def _check(text: str) -> None:
    if len(text) > LONGEST_TEMPLATE:
        raise UserError(f"A name template may have at most {LONGEST_TEMPLATE} characters.")
    names = re.findall(r"\{([^{}]*)\}", text)
    if text.count("{") != len(names) or text.count("}") != len(names):
        raise UserError("The name template has a brace without its partner.")
    for name in names:
        if name not in FIELDS:
            known = " ".join(f"{{{field}}}" for field in FIELDS)
            raise UserError(f"{{{name}}} is not a field of name templates. They are: {known}.")
        if name in _ONCE and names.count(name) > 1:
            raise UserError(f"{{{name}}} may stand only once in a name template.")
    given = {"YYYY" if name == "YY" else name for name in names}
    needed = ("YYYY", "MM", "DD", "hh", "mm", "ss")
    missing = " ".join(f"{{{name}}}" for name in needed if name not in given)
    if missing and given & set(needed):
        raise UserError(f"The name template gives only part of a time. It lacks {missing}.")
    if missing and not given & {"epoch", "plate"}:
        raise UserError("The name template needs a time or a {plate}.")


def stated_time(fields: dict[str, str]) -> datetime | None:
    """Local and naive, or UTC from `{epoch}`. None for digits that are no date."""
    if "epoch" in fields:
        return from_epoch(fields["epoch"])
    if "ss" not in fields:
        return None
    year = int(fields.get("YYYY") or "20" + fields["YY"])
    month, day, hour, minute, second = (int(fields[name]) for name in ("MM", "DD", "hh", "mm", "ss"))
    microsecond = int(fields.get("fraction", "").ljust(6, "0")[:6])
    try:
        return plausible(datetime(year, month, day, hour, minute, second, microsecond))
    except ValueError:
        return None
