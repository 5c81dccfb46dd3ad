"""Plate text: one spelling for storing, one key for identity, one for look-alikes."""

import unicodedata
from dataclasses import dataclass

# A character read with less confidence than this makes its plate doubtful.
CONFIDENT = 0.8

# The first character of a Chinese plate.
PROVINCES = "京津冀晋蒙辽吉黑沪苏浙皖闽赣鲁豫鄂湘粤桂琼渝川贵云藏陕甘青宁新"
# What the plate reader can name, in the order of its outputs.
ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" + PROVINCES + "港澳学警挂领使"

# Cyrillic and Greek plates use only letters that are drawn like these Latin ones.
_TO_LATIN = str.maketrans("АВЕКМНОРСТУХІΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEKMHOPCTYXIABEZHIKMNOPTYX")
# Many plate fonts draw these pairs with one shape, so no read can tell them apart.
_SAME_SHAPE = str.maketrans("OI", "01")
_LOOK_ALIKE = str.maketrans("DQZSGB", "002568")


def plate_text(typed: str) -> str:
    """Upper case, Latin, without spaces or punctuation: "ав 12-cde" is "AB12CDE"."""
    upper = unicodedata.normalize("NFKC", typed).upper().translate(_TO_LATIN)
    return "".join(filter(str.isalnum, upper))


def plate_key(text: str) -> str:
    """Reads with one key are one plate. Only O/0 and I/1 are folded."""
    return plate_text(text).translate(_SAME_SHAPE)


def look_alike_key(text: str) -> str:
    """Reads with one look-alike key may be misreads of each other. For search, never for identity."""
    return plate_key(text).translate(_LOOK_ALIKE)


@dataclass(frozen=True)
class PlateRead:
    text: str
    confidences: tuple[float, ...]  # one per character
    partial: bool = False  # cut off by the frame, or too short to be whole

    @property
    def doubtful(self) -> bool:
        """Doubtful reads are kept and searchable, but never the ground for a case."""
        return self.partial or min(self.confidences) < CONFIDENT
