"""The fused score, its calibration, and the threshold that a target becomes."""

from dataclasses import replace

import numpy as np
import pytest

from tests.factories import plate_name, signature
from vehicle_gui.domain.verifier import Target
from vehicle_gui.learn.archive import pack, unpack
from vehicle_gui.learn.calibration import FOLDS, USUAL_FLOOR, colour_floor, fit_calibration, fold_of
from vehicle_gui.learn.rates import ErrorCurve
from vehicle_gui.learn.thresholds import Evidence, false_alarm_threshold
from vehicle_gui.learn.whitening import Scatter, Space, unit
from vehicle_gui.services.candidates import shipped_verifier


@pytest.fixture
def verifier():
    return shipped_verifier().general


def test_the_parts_add_up_to_the_score(verifier):
    a, b = signature(1), signature(1, seed=1, noise=0.6)
    assert list(verifier.parts(a, b)) == ["wnmf", "colour", "network"]
    assert sum(verifier.parts(a, b).values()) == pytest.approx(verifier.scores([b], [a]).item(), abs=1e-5)


def test_wnmf_alone_sees_nothing_but_the_code(verifier):
    a, b = signature(1), signature(2)
    span = np.linalg.qr(verifier.bases.projection)[0]
    same_code = replace(signature(3), hog=a.hog + b.hog - span @ (span.T @ b.hog))
    assert verifier.codes([same_code]) == pytest.approx(verifier.codes([a]), abs=0.01)
    scores = verifier.scores([a, same_code], [a, b], "wnmf")
    assert scores[1] == pytest.approx(scores[0], abs=0.01)


def test_colour_is_no_evidence_under_infrared(verifier):
    day, night = signature(1), signature(1, infrared=True)
    strict = replace(verifier, colour_floor=0.8)
    assert strict.parts(day, night)["colour"] == 0
    assert strict.scores([day], [night]) == pytest.approx(strict.scores([day], [day]), abs=1e-4)


def test_another_paint_counts_only_where_the_light_is_steady(verifier):
    dice = np.random.default_rng(0)
    paints, labels = dice.random((40, 100)) ** 8, np.arange(160) // 4
    steady, changing = (
        colour_floor(paints[labels] * dice.lognormal(0, light, (160, 100)), labels) for light in (0.1, 1.5)
    )
    assert changing < USUAL_FLOOR < 0.6 < steady

    car, clone = (replace(signature(1), colour=unit(paint)) for paint in paints[:2])
    by_day, by_night = (replace(verifier, colour_floor=floor) for floor in (steady, changing))
    assert by_day.scores([car], [clone]) < by_night.scores([car], [clone]) - 0.3
    assert by_day.scores([car], [car]) == by_night.scores([car], [car])


def test_whitening_learns_what_changes_between_visits():
    dice = np.random.default_rng(0)
    labels, lamps = np.arange(600) // 4, dice.normal(size=(2, 30))
    looks = dice.normal(size=(150, 30))[labels] + 0.4 * dice.normal(size=(600, 30))
    rows = looks + 2 * dice.normal(size=(600, 2)) @ lamps
    space = Space.of(Scatter.of(looks[:200], labels[:200]), 30)

    def error(whitening):
        unseen, same = whitening.transform(rows[400:]), labels[400:, None] == labels[400:]
        scores, pairs = unseen @ unseen.T, np.triu(np.ones_like(same), 1)
        return ErrorCurve(scores[pairs & same], scores[pairs & ~same]).equal_error_rate

    assert error(space.whitening(rows[200:400], labels[200:400])) < 0.02 < 0.2 < error(space.whitening())


def test_a_plates_own_faces_never_shape_the_verifier_that_scores_it():
    keys = [plate_name(n // 3) for n in range(60)]
    faces = [signature(n // 3, seed=n) for n in range(60)]
    start = shipped_verifier().calibration
    honest, cloned = (
        fit_calibration([first, *faces[1:]], keys, start) for first in (faces[0], signature(99))
    )
    unchanged = [
        np.array_equal(a.scores(faces, faces), b.scores(faces, faces))
        for a, b in zip(honest.folds, cloned.folds, strict=True)
    ]
    assert unchanged == [fold == fold_of(keys[0]) for fold in range(FOLDS)]


def test_an_archive_gives_back_the_same_scores_and_threshold():
    shipped, faces = shipped_verifier(), [signature(n // 2, seed=n) for n in range(4)]
    calibration, evidence = unpack(*pack(shipped.calibration, shipped.evidence))
    assert np.array_equal(calibration.general.scores(faces, faces), shipped.general.scores(faces, faces))
    assert evidence.threshold(Target()) == shipped.evidence.threshold(Target())


def site_gaps(plates, clones=0, seed=0):
    dice = np.random.default_rng(seed)
    gaps = np.concatenate([dice.normal(0.9, 0.12, plates), dice.normal(0.05, 0.15, clones)])
    return gaps, dice.normal(0.05, 0.15, 5000), np.zeros(len(gaps), bool)


@pytest.mark.parametrize("share", [0.01, 0.05])
@pytest.mark.parametrize("plates", [30, 800])
def test_unseen_honest_plates_keep_to_the_false_alarm_budget(plates, share):
    unseen = site_gaps(20_000, seed=99)[0]
    sites = (site_gaps(plates, seed=seed) for seed in range(10))
    cuts = [false_alarm_threshold(gaps, impostor, share, vouched) for gaps, impostor, vouched in sites]
    assert (0.6 if plates > 100 else 0.01) * share < np.mean(unseen[:, None] < cuts) < 1.2 * share


def test_clones_do_not_drag_the_threshold_down_unless_a_verdict_clears_them():
    gaps, impostor, vouched = site_gaps(100, clones=20)
    clean = false_alarm_threshold(gaps[:100], impostor, 0.01, vouched[:100])
    assert false_alarm_threshold(gaps, impostor, 0.01, vouched) == pytest.approx(clean, abs=0.05)
    assert false_alarm_threshold(gaps, impostor, 0.01, ~vouched) < 0.1


def test_each_kind_of_target_becomes_its_threshold():
    genuine, impostor = np.array([0.3, 0.62, 0.7, 0.8, 0.9]), np.array([0, 0.1, 0.4, 0.5, 0.6])
    evidence = Evidence({"all": genuine}, {"all": impostor}, {"all": genuine}, np.ones(5, bool), 10)
    assert evidence.threshold(Target("threshold", 0.33)) == 0.33
    assert evidence.threshold(Target("best-separation")) == pytest.approx(0.61)  # Eq. 25
    assert evidence.threshold(Target("cases-per-day", 4)) == pytest.approx(0.66)
    young = replace(evidence, plates_per_day=None)
    assert young.threshold(Target("cases-per-day", 4)) == young.threshold(Target())
