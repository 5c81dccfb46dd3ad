"""Who drives past which camera and when, with a few frauds among them."""

from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from vehicle_gui.demo.drawing.canvas import Lens
from vehicle_gui.demo.drawing.cars import DESIGNS, Car, random_colour, random_plate
from vehicle_gui.demo.drawing.scene import Viewpoint

SPAN = timedelta(days=3)
_CARS_PER_MODEL = 7
_EMPTY_FRAMES = 6
# An honest car passes at most once in each slot, early enough to drive to any other camera by the next.
_SLOTS, _REST = 12, timedelta(hours=2)


@dataclass(frozen=True)
class DemoCamera:
    name: str
    position: tuple[float, float]
    viewpoint: Viewpoint


CAMERAS = (
    DemoCamera("Demo North Gate", (52.62, -1.40), Viewpoint(Lens(19, 7, 11, 262), road=1)),
    DemoCamera("Demo Ring Road", (52.41, -1.12), Viewpoint(Lens(21, -4, 13, 202), road=2, lanes=2)),
    DemoCamera("Demo Harbour", (52.10, -1.55), Viewpoint(Lens(17, -8, 10, 246), road=4)),
)


@dataclass(frozen=True)
class Shot:
    """One frame that a camera takes."""

    camera: DemoCamera
    after: timedelta  # the start of the traffic
    cars: tuple[Car, ...]


@dataclass(frozen=True)
class Traffic:
    shots: list[Shot]
    registered: list[Car]
    wanted: str
    # The finding that each planted plate should get, perhaps among others. Only tests read this.
    planted: dict[str, str]


def plan_traffic(seed: int = 1) -> Traffic:
    rng = np.random.default_rng(seed)

    def new_car(model: int) -> Car:
        return Car(DESIGNS[model], random_colour(rng), random_plate(rng), int(rng.integers(1 << 30)))

    def trips(car: Car, slots: list[int]) -> list[Shot]:
        slot = SPAN / _SLOTS
        return [
            Shot(CAMERAS[rng.integers(len(CAMERAS))], slot * each + (slot - _REST) * rng.random(), (car,))
            for each in slots
        ]

    cars = [new_car(model) for _ in range(_CARS_PER_MODEL) for model in range(len(DESIGNS))]
    # Three owners, each with a cloner: of another model and colour, another model, another colour.
    pairs = [(0, "silver", 15, "red"), (4, "blue", 12, "blue"), (9, "white", 19, "green")]
    for owner, owner_colour, cloner, cloner_colour in pairs:
        cars[owner] = replace(cars[owner], colour=owner_colour)
        cars[cloner] = replace(cars[cloner], colour=cloner_colour)
    twinned, sold, wanted = cars[1], cars[3], cars[6]

    shots = [Shot(CAMERAS[i % len(CAMERAS)], SPAN * rng.random(), ()) for i in range(_EMPTY_FRAMES)]
    cloners = {cloner: owner for owner, _, cloner, _ in pairs}
    for number, car in enumerate(cars):
        slots = rng.permutation(_SLOTS - 1).tolist()
        if number in cloners:
            # A cloner was here under its own plate too, so "find this vehicle" has something to find.
            shots += trips(car, [0, 2, 4])
            shots += trips(replace(car, plate=cars[cloners[number]].plate), [7, 9])
        elif number in cloners.values():
            shots += trips(car, [1, 3, 6, 10])
        else:
            shots += trips(car, slots[: rng.integers(2, 5) if number >= len(DESIGNS) else 4])
    # The twin is the same car to the last detail, 58 km away two minutes later.
    shots += [
        Shot(CAMERAS[0], SPAN - timedelta(minutes=42), (twinned,)),
        Shot(CAMERAS[2], SPAN - timedelta(minutes=40), (twinned,)),
    ]
    shots += [Shot(camera, SPAN - timedelta(minutes=3), (new_car(i),)) for i, camera in enumerate(CAMERAS)]
    for index, shot in enumerate(shots):
        if shot.camera.viewpoint.lanes > 1 and shot.cars and rng.random() < 0.25:
            shots[index] = replace(shot, cars=(*shot.cars, new_car(int(rng.integers(len(DESIGNS))))))

    # The registry still has this plate on its owner's previous car.
    previous = replace(sold, design=DESIGNS[7], colour="yellow" if sold.colour != "yellow" else "blue")
    planted = {cars[owner].plate: "appearance" for owner in cloners.values()}
    planted |= {twinned.plate: "travel", sold.plate: "registry", wanted.plate: "watchlist"}
    registered = [previous if car is sold else car for car in cars]
    return Traffic(sorted(shots, key=lambda shot: shot.after), registered, wanted.plate, planted)
