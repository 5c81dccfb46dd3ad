from dataclasses import replace

import numpy as np
import pytest

from tests import factories
from tests.factories import add_frame, add_sighting, at, make_vehicle
from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.geometry import Box
from vehicle_gui.services import sightings as service
from vehicle_gui.store import cameras, frames, plates, sightings


def test_a_sighting_comes_back_as_it_was_stored(any_site):
    vehicle = make_vehicle("京A12345", 3, make_model="Alder Wren")
    (stored,) = add_frame(any_site, [vehicle], at(1), camera="卡口 'x'", time_ambiguous=True)
    assert (stored.camera, stored.time, stored.time_ambiguous) == ("卡口 'x'", at(1), True)
    assert (stored.detection, stored.read, stored.plate) == (vehicle.detection, vehicle.plate, "京A12345")
    assert (stored.colour, stored.quality, stored.make_model) == (vehicle.colour, 0.9, "Alder Wren")
    assert service.face_jpeg(any_site, stored.id) == vehicle.face_jpeg
    assert service.plate_jpeg(any_site, stored.id) == vehicle.plate_jpeg
    assert service.frame_bytes(any_site, stored.id).startswith(b"\xff\xd8")
    with any_site.db.read() as c:
        signature = sightings.signatures(c, [stored.id])[stored.id]
    assert np.array_equal(signature.network, vehicle.signature.network)


def test_a_frame_is_stored_once_per_camera(any_site):
    first = add_sighting(any_site)
    assert add_frame(any_site, [make_vehicle(seed=1)], keep=False)
    assert not add_frame(any_site, [make_vehicle(seed=1)], keep=False)
    other = factories.add_camera(any_site, "other")
    with any_site.db.read() as c:
        assert frames.has_frame(c, first.camera_id, first.frame_sha256)
        assert not frames.has_frame(c, other.id, first.frame_sha256)
        assert sightings.count(c) == 2


def test_each_sighting_marks_its_plate_and_the_busiest_comes_first(any_site):
    busy = add_sighting(any_site, "AB10CDE").plate_id
    assert add_sighting(any_site, "ABIOCDE", time=at(1)).plate_id == busy
    other = add_sighting(any_site, "XY99KLM").plate_id
    with any_site.db.write() as c:
        assert [(plate.id, plate.pending) for plate in plates.pending(c, 10)] == [(busy, 2), (other, 1)]
        plates.clear(c, [busy])
        assert [plate.id for plate in plates.pending(c, 10)] == [other]


@pytest.mark.parametrize(
    ("ours", "theirs", "stored"),
    [
        (["AB12CDE"], "ab-12 cde", [("AB12CDE", "AB12CDE", False)]),
        (["AB12CDE"], "AB72CDE", [("AB12CDE", "AB72CDE", True)]),
        ([None], "AB12CDE", [("AB12CDE", "AB12CDE", True)]),
        (["XY99KLM", "AB12CDE"], "AB12CDF", [("XY99KLM", None, False), ("AB12CDE", "AB12CDF", True)]),
        (["XY99KLM", None], "AB12CDE", [("XY99KLM", None, False), (None, None, False)]),
    ],
)
def test_the_cameras_read_goes_to_the_vehicle_that_it_is_about(site, ours, theirs, stored):
    found = add_frame(site, [make_vehicle(plate) for plate in ours], camera_read=theirs)
    assert [(one.plate, one.camera_read, one.doubtful) for one in found] == stored


def test_cameras_round_trip_and_keep_their_names_apart(any_site):
    vision = VisionSettings(("uk",), (Box(0.1, 0.2, 0.3, 0.4),))
    gate = factories.add_camera(any_site, "gate", position=(0.0, 4.5), vision=vision)
    road = factories.add_camera(any_site, "road")
    with any_site.db.write() as c:
        cameras.update(c, replace(road, removed=True))
        assert cameras.all_cameras(c) == [gate] == [cameras.get(c, gate.id)]
        with pytest.raises(UserError, match='removed camera named "road"'):
            cameras.update(c, replace(gate, name="road"))


def test_a_cameras_file_stands_in_for_a_frame_only_while_it_is_the_same_picture(site, tmp_path):
    sighting = add_sighting(site, file="latest.jpg")
    original = service.frame_bytes(site, sighting.id)
    site.kept.path(sighting.frame_sha256).write_bytes(original[:100])
    assert service.frame_bytes(site, sighting.id) is None
    (tmp_path / "camera-0/latest.jpg").write_bytes(original)
    assert service.frame_bytes(site, sighting.id) == original
    (tmp_path / "camera-0/latest.jpg").write_bytes(original + b"another")
    assert service.frame_bytes(site, sighting.id) is None
