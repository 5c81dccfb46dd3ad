"""Pairs of half faces that show one model on two cars, made from photographs that name no model.

A face is bent into a model that does not exist. Its left half and its mirrored right half then have the same
shapes, with other reflections and surroundings; and each is given another paint, light and cut.
"""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from training.faces import BLACK, MARGIN, TrainFace, from_elsewhere, paintwork
from vehicle_gui.vision.face import BLANK, PLATE_CENTRE, shown
from vehicle_gui.vision.make_model.shapes import HALF_WIDTH, HEIGHT, lifted

SIZE = HALF_WIDTH, HEIGHT
# Two cars of a model are cut nearly alike. A network that must overlook more also confuses more models.
REACH = 0.15
# A coarse grid over the half, in the face's pixels from the plate's centre.
_X, _Y = np.meshgrid(np.arange(8, 144, 16) - PLATE_CENTRE[0], np.arange(8, 160, 16) - PLATE_CENTRE[1])
_NOISE = np.random.default_rng(0).normal(size=(600, 600)).astype(np.float32)

Design = tuple[np.ndarray, np.ndarray]  # where on the photographed face each point of the grid lies


@dataclass(frozen=True, eq=False)
class Source:
    layers: np.ndarray  # grey, how far it is paint, and 255 inside the frame
    paint: float  # its grey
    plate_size: np.ndarray

    @classmethod
    def of(cls, face: TrainFace) -> "Source":
        paint, share = paintwork(face)
        grey = cv2.cvtColor(face.wide, cv2.COLOR_BGRA2GRAY)
        layers = np.dstack([grey, (255 * share).astype(np.uint8), face.wide[..., 3]])
        return cls(layers, float(np.exp(paint).mean()), face.plate_size)


def _noise(dice: Random, width: int, height: int) -> np.ndarray:
    x, y = dice.randrange(len(_NOISE) - width), dice.randrange(len(_NOISE) - height)
    return _NOISE[y : y + height, x : x + width]


def design(dice: Random) -> Design:
    """Any framing from a whole face to a stretched ready-cut one, with its parts pushed about."""

    def bend() -> np.ndarray:
        return 5 * cv2.resize(_noise(dice, 3, 4), _X.shape[::-1], interpolation=cv2.INTER_CUBIC)

    zoom = dice.uniform(0.75, 1.15)
    y = (_Y + dice.uniform(-5, 25)) * zoom * np.exp(dice.triangular(-0.5, 0.2, 0))
    return _X * zoom + bend() * np.abs(_X) / 80, y + bend() + dice.gauss(0, 8) * (_X / 100) ** 2


def half(source: Source, model: Design, side: int, scenery: Source, dice: Random) -> np.ndarray:
    """As the network takes it. `side` is 1 for the left and -1 for the right; the paint mirrors `scenery`."""
    x, y = from_elsewhere(*model, dice, REACH)
    places = cv2.resize(np.dstack([side * x, y]).astype(np.float32), SIZE)
    grey, paint, inside = cv2.split(
        cv2.remap(source.layers, places + np.float32(PLATE_CENTRE + MARGIN), None, cv2.INTER_LINEAR)
    )
    car = _repainted(grey, paint * np.float32(1 / 255), source.paint, scenery, dice)
    image = _photographed(_lit(car, dice), dice)
    image[inside < 250] = BLANK
    if dice.random() < 0.15:
        image[: dice.randrange(HEIGHT // 3)] = BLANK
    across, down = source.plate_size / 2 + (dice.uniform(5, 12), dice.uniform(4, 8))
    image[(np.abs(places[..., 0]) < across) & (np.abs(places[..., 1]) < down)] = BLANK
    return cv2.merge([lifted(image), shown(image)])


def _repainted(
    grey: np.ndarray, share: np.ndarray, paint: float, scenery: Source, dice: Random
) -> np.ndarray:
    car = grey.astype(np.float32)
    if dice.random() < 0.7:
        change = np.float32(dice.uniform(np.log(25), np.log(250)) - np.log(paint))
        car = (car + BLACK) * np.exp(share * change) - BLACK
    if dice.random() < 0.6:  # the bonnet reflects most
        y, x = (dice.randrange(room) for room in np.subtract(scenery.layers.shape[:2], grey.shape))
        fade = np.clip((dice.uniform(0.2, 0.8) * HEIGHT - np.arange(HEIGHT, dtype=np.float32)) / 15, 0.15, 1)
        mirrored = scenery.layers[y : y + HEIGHT, x : x + HALF_WIDTH, 0]
        car += share * fade[:, None] * dice.uniform(0.1, 0.6) * mirrored
    return car


def _lit(car: np.ndarray, dice: Random) -> np.ndarray:
    if dice.random() < 0.5:  # shadows
        car *= np.exp(cv2.resize(0.3 * _noise(dice, 3, 4), SIZE))
    if dice.random() < 0.15:  # a lit lamp
        glare = np.zeros((HEIGHT // 6, HALF_WIDTH // 6), np.float32)
        centre, size = (dice.randint(1, 8), dice.randint(3, 13)), (dice.randint(1, 3), dice.randint(1, 2))
        cv2.ellipse(glare, centre, size, dice.uniform(0, 60), 0, 360, dice.uniform(100, 300), cv2.FILLED)
        car += cv2.resize(cv2.blur(glare, (2, 2)), SIZE)
    if dice.random() < 0.15:  # a barrier arm
        y = dice.randrange(HEIGHT)
        end = dice.randint(10, HALF_WIDTH), y + round(dice.gauss(0, 6))
        cv2.line(car, (0, y), end, dice.uniform(170, 255), dice.randint(5, 12))
    return car.clip(0, 255)


def _photographed(car: np.ndarray, dice: Random) -> np.ndarray:
    """Down to a fifth of the light, where little but the lamps and the chrome is left."""
    gamma, gain = np.exp(dice.uniform(-0.4, 0.5)), np.exp(dice.triangular(-1.6, 0.5, 0.1))
    haze = max(0, dice.uniform(-0.5, 0.25))
    image = cv2.pow(car / 255, gamma) * np.float32(255 * gain * (1 - haze)) + 150 * haze
    if dice.random() < 0.12:
        image = cv2.GaussianBlur(image, (5, 5), dice.uniform(0.4, 1.2))
    image = (image + dice.uniform(0, 2.5) * _noise(dice, *SIZE)).clip(0, 255).astype(np.uint8)
    if dice.random() < 0.3:  # harder squeezing would teach the network to ignore a grille's mesh
        squeezed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(85, 95)])[1]
        image = cv2.imdecode(squeezed, cv2.IMREAD_GRAYSCALE)
    return image
