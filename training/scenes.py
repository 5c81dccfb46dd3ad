"""Training pictures for the detector: photographs moved, tilted, relit and given other plates."""

from dataclasses import dataclass, field
from functools import cache
from random import Random

import cv2
import numpy as np

from training.augment import degrade, tilt
from training.drawn_plates import any_colour, draw_plate, lettering, mount, paint_out, stamp
from training.labels import PhotoLabel
from vehicle_gui.vision.detector import pass_sizes

WIDTH, HEIGHT = 320, 256
# The small, varied sets teach the most about cameras that we have never seen.
SHARES = {
    "plates-cn": 2.2,
    "plates-us": 1.7,
    "plates-eu": 0.8,
    "street": 1.8,
    "gate": 1.3,
    "motorbikes": 0.4,
    "drawn": 0.4,
}


@dataclass
class PlacedVehicle:
    box: np.ndarray | None
    face: np.ndarray
    seen: np.ndarray  # the part of the face that is in the picture
    corners: np.ndarray | None
    view: str | None

    def placed(self, left: int, limits: tuple[int, ...]) -> "PlacedVehicle":
        """The same vehicle, in a picture that was pasted at `left` into a wider one."""
        shift = np.array([left, 0, left, 0])
        shown = self.corners is not None and 0 <= self.corners[:, 0].mean() < limits[0]
        return PlacedVehicle(
            None if self.box is None else np.clip(self.box, 0, limits) + shift,
            self.face + shift,
            np.clip(self.seen, 0, limits) + shift,
            self.corners + shift[:2] if shown else None,
            self.view,
        )


@dataclass
class Scene:
    image: np.ndarray
    vehicles: list[PlacedVehicle] = field(default_factory=list)
    unlabelled: list[np.ndarray] = field(default_factory=list)


def pick(labels: list[PhotoLabel], dice: Random, count: int) -> list[PhotoLabel]:
    sizes = {name: sum(p.collection == name for p in labels) for name in {p.collection for p in labels}}
    return dice.choices(
        labels, [SHARES.get(p.collection, 1.0) / sizes[p.collection] for p in labels], k=count
    )


@cache
def photograph(path: str) -> np.ndarray:
    return cv2.imread(path)


def moved_box(sides: list[float], warp: np.ndarray) -> np.ndarray:
    """Turning a box would swell it, so it is fitted to the ellipse inside it."""
    centre = warp @ ((sides[0] + sides[2]) / 2, (sides[1] + sides[3]) / 2, 1)
    half = np.linalg.norm(warp[:, :2] * (sides[2] - sides[0], sides[3] - sides[1]), axis=1) / 2
    return np.concatenate([centre - half, centre + half])


def view_of(photo: PhotoLabel, dice: Random, width: int, height: int, zoom: float) -> Scene:
    source = photograph(photo.path)
    size = np.array(source.shape[1::-1])
    face = np.array(dice.choice(photo.vehicles).face)
    scale = pass_sizes(*size)[-1][0] / size[0] * zoom
    scale = max(scale, 34 / (face[2] - face[0]))
    if dice.random() < 0.06:  # an image that is already a face
        scale = width / (face[2] - face[0]) * dice.uniform(0.8, 1.2)
    small = (
        cv2.resize(source, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 0.6 else source
    )
    flip = dice.random() < 0.3
    linear = tilt(dice) * (-1 if flip else 1, 1) * scale
    inside = np.clip(face, 0, [*size, *size])
    focus = (inside[:2] + inside[2:]) / 2 if dice.random() < 0.9 else size * (dice.random(), dice.random())
    spot = np.array([width * dice.triangular(-0.05, 1.05), height * dice.triangular(0, 1.1, 0.6)])
    shift = spot - linear @ focus
    if dice.random() < 0.75:  # fill the picture, as far as the photograph reaches
        slack = np.abs((width, height) - scale * size) / 2
        centred = np.array([width, height]) / 2 - linear @ size / 2
        shift = np.clip(shift, centred - slack, centred + slack)
    warp = np.column_stack([linear, shift])
    from_small = warp * (*(size / small.shape[1::-1]), 1)
    ground = dice.choice(((128, 128, 128), (0, 0, 0), any_colour(dice, 60, 160)))
    scene = Scene(cv2.warpAffine(small, from_small, (width, height), borderValue=ground))
    scene.unlabelled = [moved_box(box, warp) for box in photo.unlabelled]
    for vehicle in photo.vehicles:
        corners = None
        if vehicle.corners:
            corners = (np.array(vehicle.corners) @ linear.T + warp[:, 2])[
                [1, 0, 3, 2] if flip else slice(None)
            ]
            if (chance := dice.random()) < 0.08:
                paint_out(scene.image, corners)
                corners = None
            elif chance < (0.6 if photo.collection == "fronts" else 0.35):
                corners = mount(scene.image, draw_plate(dice), corners, dice)
        elif photo.collection == "fronts":
            scene.unlabelled.append(moved_box(vehicle.face, warp))
        seen = moved_box(np.clip(vehicle.face, 0, [*size, *size]), warp)
        box = vehicle.box and moved_box(vehicle.box, warp)
        scene.vehicles.append(PlacedVehicle(box, moved_box(vehicle.face, warp), seen, corners, vehicle.view))
    add_lettering(scene, dice)
    return scene


def add_lettering(scene: Scene, dice: Random) -> None:
    """Burnt-in text, signs and lettering on bodywork, none of which is a plate."""
    height, width = scene.image.shape[:2]
    for _ in range(dice.choice((0, 0, 1, 2))):
        ink, tall = lettering(dice), dice.uniform(5, 18)
        left, top = dice.uniform(0, 0.8 * width), dice.choice((2, height - tall - 2, dice.uniform(0, height)))
        sides = np.array([left, top, left + tall * ink.shape[1] / 64, top + tall])
        plates = [v.corners for v in scene.vehicles if v.corners is not None]
        if any(np.all(c.min(0) < sides[2:] + 4) and np.all(c.max(0) > sides[:2] - 4) for c in plates):
            continue
        whole, colour = (width, height, width, height), dice.choice(((255,) * 3, (0,) * 3, any_colour(dice)))
        if dice.random() < 0.3:
            board = tuple(255 - channel for channel in colour)
            stamp(
                scene.image, np.full((2, 2), 255, np.uint8), (sides + np.array([-3, -2, 3, 2])) / whole, board
            )
        stamp(scene.image, ink, sides / whole, colour)


def draw_scene(photos: list[PhotoLabel], dice: Random) -> Scene:
    """One photograph, or two smaller ones side by side."""
    if dice.random() < 0.55:
        scene = view_of(photos[0], dice, WIDTH, HEIGHT, np.exp(dice.uniform(-0.3, 0.35)))
    else:
        parting, scene = dice.randrange(112, 209, 16), Scene(np.empty((HEIGHT, WIDTH, 3), np.uint8))
        for photo, left, right in zip(photos, (0, parting), (parting, WIDTH), strict=True):
            part = view_of(photo, dice, right - left, HEIGHT, np.exp(dice.uniform(-0.9, 0.15)))
            scene.image[:, left:right] = part.image
            limits = (right - left, HEIGHT) * 2
            scene.unlabelled += [
                np.clip(box, 0, limits) + np.array([left, 0, left, 0]) for box in part.unlabelled
            ]
            scene.vehicles += [vehicle.placed(left, limits) for vehicle in part.vehicles]
    scene.image = degrade(scene.image, dice)
    return scene
