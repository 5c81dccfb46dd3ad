"""The train vehicles' faces, and the ways in which one vehicle's face changes between visits."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np

from training.augment import degrade
from training.labels import load_labels
from training.photographs import photographs
from vehicle_gui.vision.face import BLANK, FACE_SIZE, HEIGHT, PLATE_CENTRE, WIDTH, plate_alignment

MARGIN = 32  # around a stored face, so that a shifted cut still shows the picture
GREY = (BLANK,) * 3


@dataclass(frozen=True, eq=False)
class TrainFace:
    collection: str
    path: str
    vehicle: str  # the same for every picture of one vehicle from one side
    visit: str
    make_model: str
    corners: list[list[float]]
    wide: np.ndarray  # the aligned face and its margin; the fourth channel is 255 inside the frame
    plate: np.ndarray  # the plate's corners in the face


def train_faces(without: tuple[str, ...] = ()) -> list[TrainFace]:
    rows = {photo.key: photo.rows for photo in photographs("train")}
    faces = []
    for photo in load_labels((*without, "motorbikes", "drawn")):
        image = cv2.cvtColor(cv2.imread(photo.path), cv2.COLOR_BGR2BGRA)
        key = f"{photo.collection}/{Path(photo.path).name}"
        for label, row in zip(photo.vehicles, rows[key], strict=True):
            if label.corners is None:
                continue
            to_face = cv2.invertAffineTransform(to_frame := plate_alignment(label.corners))
            if np.hypot(*to_frame[:, 0]) < 0.5:  # too few pixels to learn from
                continue
            size = (2 * (WIDTH + 2 * MARGIN), 2 * (HEIGHT + 2 * MARGIN))
            wide = cv2.warpAffine(
                image, 2 * (to_face + np.array([0, 0, MARGIN])), size, borderValue=(*GREY, 0)
            )
            faces.append(
                TrainFace(
                    photo.collection,
                    photo.path,
                    f"{row.get('plate') or key} {label.view}",
                    row.get("visit") or key,
                    row.get("make_model", ""),
                    label.corners,
                    cv2.resize(wide, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
                    np.array(label.corners) @ to_face[:, :2].T + to_face[:, 2],
                )
            )
    return faces


def _viewpoint(dice: Random, reach: float) -> np.ndarray:
    """Where each pixel of the face comes from, when the camera and the plate's corners have moved."""
    x, y = np.meshgrid((np.arange(16) + 0.5) * WIDTH / 16, (np.arange(10) + 0.5) * HEIGHT / 10)
    x, y = x - PLATE_CENTRE[0], y - PLATE_CENTRE[1]

    def some(spread: float) -> float:
        return dice.gauss(0, spread * reach)

    # The wings curve away from the plate, and the bonnet slopes away above it.
    depth = x**2 / 330 + np.maximum(-y - 25, 0) * 0.6
    zoom, turn = np.exp(some(0.06)) * (1 + some(0.07) * depth / 50), some(0.04)
    across = zoom * (x + (turn + some(0.04)) * y) + some(0.2) * depth + some(3)
    down = zoom * (np.exp(some(0.07)) * y - turn * x) + some(0.16) * depth + some(2)
    if dice.random() < 0.5:  # vehicles are symmetric; their light and their surroundings are not
        across = -across
    grid = np.dstack([across, down]) + PLATE_CENTRE + MARGIN
    return cv2.resize(grid.astype(np.float32), FACE_SIZE)


def _obstruct(face: np.ndarray, dice: Random) -> np.ndarray:
    if dice.random() < 0.35:  # a barrier arm or a post
        start = dice.choice((0, WIDTH)), dice.randrange(HEIGHT)
        end = dice.randint(40, WIDTH - 40), start[1] + round(dice.gauss(0, 15))
        cv2.line(face, start, end, [dice.randint(170, 255)] * 3, dice.randint(8, 18))
    if dice.random() < 0.35:  # lit lamps and reflections
        glare = np.zeros((HEIGHT // 8, WIDTH // 8, 3), np.uint8)
        x, y, size = dice.randint(2, 9), dice.randint(2, 12), (dice.randint(1, 3), dice.randint(0, 2))
        for centre in (x, y), (WIDTH // 8 - 1 - x if dice.random() < 0.6 else dice.randrange(32), y):
            cv2.ellipse(glare, centre, size, 0, 0, 360, (dice.randint(150, 255), 245, 255), cv2.FILLED)
        face = cv2.add(face, cv2.resize(cv2.blur(glare, (2, 2)), FACE_SIZE))
    return face


def _window(dice: Random) -> np.ndarray:
    """What a frame leaves of the face: all of it, a close-up, or all but the top."""
    left, top, right, bottom = -40, -40, WIDTH + 40, HEIGHT + 40
    if (kind := dice.random()) < 0.25:
        left, top, right = dice.uniform(0, 75), dice.uniform(-40, 50), WIDTH - dice.uniform(0, 75)
    elif kind < 0.45:
        top = dice.uniform(0, 65)
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    outline = np.array([[end + dice.gauss(0, 7) for end in corner] for corner in corners], np.int32)
    return cv2.fillPoly(np.zeros((HEIGHT, WIDTH), np.uint8), [outline], 255)


def another_visit(face: TrainFace, dice: Random, reach: float = 1.0) -> np.ndarray:
    """The face as another day's picture might show it."""
    moved = cv2.remap(face.wide, _viewpoint(dice, reach), None, cv2.INTER_LINEAR)
    image = _obstruct(cv2.cvtColor(moved, cv2.COLOR_BGRA2BGR), dice)
    image = degrade(image, dice, keep_colour=dice.random() < 0.8)
    inside = (moved[..., 3] > 250).astype(np.uint8)
    result = cv2.copyTo(image, inside & _window(dice), np.full_like(image, BLANK))
    half = np.ptp(face.plate, axis=0) / 2 + (dice.uniform(8, 13), dice.uniform(5, 10))
    first, last = np.rint([PLATE_CENTRE - half, PLATE_CENTRE + half]).astype(int).tolist()
    return cv2.rectangle(result, first, last, GREY, cv2.FILLED)
