"""Joins the sets' own labels and the teachers' answers into one label file.

    python -m training.labels

Corners, vehicle boxes and most face boxes in the result are model-labelled.
"""

import json
from dataclasses import asdict, dataclass
from typing import Any

import cv2
import numpy as np

from training.photographs import Photograph, Row, labelled_box, photographs, registered_colours, work_folder
from training.plate_labels import Plate, boxed_plate, greyed_plate, unboxed_plate
from training.teachers import answers
from vehicle_gui.demo.drawing.scene import random_scene
from vehicle_gui.domain.geometry import Box

DRAWN_SCENES = 250
FACE_ASPECT = 2.5
# A face is about 1.7 m wide. In plate widths, that depends on the country's plate.
FACE_WIDTHS = {"plates-us": 5.2, "plates-cn": 3.7, "checkpoint": 3.7, "plates-eu": 3.1, "motorbikes": 3.0}
ONE_ROW_WIDTHS, TWO_ROW_WIDTHS = 3.5, 5.4


@dataclass
class VehicleLabel:
    """Boxes are left, top, right, bottom. None means that it is not known."""

    box: list[float] | None
    face: list[float]
    corners: list[list[float]] | None
    text: str | None
    two_rows: bool
    view: str | None
    colour: str | None
    covered: bool = False


@dataclass
class PhotoLabel:
    collection: str
    path: str
    vehicles: list[VehicleLabel]
    unlabelled: list[list[float]]  # other vehicles: neither right nor wrong to find


def face_around(plate: Plate, collection: str, view: str | None, body: Box | None, width: int) -> Box:
    x, y = plate.corners.mean(0)
    widths = FACE_WIDTHS.get(collection, TWO_ROW_WIDTHS if plate.two_rows else ONE_ROW_WIDTHS)
    span = widths * float(np.linalg.norm(plate.corners[1] - plate.corners[0]))
    height = span / FACE_ASPECT
    left, right = x - span / 2, x + span / 2
    if body is not None:  # the frame's edge, unlike the body's, does not end a face
        left = max(left, body.x) if body.x > 0.02 * width else left
        right = min(right, body.right) if body.right < 0.98 * width else right
    above = 0.5 if view == "rear" else 0.75
    return Box.between(left, y - above * height, right, y + (1 - above) * height)


def carrier(point: tuple[float, float], bodies: list[tuple[float, Box]], least_width: float) -> Box | None:
    """The teacher's surest vehicle around a point."""
    around = [(score, box) for score, box in bodies if box.contains(point) and box.w > least_width]
    return max(around)[1] if around else None


def sides(box: Box) -> list[float]:
    return [box.x, box.y, box.right, box.bottom]


def label_row(
    photo: Photograph, row: Row, image: np.ndarray, bodies: list[tuple[float, Box]], lines: list[Any]
) -> VehicleLabel | None:
    height, width = image.shape[:2]
    given, view, face = labelled_box(row), row.get("view") or None, None
    if given and "make_model" in row:
        face = Box.between(*given)
        plate = greyed_plate(image, face)
    elif given:
        plate = boxed_plate(image, Box.between(*given), lines, row.get("plate"))
    else:
        plate = unboxed_plate(image, lines, row.get("plate"))
    if plate:
        plate_width = float(np.ptp(plate.corners[:, 0]))
        body = carrier(tuple(plate.corners.mean(0)), bodies, 1.2 * plate_width)
        face = face or face_around(plate, photo.collection, view, body, width)
    elif face:
        body = carrier(face.centre, bodies, face.w / 2)
    elif "plate" not in row and (body := carrier((width / 2, height / 2), bodies, width / 2)):
        face = Box.between(body.x, body.bottom - body.w / FACE_ASPECT, body.right, body.bottom)
    else:
        return None
    return VehicleLabel(
        body and sides(body),
        sides(face),
        plate and plate.corners.tolist(),
        plate and plate.text,
        bool(plate and plate.two_rows),
        view,
        row.get("colour") or registered_colours(photo.path.parent).get(row.get("plate", "")),
        bool(plate and plate.covered),
    )


def label_photograph(photo: Photograph, vehicles: list[Any], lines: list[Any]) -> PhotoLabel | None:
    image = cv2.imread(str(photo.path))
    bodies = [(found["score"], Box.between(*found["box"])) for found in vehicles]
    labels = [label_row(photo, row, image, bodies, lines) for row in photo.rows]
    known = [label for label in labels if label]
    if len(known) < len(labels):
        return None
    faces = [Box.between(*label.face).within(Box(0, 0, *image.shape[1::-1])) for label in known]
    others = [
        sides(box)
        for score, box in bodies
        if score > 0.5 and all(face.within(box).area < 0.5 * face.area for face in faces)
    ]
    return PhotoLabel(photo.collection, str(photo.path), known, others)


def label_drawn(seed: int) -> PhotoLabel | None:
    """A scene of the demo's kind, though never one of the demo's own."""
    scene, path = random_scene(seed), work_folder() / f"drawn-{seed}.jpg"
    vehicles = []
    for vehicle in scene.vehicles:
        found = vehicle.detection
        corners = found.plate_corners and [list(corner) for corner in found.plate_corners]
        boxes = sides(found.box), sides(found.face_box)
        vehicles.append(VehicleLabel(*boxes, corners, vehicle.plate, False, found.view, vehicle.colour))
    cv2.imwrite(str(path), scene.image)
    return PhotoLabel("drawn", str(path), vehicles, []) if vehicles else None


def load_labels(without: tuple[str, ...] = ()) -> list[PhotoLabel]:
    """The labels of all train photographs, but for the sets named in `without`."""
    return [
        PhotoLabel(**photo | {"vehicles": [VehicleLabel(**vehicle) for vehicle in photo["vehicles"]]})
        for photo in json.loads((work_folder() / "labels.json").read_text())
        if photo["collection"] not in without
    ]


def plated_labels(without: tuple[str, ...] = ()) -> list[PhotoLabel]:
    return [photo for photo in load_labels(without) if all(vehicle.corners for vehicle in photo.vehicles)]


def main() -> None:
    vehicles, text = answers("vehicles"), answers("text")
    labels = [label_photograph(p, vehicles[p.key], text[p.key]) for p in photographs("train")]
    labels += map(label_drawn, range(DRAWN_SCENES))
    (work_folder() / "labels.json").write_text(
        json.dumps([asdict(label) for label in labels if label], default=float)
    )
    print(f"{sum(map(bool, labels))} of {len(labels)} photographs labelled")


if __name__ == "__main__":
    main()
