"""One camera frame: road, cars, light, lens blur, sensor noise and a caption."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vehicle_gui.demo.drawing.canvas import HEIGHT, WIDTH, Lens
from vehicle_gui.demo.drawing.cars import DESIGNS, Car, random_colour, random_design, random_plate
from vehicle_gui.demo.drawing.road import LANE, empty_road
from vehicle_gui.demo.drawing.vehicle import draw_car
from vehicle_gui.domain.vehicles import Detection


@dataclass(frozen=True)
class Viewpoint:
    lens: Lens
    road: int  # seeds the surface
    lanes: int = 1


@dataclass(frozen=True)
class DrawnVehicle:
    detection: Detection
    plate: str
    colour: str


@dataclass(frozen=True)
class Scene:
    image: np.ndarray  # BGR
    vehicles: tuple[DrawnVehicle, ...]


def draw_scene(
    viewpoint: Viewpoint, cars: Sequence[Car], daylight: float, caption: str, rng: np.random.Generator
) -> Scene:
    """At most one car per lane. `daylight` runs from 0, dusk, to 1, noon."""
    edge = viewpoint.lanes * LANE / 2 + 0.3
    image = empty_road(viewpoint.lens, viewpoint.road, (-edge, edge)).copy()
    lanes = (rng.permutation(viewpoint.lanes) - (viewpoint.lanes - 1) / 2) * LANE * 0.9
    drift = 0.25 / viewpoint.lanes**2
    places = [(x + rng.uniform(-drift, drift), rng.uniform(-0.3, 0.6)) for x in lanes[: len(cars)]]
    # The lane farthest from the camera is drawn first.
    order = sorted(zip(places, cars, strict=True), key=lambda pair: -pair[0][0] * viewpoint.lens.yaw)
    vehicles = tuple(
        DrawnVehicle(draw_car(image, car, viewpoint.lens, place, rng), car.plate, car.colour)
        for place, car in order
    )
    image = _expose(image, daylight, rng)
    image[:24] //= 3
    text = f"SYNTHETIC   {caption}"
    cv2.putText(image, text, (8, 17), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (235, 235, 235), 1, cv2.LINE_AA)
    return Scene(image, vehicles)


def random_scene(seed: int) -> Scene:
    """Any road, light and cars: 10% are empty and 20% have two vehicles."""
    rng = np.random.default_rng(seed)
    count = int(rng.choice(3, p=(0.1, 0.7, 0.2)))
    two_lanes = count == 2 or rng.random() < 0.15
    scale = rng.uniform(196, 206) if two_lanes else rng.uniform(205, 290)
    lens = Lens(rng.uniform(14, 26), rng.uniform(-16, 16), rng.uniform(9, 14), scale)
    cars = [
        Car(
            DESIGNS[rng.integers(len(DESIGNS))] if rng.random() < 0.7 else random_design(rng),
            random_colour(rng),
            random_plate(rng),
            int(rng.integers(1 << 30)),
        )
        for _ in range(count)
    ]
    caption = f"CAM{rng.integers(1, 20):02}   2026-03-{rng.integers(1, 29):02} 08:{rng.integers(60):02}:30"
    return draw_scene(Viewpoint(lens, int(rng.integers(8)), 1 + two_lanes), cars, rng.random(), caption, rng)


def _expose(image: np.ndarray, daylight: float, rng: np.random.Generator) -> np.ndarray:
    warmth = (1 - daylight) * rng.uniform(-0.04, 0.09)
    gains = (0.74 + 0.34 * daylight) * rng.uniform(0.94, 1.06) * np.array([1 - warmth, 1, 1 + warmth])
    haze = np.full((3, 1), rng.uniform(0, 10))
    image = cv2.transform(image, np.hstack([np.diag(gains), haze]))
    image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.45, 0.75), sigmaY=rng.uniform(0.5, 0.95))
    x, y = rng.integers(64, size=2)
    grain = 0.5 - 0.3 * daylight
    return cv2.addWeighted(image, 1, _noise()[y : y + HEIGHT, x : x + WIDTH], grain, -128 * grain)


@cache
def _noise() -> np.ndarray:
    rng = np.random.default_rng(0)
    noise = 128 + 9 * rng.standard_normal((HEIGHT + 64, WIDTH + 64, 1), np.float32)
    return np.repeat(noise.clip(0, 255).astype(np.uint8), 3, axis=2)
