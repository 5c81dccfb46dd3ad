"""How well vehicles are found and plates are read, on the `test` rows of the photographs.

    python -m benchmarks.vision [SET ...]

Prints one line for each set, then the processor time of each stage on 720p frames.
"""

import sys
import time
from collections import defaultdict

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from training.photographs import Photograph, Row, labelled_box, photographs
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.vision.analyse import analyse_frame, analyse_image
from vehicle_gui.vision.body import look_at_body
from vehicle_gui.vision.detector import find_vehicles
from vehicle_gui.vision.face import cut_face
from vehicle_gui.vision.images import decode, jpeg
from vehicle_gui.vision.plate_reader import read_plate
from vehicle_gui.vision.signature import describe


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
    if "make_model" in row and row["x"]:
        found["face at IoU 0.5"] = (
            bool(vehicle) and vehicle.detection.face_box.iou(Box.between(*labelled_box(row))) >= 0.5
        )
    if row.get("colour"):
        found["colour right"] = bool(vehicle) and vehicle.colour == row["colour"]
    if vehicle and row.get("view"):
        found["view right"] = vehicle.detection.view == row["view"]
    return found


def invented(photo: Photograph, image: np.ndarray, vehicles: tuple[Vehicle, ...]) -> tuple[int, int] | None:
    """Plates read once the main vehicle's is greyed out: on it, and elsewhere, where some are real."""
    if photo.collection not in ("gate", "fronts", "checkpoint", "street"):
        return None
    if photo.collection != "fronts":  # whose plates come greyed out
        if not (own := vehicle_of({"plate": ""} | photo.rows[0], vehicles)):
            return None
        cv2.fillConvexPoly(image, np.int32(own.detection.plate_corners), (128, 128, 128))
        vehicles = analyse_image(image).vehicles
    read = [vehicle.plate is not None for vehicle in vehicles]
    return sum(read[:1]), sum(read[1:])


def stage_times() -> dict[str, float]:
    """Milliseconds of one core per frame, on gate photographs scaled to 720p."""
    photos = [photo for photo in photographs("test") if photo.collection == "gate"]
    frames = [jpeg(cv2.resize(cv2.imread(str(photo.path)), (1280, 720))) for photo in photos[:100]]
    analyse_frame(frames[0])
    spent = defaultdict(float)

    def timed(stage, work, *arguments):
        start = time.process_time()
        result = work(*arguments)
        spent[stage] += 1000 * (time.process_time() - start) / len(frames)
        return result

    for data in frames:
        image = timed("decode", decode, data)
        for found in timed("detect and outline", find_vehicles, image):
            if found.plate:
                timed("read", read_plate, image, found.plate)
            timed("view and colour", look_at_body, image, found.face)
            timed("signature", describe, timed("face", cut_face, image, found.detection))
    for data in frames:
        timed("whole analysis", analyse_frame, data)
    return spent


def main(sets: list[str]) -> None:
    cv2.setNumThreads(0)
    threadpool_limits(1)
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
    if inventions:
        own, others = np.sum(inventions, axis=0)
        print(f"plates in {len(inventions)} greyed frames: {own} on the main vehicle, {others} elsewhere")
    print("ms per 720p frame:", ", ".join(f"{stage} {ms:.1f}" for stage, ms in stage_times().items()))


if __name__ == "__main__":
    main(sys.argv[1:])
