from dataclasses import replace

import pytest

from tests.desk import PLATE, cases_now, said
from tests.factories import add_camera, add_sighting, at, plate_name
from vehicle_gui.rules.travel import distance_km
from vehicle_gui.services import health
from vehicle_gui.services.alerts import open_alerts
from vehicle_gui.services.cases import update_cases
from vehicle_gui.services.review import settle
from vehicle_gui.store import cameras, deletion, plates

WEST, EAST = (52.0, 4.0), (52.0, 4.75)  # 51 km


def place_cameras(site):
    return add_camera(site, "west", position=WEST), add_camera(site, "east", position=EAST)


def trip(site, minutes, plate=PLATE, hour=0, **options):
    """One vehicle, or its identical twin, at both cameras."""
    add_sighting(site, plate, 1, at(hour), camera="west", keep=False)
    add_sighting(site, plate, 1, at(hour, minutes=minutes), camera="east", keep=False, **options)


def test_distance_from_london_to_paris():
    assert distance_km((51.5074, -0.1278), (48.8566, 2.3522)) == pytest.approx(343.6, abs=0.5)


def test_an_identical_twin_is_caught_and_each_new_trip_reopens_its_case(any_site):
    place_cameras(any_site)
    trip(any_site, 4)
    (case,) = cases_now(any_site)
    assert case.reasons == ("travel",)
    assert "west and 4 min later at east, 51.3 km away" in said(any_site, case)["Too fast"]
    settle(any_site, case.id, "clone")
    trip(any_site, 40, hour=5)
    assert not cases_now(any_site)
    trip(any_site, 1, hour=10)
    assert [found.id for found in cases_now(any_site)] == [case.id]


@pytest.mark.parametrize(
    ("minutes", "options"),
    [(14, {}), (4, {"time_source": "file"}), (4, {"time_ambiguous": True}), (4, {"confidence": 0.5})],
    ids=["within the clock error", "file time", "the night the clocks go back", "doubtful read"],
)
def test_no_finding_from_what_cannot_be_trusted(site, minutes, options):
    place_cameras(site)
    trip(site, minutes, **options)
    assert not cases_now(site)


@pytest.mark.parametrize("offset", [-600, 3600])
def test_a_camera_whose_clock_is_off_gives_no_finding(site, monkeypatch, offset):
    _, east = place_cameras(site)
    trip(site, 4)
    assert cases_now(site)
    monkeypatch.setattr(health, "clock_offsets", lambda _: {east.id: offset})
    assert not cases_now(site)


def test_traffic_alone_gives_a_wrong_clock_away(any_site):
    """A trip of 20 minutes, to a camera that is 10 minutes slow."""
    place_cameras(any_site)
    for n in range(5):
        trip(any_site, 10, plate_name(n), hour=n)
        update_cases(any_site)
    assert not cases_now(any_site)
    (alert,) = open_alerts(any_site)
    assert (alert.kind, "between west and east" in alert.text) == ("clock", True)
    trip(any_site, 4, hour=48)
    assert [case.plate for case in cases_now(any_site)] == [PLATE]


def test_a_wrong_clock_is_not_forgotten_when_most_of_its_plates_are_deleted(site):
    place_cameras(site)
    for n in range(4):
        trip(site, 10, plate_name(n), hour=n)
    assert not cases_now(site)
    with site.db.write() as c:
        deletion.delete_sightings(c, site.kept, range(1, 7))
        plates.mark_all(c)
    assert not cases_now(site)


def test_positions_that_are_given_later_count_for_earlier_trips(site):
    trip(site, 4)
    assert not cases_now(site)
    with site.db.write() as c:
        for camera in cameras.all_cameras(c):
            cameras.update(c, replace(camera, position={"west": WEST, "east": EAST}[camera.name]))
    assert [case.reasons for case in cases_now(site)] == [("travel",)]


def test_a_late_passage_is_checked_against_the_middle_of_a_long_history(site):
    place_cameras(site)
    for day in range(50):
        add_sighting(site, PLATE, 1, at(24 * day), camera="west", keep=False)
    assert not cases_now(site)
    twin = add_sighting(site, PLATE, 1, at(24 * 7, minutes=3), camera="east")
    (case,) = cases_now(site)
    assert twin.id in case.sightings
    add_sighting(site, PLATE, 1, at(24 * 60), camera="west")
    assert [found.sightings for found in cases_now(site)] == [case.sightings]
