"""The shipped networks, on drawn scenes and on real photographs."""

import csv

import cv2
import numpy as np
import pytest

from vehicle_gui.demo.drawing.scene import random_scene
from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.vision.analyse import analyse_image


def scene_with(count):
    return next(scene for seed in range(5000, 5100) if len((scene := random_scene(seed)).vehicles) == count)


def reads(image, *settings):
    return [plate_key(v.plate.text) for v in analyse_image(image, *settings).vehicles if v.plate]


def rows_of(data, name, count):
    with (data / name / "labels.csv").open(encoding="utf-8") as file:
        rows = [r for r in csv.DictReader(file) if r["split"] == "test" and r.get("plate_source") != "model"]
    return [
        row | {"image": cv2.imread(str(data / name / row["file"]))}
        for row in rows[:: len(rows) // count][:count]
    ]


def box_of(row):
    return Box(*(int(row[key]) for key in "xywh"))


@pytest.fixture(scope="module")
def clear(data):
    """Gate photographs whose plates are read as they stand."""
    rows = [row for row in rows_of(data, "gate", 12) if reads(row["image"]) == [plate_key(row["plate"])]]
    return sorted(rows, key=lambda row: -int(row["y"]))[:6]


@pytest.mark.parametrize("name", ["gate", "street", "plates-eu", "plates-us", "plates-cn"])
def test_plates_of_every_country_are_read(data, name):
    assert sum(plate_key(row["plate"]) in reads(row["image"]) for row in rows_of(data, name, 15)) >= 12


def test_a_vehicle_without_a_legible_plate_is_found_and_given_no_text(data):
    for row in rows_of(data, "fronts", 10):
        vehicle = analyse_image(row["image"]).vehicles[0]
        assert not row["x"] or vehicle.detection.face_box.iou(box_of(row)) > 0.5
        assert vehicle.plate is None


@pytest.mark.parametrize("degrees", [-30, 30])
def test_tilted(clear, degrees):
    def tilted(row):
        turn = cv2.getRotationMatrix2D(box_of(row).centre, degrees, 1)
        return cv2.warpAffine(row["image"], turn, row["image"].shape[1::-1])

    assert sum(reads(tilted(row)) == [plate_key(row["plate"])] for row in clear) >= len(clear) - 1


def test_small_plates_in_a_nine_megapixel_frame(clear):
    frame = np.full((2424, 3776, 3), 90, np.uint8)
    for index, row in enumerate(clear):
        scale = 50 / int(row["w"])
        small = cv2.resize(row["image"], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        frame[300 * index + 100 :, 550 * index + 100 :][: small.shape[0], : small.shape[1]] = small
    found = reads(frame)
    assert len(found) == len(clear)
    assert sum(plate_key(row["plate"]) in found for row in clear) >= len(clear) - 1


def test_a_tiny_plate_is_right_or_doubtful(data):
    sure_and_wrong = 0
    for row in rows_of(data, "gate", 25):
        scale = 40 / int(row["w"])
        small = cv2.resize(row["image"], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        plates = [v.plate for v in analyse_image(cv2.GaussianBlur(small, (3, 3), 0.6)).vehicles if v.plate]
        sure_and_wrong += sum(not p.doubtful and plate_key(p.text) != plate_key(row["plate"]) for p in plates)
    assert sure_and_wrong == 0


@pytest.mark.parametrize("width", [1920, 3776])
def test_parts_of_a_close_up_are_no_vehicles(clear, width):
    frames = [cv2.resize(row["image"], (width, width * 2 // 3)) for row in clear[:4]]
    assert sum(len(analyse_image(frame).vehicles) for frame in frames) <= len(frames) + 1


@pytest.mark.parametrize("obstacle", ["frame", "barrier arm", "glare"])
def test_a_hidden_plate_is_never_sure(clear, obstacle):
    for row in clear:
        image, box = row["image"].copy(), box_of(row)
        cut = round(box.x + 0.7 * box.w)
        if obstacle == "frame":
            image = np.ascontiguousarray(image[:, :cut])
        else:
            image[
                box.y - 4 : box.bottom + 4, cut if obstacle == "barrier arm" else box.x : box.right + 60
            ] = 245
        plates = [vehicle.plate for vehicle in analyse_image(image).vehicles if vehicle.plate]
        assert not plates if obstacle == "glare" else all(plate.doubtful for plate in plates)


def test_infrared_has_no_colour(clear):
    day = analyse_image(clear[0]["image"])
    night = analyse_image(
        cv2.cvtColor(cv2.cvtColor(clear[0]["image"], cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    )
    assert (day.infrared, night.infrared) == (False, True)
    assert day.vehicles[0].colour
    assert night.vehicles[0].colour is None


def test_each_plate_goes_to_the_vehicle_that_carries_it():
    scene = scene_with(2)
    found = {plate_key(v.plate.text): v.detection for v in analyse_image(scene.image).vehicles}
    assert len(found) == 2
    for drawn in scene.vehicles:
        assert found[plate_key(drawn.plate)].box.iou(drawn.detection.box) > 0.6


def test_a_vehicle_in_an_ignore_zone_is_left_out():
    scene = scene_with(2)
    height, width = scene.image.shape[:2]
    x, y, w, h = scene.vehicles[0].detection.face_box
    zone = VisionSettings(ignore_zones=(Box(x / width, y / height, w / width, h / height),))
    assert reads(scene.image, zone) == [plate_key(scene.vehicles[1].plate)]


def test_burnt_in_text_and_lettering_are_no_plates():
    empty, one = scene_with(0), scene_with(1)
    for text, place in ("CAM05", (60, 600)), ("AB12CDE", (400, 300)), ("2026-03-14", (700, 80)):
        cv2.putText(empty.image, text, place, cv2.FONT_HERSHEY_DUPLEX, 1, (255, 255, 255), 2)
    assert not analyse_image(empty.image).vehicles
    face = one.vehicles[0].detection.face_box
    place = round(face.x + 0.25 * face.w), round(face.y - 10)
    cv2.putText(one.image, "0700 900123", place, cv2.FONT_HERSHEY_DUPLEX, 0.9, (255, 255, 255), 2)
    assert reads(one.image) == [plate_key(one.vehicles[0].plate)]


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (33, 33)])
def test_odd_shapes_hold_nothing(shape):
    assert not analyse_image(np.zeros((*shape, 3), np.uint8)).vehicles
