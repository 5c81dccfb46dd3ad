import random
from dataclasses import replace

import pytest

from tests.desk import PLATE, cases_now, moved
from tests.factories import DETECTION, add_frame, add_sighting, at, make_vehicle, plate_name
from vehicle_gui.services import sightings
from vehicle_gui.services.cases import update_cases
from vehicle_gui.services.evidence import case_evidence
from vehicle_gui.services.site import open_site
from vehicle_gui.store import passages


def passages_of(site, sighting):
    update_cases(site)
    with site.db.read() as c:
        return sorted(passages.newest(c, sighting.plate_id, 1000), key=lambda row: row.start)


def test_frames_of_one_visit_are_one_passage_and_only_its_best_frame_is_kept(any_site):
    seen = []
    for second, quality in enumerate([0.5, 0.6, 0.9, 0.7]):
        seen.append(add_sighting(any_site, time=at(seconds=second), quality=quality))
        (passage,) = passages_of(any_site, seen[0])
    assert (passage.sighting_count, passage.best_id) == (4, seen[2].id)
    assert [any_site.kept.read(one.frame_sha256) is not None for one in seen] == [False, False, True, False]
    assert all(sightings.face_jpeg(any_site, one.id) for one in seen)


def test_a_frame_stays_while_it_is_another_vehicles_best(site):
    other = make_vehicle("XY99ZZZ", 2, detection=moved(DETECTION, 150))
    poor, _ = add_frame(site, [make_vehicle(quality=0.5), other])
    add_sighting(site, time=at(seconds=1))
    update_cases(site)
    assert site.kept.read(poor.frame_sha256)


def test_another_visit_or_camera_is_another_passage(site):
    first = add_sighting(site)
    add_sighting(site, time=at(hours=1))
    add_sighting(site, time=at(seconds=5), camera="exit")
    assert len(passages_of(site, first)) == 3


def test_a_car_parked_while_twenty_others_pass_is_one_passage(site):
    for n in range(20):
        passing = make_vehicle(plate_name(n), 100 + n, detection=moved(DETECTION, 150))
        parked, other = add_frame(site, [make_vehicle(seed=n), passing], at(minutes=40 * n), keep=False)
        if n % 7 == 0:
            update_cases(site)
    assert [row.sighting_count for row in passages_of(site, parked)] == [20]
    assert [row.sighting_count for row in passages_of(site, other)] == [1]
    assert not cases_now(site)


def test_cars_that_look_different_never_share_a_passage(site):
    """Not even when a face too poor to judge comes between them."""
    first = add_sighting(site, vehicle=1)
    add_sighting(site, vehicle=1, time=at(seconds=1), quality=0.05)
    second = add_sighting(site, vehicle=2, time=at(seconds=2))
    add_sighting(site, vehicle=1, time=at(seconds=3), quality=0.8)
    found = [(row.best_id, row.sighting_count) for row in passages_of(site, first)]
    assert found == [(first.id, 3), (second.id, 1)]
    assert len(cases_now(site)) == 1


def test_a_late_frame_joins_the_two_passages_that_it_lies_between(site):
    for minutes in 0, 3:
        first = add_sighting(site, time=at(minutes=minutes), detection=moved(DETECTION, 40 * minutes))
    assert len(passages_of(site, first)) == 2
    add_sighting(site, time=at(minutes=1.5))
    assert [row.sighting_count for row in passages_of(site, first)] == [3]


@pytest.mark.parametrize("seed", range(4))
def test_passages_and_cases_do_not_depend_on_the_order_of_arrival(tmp_path, seed):
    dice = random.Random(seed)
    traffic = [
        {
            "plate": dice.choice([PLATE, PLATE, "AB13CDE"]),
            "vehicle": dice.choice([1, 1, 1, 2]),
            "time": at(hours=dice.choice([0, 5, 80]), seconds=7 * n + 100 * dice.randrange(4)),
            "camera": dice.choice(["gate", "gate", "exit"]),
            "quality": dice.uniform(0.1, 1),
            "confidence": dice.choice([0.99, 0.99, 0.5]),
            "detection": replace(
                moved(DETECTION, dice.choice([0, 60])), view=dice.choice(["front"] * 4 + ["rear"])
            ),
        }
        for n in range(18)
    ]

    def outcome(name, arrivals, every):
        with open_site(tmp_path / name) as site:
            for count, options in enumerate(arrivals, 1):
                add_sighting(site, keep=False, **options)
                if count % every == 0:
                    update_cases(site)
            found = [case_evidence(site, case.id) for case in cases_now(site)]
            return {
                one.case.plate: (
                    round(one.case.strength, 4),
                    one.proposed_plate,
                    [stop.sighting.time for stop in one.pair],
                    [(s.vehicle, s.sighting.time, s.passage.start, s.passage.count) for s in one.timeline],
                )
                for one in found
            }

    at_once = outcome("at once", traffic, 100)
    assert at_once
    assert outcome("shuffled", dice.sample(traffic, len(traffic)), 1) == at_once
