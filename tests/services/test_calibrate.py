"""A site calibrates itself, keeps versions, and learns from verdicts."""

from dataclasses import replace

import numpy as np
import pytest

from tests.desk import cases_now
from tests.factories import add_sighting, add_traffic, at, plate_name
from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.verifier import HogSettings, Parameters, Target
from vehicle_gui.services import candidates, review, sample, versions
from vehicle_gui.services.calibrate import active_verifier, calibrate, calibrate_if_due
from vehicle_gui.services.sample import load_sample


def listed(site):
    return [(version.version, version.active) for version in versions.versions(site)]


def test_a_site_with_few_repeat_plates_keeps_the_shipped_calibration(site):
    add_traffic(site, plates=9)
    assert calibrate_if_due(site) is None
    assert listed(site) == [(0, True)]
    with pytest.raises(UserError, match="needs 10 plates that were seen clearly twice; there are 9"):
        calibrate(site)


def test_calibration_is_due_once_and_keeps_the_target(any_site):
    versions.set_target(any_site, Target("false-alarms", 0.05))
    add_traffic(any_site, plates=12)
    outcome, active = calibrate_if_due(any_site), active_verifier(any_site)

    assert (outcome.version, outcome.plates, outcome.faces) == (1, 12, 36)
    assert active.target == Target("false-alarms", 0.05)
    assert np.median(active.evidence.genuine["all"]) == pytest.approx(1)
    assert active.threshold_for(Target()) < active.threshold == outcome.threshold
    assert calibrate_if_due(any_site) is None


def test_more_of_the_same_traffic_earns_no_new_version(site):
    add_traffic(site, plates=40, visits=2)
    calibrate_if_due(site)
    for n in range(20):
        add_sighting(site, plate_name(100 + n), 100 + n, at(100 + n))
    assert calibrate_if_due(site).version == 1


def test_clones_in_the_sample_are_still_flagged(site):
    add_traffic(site, plates=24, clones=4)
    assert calibrate_if_due(site).version == 1
    assert {case.plate for case in cases_now(site)} == {plate_name(n) for n in range(4)}


def test_models_that_measure_worse_are_not_used(site, monkeypatch):
    add_traffic(site, plates=12)
    calibrate(site)
    before, fit = active_verifier(site), candidates.fit_candidate

    def muddled(faces, *rest):
        return fit(replace(faces, signatures=faces.signatures[::2] + faces.signatures[1::2]), *rest)

    monkeypatch.setattr(candidates, "fit_candidate", muddled)
    outcome = calibrate(site)
    assert outcome.refitted_rate > outcome.earlier_rate
    assert (outcome.refitted, active_verifier(site)) == (False, before)


def test_a_cancelled_calibration_changes_nothing_and_stays_due(site):
    add_traffic(site, plates=12)
    with pytest.raises(CancelledError):
        calibrate_if_due(site, Progress(cancelled=lambda: True))
    assert listed(site) == [(0, True)]
    assert calibrate_if_due(site).version == 1


def test_any_version_can_be_restored(site, run_cli):
    add_traffic(site, plates=12)
    faces = load_sample(site).signatures
    calibrate(site)
    first = active_verifier(site).general.scores(faces, faces)
    found = candidates.fit_candidate(load_sample(site), active_verifier(site).calibration, Parameters(r=8))
    versions.install(site, found, "New bases")
    assert listed(site) == [(2, True), (1, False), (0, False)]
    assert active_verifier(site).general.codes(faces).shape == (36, 8)

    run_cli("restore-version", 1)
    assert np.array_equal(active_verifier(site).general.scores(faces, faces), first)
    run_cli("restore-version", 0)
    assert [row["active"] for row in run_cli("versions", "--json").rows] == [False, False, True]
    assert "no verifier version 7" in run_cli("restore-version", 7, code=1).err


def test_a_version_with_another_hog_takes_it_from_the_kept_faces(site):
    add_traffic(site, plates=12)
    small = Parameters(r=12, hog=HogSettings(64, 16, 0, 6))
    outcome, active = calibrate(site, parameters=small), active_verifier(site)
    assert (outcome.refitted, active.parameters) == (True, small)
    assert active.general.bases.components.shape == (12, 96)
    assert cases_now(site) == []


def test_verdicts_teach(site):
    add_traffic(site, plates=14, clones=2)
    clone, cleared = (plate_key(plate_name(n)) for n in range(2))
    found = {plate_key(case.plate): case.id for case in cases_now(site)}
    review.settle(site, found[clone], "clone")
    review.settle(site, found[cleared], "same-vehicle")

    faces = load_sample(site)
    assert clone not in faces.keys
    assert [one.key for one in faces.clones] == [clone]
    assert (faces.vouched, faces.keys.count(cleared)) == ({cleared}, 4)
    taught, untaught = (
        candidates.measured(one, active_verifier(site).calibration)
        for one in (faces, replace(faces, vouched=frozenset(), clones=()))
    )
    assert taught.threshold < untaught.threshold
    assert len(taught.evidence.impostor["all"]) == len(untaught.evidence.impostor["all"]) + 1


def test_the_sample_holds_one_clear_face_for_each_passage(site):
    add_sighting(site, time=at(), quality=0.6)
    best = add_sighting(site, time=at(seconds=5), quality=0.8)
    add_sighting(site, time=at(10), quality=0.1)
    add_sighting(site, time=at(20), confidence=0.3)
    rear = add_sighting(site, time=at(30), view="rear")
    faces = load_sample(site)
    assert [one.id for one in faces.sightings] == [best.id, rear.id]
    assert candidates.repeat_plates(faces) == 0


def test_the_sample_is_bounded_and_knows_a_busy_sites_daily_plates(site, monkeypatch):
    add_traffic(site, plates=20, visits=4)
    monkeypatch.setattr(sample, "RECENT_SIGHTINGS", 10)  # under an hour of traffic
    monkeypatch.setattr(sample, "REPEAT_FACES", 12)
    faces = load_sample(site)
    assert (len(faces.keys), len(set(faces.keys))) == (12, 3)
    assert faces.plates_per_day == pytest.approx(20, rel=0.35)
