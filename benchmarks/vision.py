"""How well vehicles are found and plates are read, on the `test` rows of the photographs.

    python -m benchmarks.vision [SET ...]

Prints one line for each set, then the processor time of each stage on 720p frames.
"""

import sys
from collections import defaultdict

import cv2
import numpy as np

from training.photographs import Photograph, Row, labelled_box, photographs
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.vision.analyse import analyse_image


def vehicle_of(row: Row, vehicles: tuple[Vehicle, ...]) -> Vehicle | None:
    """The vehicle that a row is about: by its plate's place, else the widest plate, else the largest."""
    if "plate" not in row:
        return next(iter(vehicles), None)
    plated = [(box, vehicle) for vehicle in vehicles if (box := vehicle.detection.plate_box)]
    if sides := labelled_box(row):
        plated = [(box, vehicle) for box, vehicle in plated if box.iou(Box.between(*sides)) > 0.1]
    return max(plated, key=lambda pair: pair[0].w)[1] if plated else None


def outcomes(row: Row, vehicle: Vehicle | None) -> dict[str, bool]:
    found = {"found": vehicle is not None}
    if row.get("plate_source") == "public":
        read = vehicle and vehicle.plate
        found["plate right"] = bool(read) and plate_key(read.text) == plate_key(row["plate"])
        found["sure of the plate"] = bool(read) and not read.doubtful
        if found["sure of the plate"]:
            found["right when sure"] = found["plate right"]
    if "make_model" in row:
        found["face at IoU 0.5"] = (
            bool(vehicle) and vehicle.detection.face_box.iou(Box.between(*labelled_box(row))) >= 0.5
        )
    if row.get("colour"):
        found["colour right"] = bool(vehicle) and vehicle.colour == row["colour"]
    if vehicle and row.get("view"):
        found["view right"] = vehicle.detection.view == row["view"]
    return found


def invented(photo: Photograph, image: np.ndarray, vehicles: tuple[Vehicle, ...]) -> int | None:
    """Plates read where there is none: in the sets that show one vehicle, with its plate greyed out."""
    if photo.collection not in ("gate", "fronts", "checkpoint", "street"):
        return None
    if photo.collection != "fronts":
        if not (own := vehicle_of({"plate": ""} | photo.rows[0], vehicles)):
            return None
        cv2.fillConvexPoly(image, np.int32(own.detection.plate_corners), (128, 128, 128))
        vehicles = analyse_image(image).vehicles
    return sum(vehicle.plate is not None for vehicle in vehicles)


def main(sets: list[str]) -> None:
    cv2.setNumThreads(0)
    tallies, inventions = defaultdict(lambda: defaultdict(list)), []
    for photo in photographs("test"):
        if sets and photo.collection not in sets:
            continue
        image = cv2.imread(str(photo.path))
        vehicles = analyse_image(image).vehicles
        for row in photo.rows:
            for name, holds in outcomes(row, vehicle_of(row, vehicles)).items():
                tallies[photo.collection][name].append(holds)
        if (count := invented(photo, image, vehicles)) is not None:
            inventions.append(count)
    for collection, tally in tallies.items():
        print(f"{collection}:", ", ".join(f"{name} {sum(held)}/{len(held)}" for name, held in tally.items()))
    print(f"invented plates: {sum(inventions)} in {len(inventions)} frames")


if __name__ == "__main__":
    main(sys.argv[1:])
