"""Made-up makes and models. A model is a number; its cars share a face, each with flaws of its own."""

from functools import cache

import numpy as np
from PIL import Image

from tests.factories import add_sighting, at, encoded, plate_name
from vehicle_gui.services import registry_import

MODELS = [("Toyota", "Camry"), ("Toyota", "Yaris"), ("Kia", "Rio"), ("Ford", "Focus"), ("Opel", "Astra")]
NAMES = [" ".join(model) for model in MODELS]


@cache
def face(model, car, visit=0):
    design, flaws = np.random.default_rng([4, model]), np.random.default_rng([5, model, car])
    half = np.full((160, 128), 170, np.uint8)
    for dice, count in (design, 40), (flaws, 3):
        for x, y, width, height, grey in dice.integers((0, 0, 6, 6, 0), (120, 150, 40, 25, 255), (count, 5)):
            half[y : y + height, x : x + width] = grey
    pixels = np.roll(np.hstack([half, half[:, ::-1]]), (car % 3 - 1, visit % 3 - 1), (0, 1))
    return encoded(Image.fromarray(pixels).convert("RGB"))


def plate(model, car):
    return plate_name(100 * model + car)


def drive(site, model, car, visit=0, wearing=None, **options):
    time = at(24 * visit, minutes=20 * model + car)
    return add_sighting(
        site,
        wearing or plate(model, car),
        100 * model + car,
        time,
        face_jpeg=face(model, car, visit),
        colour="white",
        keep=False,
        **options,
    )


def traffic(site, models=3, cars=5):
    """The sighting of each model and car."""
    with site.db.write(durable=False):
        return {(model, car): drive(site, model, car) for model in range(models) for car in range(cars)}


def register(site, cars, wrong=None):
    """Imports a registry of `(model, car)` pairs. `wrong` gives some of them another model."""
    rows = [(plate(*car), *MODELS[(wrong or {}).get(car, car[0])], "white") for car in cars]
    path = site.folder.parent / "registry.csv"
    path.write_text("\n".join(map(",".join, [("plate", "make", "model", "colour"), *rows])))
    registry_import.import_file(site, path)
