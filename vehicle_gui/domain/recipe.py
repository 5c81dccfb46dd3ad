"""The parameters of the make and model classifier, and the paper's settings as presets."""

from dataclasses import dataclass
from typing import Literal, get_args

from vehicle_gui.domain.errors import UserError

# Raise this whenever the same face and recipe would give another vector; sites then train again.
FEATURES = 4

Detector = Literal["fast", "kaze", "brisk", "surf"]
Distance = Literal["euclidean", "mahalanobis"]
Coding = Literal["ridge", "one-vs-all", "all-pairs", "sparse-random"]
CHOICES = {"detector": get_args(Detector), "distance": get_args(Distance), "coding": get_args(Coding)}
RANGES = {"words": (10, 3000), "neighbours": (0, 5)}


@dataclass(frozen=True)
class Recipe:
    detector: Detector = "fast"
    words: int = 150
    neighbours: int = 2  # expressions for each word; 0 is a plain bag of words
    distance: Distance = "euclidean"
    coding: Coding = "ridge"  # or linear SVMs under one of the paper's three codes
    # Count by region of the face, on a square-root scale; with fainter keypoints, described by the network.
    regions: bool = True
    joined: bool = True  # add the face's shapes and shading

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise UserError(f"The {name} cannot be {value!r}; it is one of {', '.join(allowed)}.")
        for name, (least, most) in RANGES.items():
            if not least <= (count := getattr(self, name)) <= most:
                raise UserError(f"There cannot be {count} {name}; choose from {least} to {most}.")


def _published(detector: Detector, words: int) -> Recipe:
    return Recipe(detector, words, 2, "mahalanobis", "sparse-random", regions=False, joined=False)


PRESETS = {
    "default": Recipe(),
    "kaze": _published("kaze", 350),
    "fast": _published("fast", 1500),
    "brisk": _published("brisk", 1200),
    "surf": _published("surf", 2200),
}


def preset_named(name: str) -> Recipe:
    if name.lower() not in PRESETS:
        raise UserError(f"There is no preset {name!r}; choose from {', '.join(PRESETS)}.")
    return PRESETS[name.lower()]
