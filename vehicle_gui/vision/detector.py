"""Finds every vehicle in a frame, with its face and its plate's corners.

The network answers with two maps. A cell of the vehicle map holds: the logit of a face's centre;
the way to that centre, in quarters of the face's width; the logarithms of the face's width and
height; the way to the vehicle's four sides, in face widths; the logit of a rear view. A cell of
the plate map holds: the logit of a plate's centre; the way to it; the logarithms of its width and
height; the sines of its slope and slant. The vehicle map is also trained at each plate, so a
plate names its own vehicle even where two overlap.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vehicle_gui.domain.geometry import Box, corners_of
from vehicle_gui.domain.vehicles import Detection, View
from vehicle_gui.vision.images import shrunk
from vehicle_gui.vision.networks import chance, run
from vehicle_gui.vision.plate_crops import SQUARE, rectified
from vehicle_gui.vision.plate_outline import Outline, outline

PLATE_STRIDE, PLATE_UNIT = 8, 24.0
VEHICLE_STRIDE, VEHICLE_UNIT = 16, 96.0
# Candidates are cheap, since the outliner has the last word on plates.
PLATE_CANDIDATE, VEHICLE_CANDIDATE = 0.12, 0.2
SURE_PLATE, SURE_VEHICLE = 0.25, 0.45
PLAIN_PLATE = 0.995  # the outliner alone; the detector is unsure of plates in odd places, as on a van's door
MOST_CANDIDATES = 60
# On a face this narrow in a pass, the network often misplaces the plate; so it looks again, closer.
DISTANT_FACE, CLOSE_SIZE, CLOSE_REACH = 80, (160, 128), 1.5
SMALLEST_FACE = 90  # in the frame's pixels; a smaller face has no legible plate


@dataclass(frozen=True)
class Found:
    """A vehicle, with what only the plate reader needs to know of its plate."""

    box: Box
    face: Box
    rear_logit: float
    confidence: float
    plate: Outline | None = None

    @property
    def detection(self) -> Detection:
        rear = float(chance(np.array(self.rear_logit)))
        corners = corners_of(self.plate.corners.tolist()) if self.plate else None
        view: View = "rear" if rear > 0.5 else "front"
        return Detection(self.box, self.face, corners, self.confidence, view, max(rear, 1 - rear))


def pass_sizes(width: int, height: int) -> list[tuple[int, int]]:
    """The sizes at which a frame is looked at. A quarter of its size still shows a vehicle with a
    50-pixel plate; a large frame gets a small pass too, for vehicles that fill it."""
    longest = max(width, height)
    sides = [max(320, longest / 4)] if longest <= 1700 else [320, min(longest / 4, 2048)]
    cells = (round(side / 32) / longest for side in sides)  # the network takes multiples of 32 pixels
    return [(32 * max(1, round(width * scale)), 32 * max(1, round(height * scale))) for scale in cells]


class _Pass:
    """The network's two maps for a picture of `region`, read in the frame's own pixels."""

    def __init__(self, picture: np.ndarray, region: Box, frame: Box) -> None:
        self.frame, self.origin = frame, np.array([region.x, region.y])
        self.scale = np.array([region.w, region.h]) / picture.shape[1::-1]
        self.vehicle_map, self.plate_map = run("detector", picture)
        self.vehicle_heat = chance(self.vehicle_map[0])
        self.widest_face = np.inf

    def vehicles(self) -> list[Found]:
        found = (self._vehicle(*cell) for cell in _peaks(self.vehicle_heat, VEHICLE_CANDIDATE))
        return [vehicle for vehicle in found if vehicle.face.w <= self.widest_face]

    def plates(self) -> list[tuple[float, np.ndarray, Found]]:
        """Each plate's score, rough corners and vehicle."""
        heat, found = chance(self.plate_map[0]), []
        for row, column in _peaks(heat, PLATE_CANDIDATE):
            cells, values, weights = _around(self.plate_map, heat, row, column, PLATE_STRIDE)
            sizes = PLATE_UNIT * np.exp(values[:, 3:5])
            centre = weights @ (cells + values[:, 1:3] * np.sqrt(sizes.prod(1, keepdims=True)))
            slope, slant = np.clip(weights @ values[:, 5:7], -0.8, 0.8)
            axes = np.array([[np.sqrt(1 - slope**2), slope], [slant, np.sqrt(1 - slant**2)]])
            corners = centre + SQUARE * (weights @ sizes) @ axes
            carrier = self._vehicle(
                row * PLATE_STRIDE // VEHICLE_STRIDE, column * PLATE_STRIDE // VEHICLE_STRIDE
            )
            if carrier.face.w <= self.widest_face:
                found.append((float(heat[row, column]), self._in_frame(corners), carrier))
        return found

    def _in_frame(self, points: np.ndarray) -> np.ndarray:
        return self.origin + points * self.scale

    def _vehicle(self, row: int, column: int) -> Found:
        cells, values, weights = _around(self.vehicle_map, self.vehicle_heat, row, column, VEHICLE_STRIDE)
        sizes = VEHICLE_UNIT * np.exp(values[:, 3:5])
        centre, size = weights @ (cells + values[:, 1:3] * sizes[:, :1] / 4), weights @ sizes
        sides = weights @ (np.tile(cells, 2) + values[:, 5:9] * sizes[:, :1])
        face = Box.between(*self._in_frame(np.array([centre - size / 2, centre + size / 2])).flat)
        box = Box.between(*self._in_frame(sides.reshape(2, 2)).flat).within(self.frame)
        return Found(box, face, float(weights @ values[:, 9]), float(self.vehicle_heat[row, column]))


def _peaks(heat: np.ndarray, least: float) -> list[list[int]]:
    cells = np.argwhere((heat >= least) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    return cells[np.argsort(-heat[tuple(cells.T)], kind="stable")[:MOST_CANDIDATES]].tolist()


def _around(
    answer: np.ndarray, heat: np.ndarray, row: int, column: int, stride: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A cell and its neighbours, which vote by their heat: their positions, values and weights."""
    rows, columns = np.mgrid[
        max(0, row - 1) : min(heat.shape[0], row + 2), max(0, column - 1) : min(heat.shape[1], column + 2)
    ].reshape(2, -1)
    weights = heat[rows, columns].astype(float) ** 2 + 1e-9
    return (
        (np.column_stack([columns, rows]) + 0.5) * stride,
        answer[:, rows, columns].T,
        weights / weights.sum(),
    )


def _overlap(a: Box, b: Box) -> float:
    """The share of the smaller box that lies in the other."""
    return a.within(b).area / max(1.0, min(a.area, b.area))


def _distinct(vehicles: list[Found]) -> list[Found]:
    kept: list[Found] = []
    for vehicle in sorted(vehicles, key=lambda found: -found.confidence):
        if all(vehicle.face.iou(other.face) < 0.35 for other in kept):
            kept.append(vehicle)
    return kept


def _plated(image: np.ndarray, passes: list[_Pass], vehicles: list[Found]) -> list[Found]:
    """The vehicles that carry a plate, surest plate first."""
    rough: list[Box] = []
    plates = []
    for score, corners, carrier in sorted((p for one in passes for p in one.plates()), key=lambda p: -p[0]):
        box = Box.around(corners)
        if all(box.iou(other) < 0.4 for other in rough):
            rough.append(box)
            plate = outline(image, corners)
            if score * plate.confidence >= SURE_PLATE or plate.confidence >= PLAIN_PLATE:
                plates.append((score * plate.confidence, plate, carrier))
    kept: list[Found] = []
    for sureness, plate, carrier in sorted(plates, key=lambda p: -p[0]):
        box = Box.around(plate.corners)
        around = [v for v in vehicles if v.face.contains(box.centre) and v.face.iou(carrier.face) > 0.4]
        vehicle = max(around, key=lambda v: v.face.iou(carrier.face), default=carrier)
        taken = (
            other.face.iou(vehicle.face) > 0.5 or _overlap(box, Box.around(other.plate.corners)) > 0.3
            for other in kept
            if other.plate
        )
        if not any(taken):
            kept.append(replace(vehicle, plate=plate, confidence=max(sureness, vehicle.confidence)))
    return kept


def _close_pass(image: np.ndarray, face: Box, frame: Box) -> _Pass:
    corners = face.centre + SQUARE * CLOSE_SIZE * CLOSE_REACH * face.w / CLOSE_SIZE[0]
    return _Pass(rectified(image, corners, CLOSE_SIZE), Box.around(corners), frame)


def _is_part(found: Found, whole: Found) -> bool:
    """A badge, a lamp or a wheel of a large vehicle can look like a small one."""
    if found.plate:
        return whole.face.w > 2 * found.face.w and _overlap(found.face, whole.face) > 0.8
    inside = found.face.within(whole.box).area > 0.7 * found.face.area and whole.confidence > found.confidence
    return inside or _overlap(found.face, whole.face) >= 0.5 or found.box.iou(whole.box) >= 0.6


def find_vehicles(image: np.ndarray) -> list[Found]:
    """Largest first."""
    frame = Box(0, 0, image.shape[1], image.shape[0])
    passes = [_Pass(shrunk(image, size), frame, frame) for size in pass_sizes(*image.shape[1::-1])]
    for fine in passes[1:]:
        # It is there for what the first pass sees too small; in a close-up it only sees parts.
        fine.widest_face = 1.25 * DISTANT_FACE * passes[0].scale[0]
    candidates = _distinct([vehicle for one in passes for vehicle in one.vehicles()])
    distant = [one for one in candidates if SMALLEST_FACE <= one.face.w < DISTANT_FACE * passes[-1].scale[0]]
    passes += [_close_pass(image, vehicle.face, frame) for vehicle in distant]
    plated = _plated(image, passes, candidates)
    found = [one for one in plated if not any(_is_part(one, other) for other in plated)]
    for vehicle in candidates:
        if vehicle.confidence >= SURE_VEHICLE and not any(_is_part(vehicle, other) for other in found):
            found.append(vehicle)
    return sorted((vehicle for vehicle in found if vehicle.box.area), key=lambda vehicle: -vehicle.box.area)


def detect(image: np.ndarray) -> list[Detection]:
    return [vehicle.detection for vehicle in find_vehicles(image)]
