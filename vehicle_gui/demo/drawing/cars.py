"""The made-up models, and the cars built from them."""

from dataclasses import dataclass

import numpy as np

# Body paint, as BGR.
PAINTS = {
    "black": (24, 22, 22),
    "blue": (150, 72, 28),
    "brown": (44, 68, 102),
    "green": (62, 104, 36),
    "red": (34, 28, 172),
    "silver": (184, 180, 175),
    "white": (238, 238, 236),
    "yellow": (36, 190, 232),
}
_POPULARITY = (0.17, 0.15, 0.06, 0.07, 0.13, 0.18, 0.19, 0.05)
# I, O and Q are left out, as on many real plates.
_LETTERS = "ABCDEFGHJKLMNPRSTUVWXYZ"


@dataclass(frozen=True)
class Design:
    """One model's shape. `styling` seeds the proportions of its grille, lamps and bumper."""

    make: str
    model: str
    half_width: float
    bonnet: float  # height of its front edge
    roof: float
    nose: float  # from bumper to windscreen
    grille: str
    lamps: str
    badge: int  # corners; 0 is a ring
    styling: int


DESIGNS = (
    Design("Avero", "Lumen", 0.89, 0.80, 1.44, 1.20, "bars", "swept", 0, 1),
    Design("Avero", "Ridge", 0.94, 0.98, 1.68, 1.15, "bars", "square", 0, 2),
    Design("Brisca", "Pico", 0.82, 0.80, 1.50, 0.85, "mesh", "round", 3, 3),
    Design("Brisca", "Strada", 0.90, 0.79, 1.42, 1.25, "shield", "slim", 3, 4),
    Design("Corvane", "Regent", 0.93, 0.84, 1.46, 1.40, "slats", "square", 4, 5),
    Design("Corvane", "Tundis", 0.95, 1.02, 1.76, 1.20, "slats", "round", 4, 6),
    Design("Delmara", "Sprite", 0.86, 0.81, 1.48, 1.00, "slot", "swept", 6, 7),
    Design("Delmara", "Cargo", 0.96, 1.04, 1.92, 0.85, "mesh", "swept", 6, 8),
    Design("Eskel", "Norra", 0.91, 0.86, 1.52, 1.25, "split", "slim", 5, 9),
    Design("Eskel", "Fjell", 0.94, 0.95, 1.66, 1.15, "shield", "square", 5, 10),
)


@dataclass(frozen=True)
class Car:
    design: Design
    colour: str  # one of domain.vehicles.COLOURS
    plate: str
    trim: int  # seeds what tells two cars of one model and colour apart


def random_plate(rng: np.random.Generator) -> str:
    letters = "".join(rng.choice(list(_LETTERS), 5))
    return f"{letters[:2]}{rng.integers(2, 10)}{rng.integers(2, 10)}{letters[2:]}"


def random_colour(rng: np.random.Generator) -> str:
    return str(rng.choice(list(PAINTS), p=_POPULARITY))


def random_design(rng: np.random.Generator) -> Design:
    """A model outside the catalogue: one body, with the grille and lamps of others."""
    body, grille, lamps = (DESIGNS[i] for i in rng.integers(len(DESIGNS), size=3))
    shape = body.half_width, body.bonnet, body.roof, body.nose
    return Design("", "", *shape, grille.grille, lamps.lamps, grille.badge, int(rng.integers(1 << 30)))
