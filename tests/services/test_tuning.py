import csv
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.factories import add_sighting, at, plate_name
from tests.tuning import CLONES, PLATES, QUICK, SMALL_HOG, add_site, flagged, middle_gap
from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.verifier import Parameters, Target
from vehicle_gui.learn.calibration import fold_of
from vehicle_gui.services import audit, review, versions, watchlist
from vehicle_gui.services.calibrate import calibrate
from vehicle_gui.services.cases import open_cases, update_cases
from vehicle_gui.services.registry_import import import_file
from vehicle_gui.services.site import open_site
from vehicle_gui.services.tuning import apply, grid, tables
from vehicle_gui.services.tuning.measurement import percent
from vehicle_gui.services.tuning.study import site_study


@pytest.fixture
def busy(site):
    add_site(site)
    return site


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """For the tests that change nothing."""
    with open_site(tmp_path_factory.mktemp("site")) as site:
        add_site(site)
        calibrate(site)
        yield site_study(site)


def measured(site):
    return site_study(site).measure().measurement


def plates_of(gaps):
    return {one.plate for one in gaps}


def test_rates_count_each_pair_by_a_model_that_saw_neither_plate(study):
    active, measurement = study.measure()
    sample, _ = study.at_hog(active.parameters.hog)
    scores = {True: [], False: []}
    for (a, one), (b, other) in combinations(zip(sample.keys, sample.signatures, strict=True), 2):
        if fold_of(a) == fold_of(b):
            scores[a == b].append(active.for_plate(a).scores([one], [other]).item())
    for threshold in 0.05, 0.5, middle_gap(measurement):
        reading = measurement.at(threshold)
        assert reading.false_alarms.errors == sum(score < threshold for score in scores[True])
        assert reading.missed_clones.errors == sum(score >= threshold for score in scores[False])
    assert (reading.false_alarms.total, reading.missed_clones.total) == (
        len(scores[True]),
        len(scores[False]),
    )


def test_groups_share_out_the_pairs(study):
    measurement = study.measure().measurement
    genuine = {group.name: len(group.false_alarms.scores) for group in measurement.groups}
    by_day, mixed = PLATES + 2 * CLONES, 2 * PLATES + CLONES
    assert genuine == {
        "day": by_day,
        "day against night": mixed,
        "night": 0,
        "gate": by_day,
        "gate ↔ yard": mixed,
        "yard": 0,
    }
    for kind in "light", "cameras":
        missed = [group.missed_clones.at(0.1).errors for group in measurement.groups if group.kind == kind]
        assert sum(missed) == measurement.at(0.1).missed_clones.errors


def test_cases_a_day_are_the_flagged_share_of_a_days_repeat_plates(study):
    measurement = study.measure().measurement
    busy_day = replace(study, traffic=replace(study.traffic, repeat_plates_per_day=40)).measure().measurement
    expected, low, high = busy_day.at(middle_gap(measurement)).cases_per_day
    assert low < expected == 20 < high


def test_close_calls_start_at_the_threshold_and_vary_their_plates(study):
    measurement = study.measure().measurement
    plate_of = dict(zip(measurement.faces.ids, measurement.faces.plates, strict=True))
    for genuine, scores in (True, measurement.curve.genuine), (False, measurement.curve.impostor):
        threshold = float(np.median(scores)) + 1e-7
        calls = measurement.close_calls(threshold, genuine, 3)
        assert scores[abs(scores - threshold).argmin()] in [call.score for call in calls]
        assert all((plate_of[call.first] == plate_of[call.second]) == genuine for call in calls)
        assert len({plate_of[call.first] for call in calls}) == 3
        assert (
            len(measurement.close_calls(99, genuine, 3)) == len(measurement.close_calls(-99, genuine, 3)) == 3
        )


def test_a_site_without_pairs_of_both_kinds_has_no_rates(site):
    assert site_study(site).measure() is None
    for day in 0, 1:
        add_sighting(site, time=at(24 * day))
        assert site_study(site).measure() is None
    add_site(site, plates=6)
    assert not measured(site).enough
    with pytest.raises(UserError, match="needs 10 plates"):
        site_study(site).retrain(QUICK)
    with pytest.raises(UserError, match="needs 10 plates"):
        next(grid.search(site_study(site), [QUICK]))


def test_twins_are_plates_registered_to_one_model_and_colour(busy, tmp_path):
    assert measured(busy).at(0).missed_twins.total == 0
    plates = [plate_name(n) for n in range(CLONES, PLATES)]
    fold = Counter(map(fold_of, plates)).most_common(1)[0][0]
    a, b, c, d, *_ = (plate for plate in plates if fold_of(plate) == fold)
    listing = tmp_path / "registry.csv"
    listing.write_text(
        f"plate,make,model,colour\n{a},VW,Golf,grey\n{b},Volkswagen,GOLF,Silver\n{c},VW,Golf,red\n{d},VW,Polo,grey"
    )
    import_file(busy, listing)
    assert measured(busy).at(0).missed_twins.total == 3 * 3


def test_poor_faces_and_doubtful_reads_are_counted_as_not_comparable(busy):
    add_sighting(busy, plate_name(5), 5, at(100), quality=0.05)
    add_sighting(busy, plate_name(6), 6, at(100), confidence=0.3)
    update_cases(busy)
    traffic = measured(busy).traffic
    assert (traffic.not_comparable, traffic.passages) == (2, 3 * PLATES + CLONES + 2)


def test_a_confirmed_clone_stops_counting_as_a_false_alarm(busy):
    threshold = versions.active_verifier(busy).threshold
    assert measured(busy).at(threshold).false_alarms.errors == 3 * CLONES
    for case in open_cases(busy):
        review.settle(busy, case.id, "clone")
    assert measured(busy).at(threshold).false_alarms.errors == 0


def test_apply_does_what_its_preview_showed_and_undo_takes_it_back(any_site):
    add_site(any_site)
    before, strict = flagged(any_site), Target("threshold", middle_gap(measured(any_site)))
    preview = apply.preview(any_site, strict)
    assert flagged(any_site) == before and not apply.can_undo(any_site)
    assert len(preview.would_open) == PLATES // 2 - CLONES and not preview.would_close

    assert apply.apply(any_site, strict) == preview.threshold
    assert flagged(any_site) == before | plates_of(preview.would_open)
    assert apply.undo(any_site) == preview.before
    assert flagged(any_site) == before and versions.target(any_site) == Target()
    assert [entry.action for entry in audit.entries(any_site)].count("tune") == 2
    with pytest.raises(UserError, match="no tuning to undo"):
        apply.undo(any_site)


def test_tuning_leaves_verdicts_and_other_findings_alone(busy):
    apply.apply(busy, Target("threshold", middle_gap(measured(busy))))
    clone, honest, wanted, *rest = open_cases(busy)
    review.settle(busy, clone.id, "clone")
    review.settle(busy, honest.id, "same-vehicle")
    watchlist.add(busy, wanted.plate, "stolen")

    lax = Target("threshold", -5)
    assert plates_of(apply.preview(busy, lax).would_close) == {case.plate for case in rest}
    apply.apply(busy, lax)
    assert flagged(busy) == {wanted.plate}
    apply.undo(busy)
    assert flagged(busy) == {wanted.plate} | {case.plate for case in rest}


@pytest.mark.parametrize("parameters", [QUICK, replace(QUICK, hog=SMALL_HOG)])
def test_a_retrained_verifier_is_previewed_installed_and_undone(busy, parameters):
    before, retrained = flagged(busy), site_study(busy).retrain(parameters)
    target = Target("threshold", middle_gap(retrained.measurement))
    preview = apply.preview(busy, target, retrained.verifier)
    assert versions.active_verifier(busy).version == 0 and preview.would_open

    apply.apply(busy, target, retrained.verifier)
    assert versions.active_verifier(busy).parameters == parameters
    assert flagged(busy) == (before | plates_of(preview.would_open)) - plates_of(preview.would_close)
    assert measured(busy).curve.genuine == pytest.approx(retrained.measurement.curve.genuine, abs=0.01)
    apply.undo(busy)
    assert versions.active_verifier(busy).version == 0 and flagged(busy) == before


def test_a_preview_judges_a_short_backlog_and_owns_up_to_a_long_one(busy, monkeypatch):
    for n in 5, 6:
        add_sighting(busy, plate_name(n), 500 + n, at(100))
    monkeypatch.setattr(apply, "CATCH_UP", 1)
    assert apply.preview(busy, Target()).rough and len(flagged(busy)) == CLONES
    monkeypatch.setattr(apply, "CATCH_UP", 2)
    assert not apply.preview(busy, Target()).rough and len(flagged(busy)) == CLONES + 2


def test_undoing_a_target_keeps_a_later_calibration(busy):
    apply.apply(busy, Target("equal-error"))
    version = calibrate(busy).version
    apply.undo(busy)
    active = versions.active_verifier(busy)
    assert version > 0 and (active.version, active.target) == (version, Target())


def test_the_grid_is_the_papers():
    cells = grid.cells(Parameters())
    assert len(set(cells)) == 96 and Parameters() in cells
    assert {cell.r for cell in cells} == {160, 240, 320, 400, 480, 560}


def test_a_search_reports_what_retraining_then_shows(study):
    hopeless = replace(QUICK, alpha=1000, norm=1)
    errors = dict(grid.search(study, [hopeless, QUICK]))
    assert errors[QUICK] == pytest.approx(
        study.retrain(QUICK).measurement.wnmf_curve.least_total_error, abs=0.01
    )
    assert errors[hopeless] == 1 and grid.best(errors) == QUICK


def test_a_search_on_a_cluster_finds_the_same(study):
    distributed = pytest.importorskip("distributed")
    cells = [QUICK, replace(QUICK, r=3)]
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        there = dict(grid.search(study, cells, scheduler=cluster.scheduler_address))
    assert there == pytest.approx(dict(grid.search(study, cells)))


def test_a_search_stops_when_it_is_cancelled(study):
    found, progress = [], Progress(cancelled=lambda: bool(found))
    with pytest.raises(CancelledError):
        for result in grid.search(study, [replace(QUICK, r=r) for r in range(2, 40)], progress):
            found.append(result)
    assert len(found) == 1


def test_exported_numbers_are_the_plotted_ones(busy, tmp_path):
    measurement = measured(busy)
    tables.export(busy, tmp_path / "rates.csv", tables.curve_rows(measurement))
    rows = list(csv.DictReader((tmp_path / "rates.csv").read_text("utf-8-sig").splitlines()))
    for row in rows[::40]:
        rate = measurement.at(float(row["threshold"])).false_alarms
        assert [float(row[name]) for name in ("frr", "frr_low", "frr_high")] == [
            rate.value,
            rate.low,
            rate.high,
        ]
    assert sum(int(row["impostor_pairs"]) for row in rows) == len(measurement.curve.impostor)
    assert rows[0]["twins_far"] == "" and audit.entries(busy)[0].action == "export"


def test_a_rate_that_is_not_zero_is_never_shown_as_zero():
    shown = [percent(share) for share in (0, 0.00001, 0.0004, 0.0123, 0.0996, 1)]
    assert shown == ["0%", "<0.01%", "0.04%", "1.2%", "10%", "100%"]
