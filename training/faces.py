"""The train vehicles' faces, and the ways in which one vehicle's face changes between visits."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from training.augment import degrade
from training.photographs import Photograph, Row, labelled_box, photographs
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.signature import COMPARABLE
from vehicle_gui.domain.vehicles import Detection
from vehicle_gui.vision.detector import detect
from vehicle_gui.vision.face import (
    BLANK,
    FACE_SIZE,
    HEIGHT,
    PLATE_CENTRE,
    WIDTH,
    Face,
    cut_face,
    plate_alignment,
)

MARGIN = 32  # around a stored face, so that a shifted cut still shows the picture
GREY = (BLANK,) * 3
BLACK = 12  # added to pixels before their logarithm is taken
# BGR: white, silver, grey, black, red, wine, blue, navy, green, beige, brown and yellow.
PAINTS = [
    *((245, 245, 245), (175, 172, 168), (95, 92, 90), (36, 34, 32), (50, 40, 200), (50, 35, 120)),
    *((190, 110, 50), (90, 50, 32), (75, 120, 55), (125, 165, 190), (50, 70, 105), (50, 195, 225)),
]
# From the logarithms of blue, green and red, in units of what still passes for one paint.
_LIGHT_AND_TINTS = np.array([[0.55, 0.55, 0.55], [2.5, 0, -2.5], [1.7, -3.4, 1.7]], np.float32)


@dataclass(frozen=True, eq=False)
class TrainFace:
    collection: str
    plate: str  # the picture's name, where the plate is not known
    view: str
    visit: str
    make_model: str
    cut: Face  # as the app cuts it
    wide: np.ndarray  # the same with a margin and its plate; the fourth channel is 255 inside the frame
    plate_size: np.ndarray  # in the face's pixels

    @property
    def vehicle(self) -> tuple[str, str]:
        """The same for every picture of one vehicle from one side."""
        return self.plate, self.view


def detection_of(row: Row, found: list[Detection]) -> Detection | None:
    """The vehicle that a label row is about: the widest plate, of those in the row's box if it has one."""
    box = labelled_box(row)
    plated = [
        (one.plate_box.w, at)
        for at, one in enumerate(found)
        if one.plate_box and (not box or Box.between(*box).contains(one.plate_box.centre))
    ]
    return found[max(plated)[1]] if plated else None


def train_faces(without: Collection[str] = ()) -> list[TrainFace]:
    """Found by the shipped detector, so that they carry the errors that the verifier will meet."""
    faces = []
    for photo in photographs("train"):
        if photo.collection in (*without, "motorbikes"):
            continue
        image = cv2.imread(str(photo.path))
        found = detect(image)
        for row in photo.rows:
            if (one := detection_of(row, found)) and (face := _train_face(photo, row, image, one)):
                faces.append(face)
    return faces


def _train_face(photo: Photograph, row: Row, image: np.ndarray, found: Detection) -> TrainFace | None:
    cut = cut_face(image, found)
    if not found.plate_corners or cut.quality < COMPARABLE:
        return None
    to_face = cv2.invertAffineTransform(plate_alignment(found.plate_corners))
    wide = cv2.warpAffine(
        cv2.cvtColor(image, cv2.COLOR_BGR2BGRA),
        2 * (to_face + np.array([0, 0, MARGIN])),
        (2 * (WIDTH + 2 * MARGIN), 2 * (HEIGHT + 2 * MARGIN)),
        borderValue=(*GREY, 0),
    )
    return TrainFace(
        photo.collection,
        row.get("plate") or photo.key,
        row.get("view") or "front",
        row.get("visit") or photo.key,
        row.get("make_model", ""),
        cut,
        cv2.resize(wide, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        np.ptp(np.array(found.plate_corners) @ to_face[:, :2].T, axis=0),
    )


def paintwork(face: TrainFace) -> tuple[np.ndarray, np.ndarray]:
    """The logarithms of the paint's blue, green and red; and how far each pixel of `wide` is paint."""
    shades = np.log(cv2.blur(face.wide[..., :3].astype(np.float32) + BLACK, (3, 3)))
    # Bonnet and boot lie above the plate; what is near their colour is paint.
    above = np.s_[MARGIN : MARGIN + 70 : 4, MARGIN + 70 : -MARGIN - 70 : 4]
    seen = shades[above][face.wide[above][..., 3] > 0]
    paint = np.median(seen if len(seen) else shades[MARGIN + 90, ::4], axis=0)
    off = cv2.transform(shades - paint, _LIGHT_AND_TINTS)
    return paint, 1 / (1 + cv2.transform(off * off, np.ones((1, 3))) ** 2)


def repainted(face: TrainFace, dice: Random) -> TrainFace:
    """The same vehicle in another colour, which makes it another vehicle: a clone of the right model."""
    pixels, (paint, share) = face.wide[..., :3].astype(np.float32) + BLACK, paintwork(face)
    changes = np.log(dice.sample(PAINTS, len(PAINTS))) - paint
    change = next(one for one in changes if np.linalg.norm(_LIGHT_AND_TINTS @ one) > 1.1).astype(np.float32)
    painted = np.clip(pixels * np.exp(share[..., None] * change) - BLACK, 0, 255).astype(np.uint8)
    return replace(face, wide=np.dstack([painted, face.wide[..., 3]]))


def from_elsewhere(x: np.ndarray, y: np.ndarray, dice: Random, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """Where these places, counted from the plate, lie when the camera and the plate's corners have moved."""

    def some(spread: float) -> float:
        return dice.gauss(0, spread * reach)

    # The wings curve away from the plate, and the bonnet slopes away above it.
    depth = x**2 / 330 + np.maximum(-y - 25, 0) * 0.6
    zoom, turn = np.exp(some(0.06)) * (1 + some(0.07) * depth / 50), some(0.04)
    across = zoom * (x + (turn + some(0.04)) * y) + some(0.2) * depth + some(3)
    return across, zoom * (np.exp(some(0.07)) * y - turn * x) + some(0.16) * depth + some(2)


def _viewpoint(dice: Random, reach: float) -> np.ndarray:
    """Where each pixel of the face comes from, on another visit."""
    x, y = np.meshgrid((np.arange(16) + 0.5) * WIDTH / 16, (np.arange(10) + 0.5) * HEIGHT / 10)
    across, down = from_elsewhere(x - PLATE_CENTRE[0], y - PLATE_CENTRE[1], dice, reach)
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
    half = face.plate_size / 2 + (dice.uniform(8, 13), dice.uniform(5, 10))
    first, last = np.rint([PLATE_CENTRE - half, PLATE_CENTRE + half]).astype(int).tolist()
    return cv2.rectangle(result, first, last, GREY, cv2.FILLED)
