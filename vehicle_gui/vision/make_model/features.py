"""From a look to the vector that names a face: its bag of expressions, joined by its shapes and shading."""

from dataclasses import dataclass

import numpy as np

from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.learn.boe.expressions import Dictionary
from vehicle_gui.vision.make_model.look import WHOLE, Framing, Look, look_at

GRID = (5, 3)  # rows and columns over half a face; the other half is mirrored onto it
# Of the joined vector's squared length.
SHARES = {"expressions": 0.3, "shapes": 0.6, "shading": 0.1}


def counts(look: Look, dictionary: Dictionary, recipe: Recipe) -> np.ndarray:
    """(regions, expressions)."""
    return dictionary.histogram(look.descriptors, look.places, GRID if recipe.regions else (1, 1))


def vector(look: Look, histogram: np.ndarray, recipe: Recipe) -> np.ndarray:
    """Of length 1."""
    if not recipe.joined:
        return unit(histogram)
    parts = {"expressions": histogram} | look.others
    return np.concatenate([unit(part) * np.float32(SHARES[name] ** 0.5) for name, part in parts.items()])


def unit(values: np.ndarray) -> np.ndarray:
    return (values / max(float(np.linalg.norm(values)), 1e-6)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Encoder:
    """Looks to short vectors with the same dot products as the long ones."""

    recipe: Recipe
    dictionary: Dictionary
    # Standardise the counts, as the paper does; unused when they are on a square-root scale.
    mean: np.ndarray
    spread: np.ndarray
    axes: np.ndarray  # (short, long)
    framing: Framing = WHOLE

    def look(self, jpeg: bytes) -> Look:
        return look_at(jpeg, self.recipe, self.framing)

    def long(self, look: Look) -> np.ndarray:
        histogram = counts(look, self.dictionary, self.recipe).ravel()
        scaled = np.sqrt(histogram) if self.recipe.regions else (histogram - self.mean) / self.spread
        return vector(look, scaled, self.recipe)

    def short(self, look: Look) -> np.ndarray:
        return self.axes @ self.long(look)
