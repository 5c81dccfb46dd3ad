from dataclasses import replace

import pytest
from sqlalchemy import event

from tests.desk import PLATE, cases_now, cloned, grouping, said, visit
from tests.factories import DETECTION, add_frame, add_sighting, add_traffic, at, make_vehicle, plate_name
from vehicle_gui.domain.cases import CaseFilter
from vehicle_gui.domain.plates import PlateRead
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.verifier import Target
from vehicle_gui.services import calibrate, registry_import, versions, watchlist
from vehicle_gui.services.cases import (
    ReviewSettings,
    case_counts,
    history,
    list_cases,
    open_cases,
    preview_threshold,
    update,
    update_cases,
)
from vehicle_gui.services.evidence import case_evidence
from vehicle_gui.services.review import settle
from vehicle_gui.store import passages


def test_only_plates_worn_by_two_vehicles_get_a_case(any_site):
    add_traffic(any_site, plates=6, clones=2)
    found = cases_now(any_site)
    assert {(case.plate, case.reasons) for case in found} == {
        (plate_name(n), ("appearance",)) for n in (0, 1)
    }
    assert grouping(any_site, found[0]) == [0, 0, 0, 1]
    assert update_cases(any_site) == 0


def test_a_plate_keeps_one_case_which_shows_its_clearest_pair(site):
    case = cloned(site, quality=0.5)
    clear = visit(site, [2, 1], day=9, quality=0.95)
    (again,) = cases_now(site)
    assert (again.id, set(again.sightings)) == (case.id, {one.id for one in clear})


@pytest.mark.parametrize(
    "weak",
    [
        {"view": "rear"},
        {"quality": 0.05},
        {"confidence": 0.5},
        {"camera_read": "AB12CDF"},
        {"detection": replace(DETECTION, view_confidence=0.55)},
    ],
    ids=["rear view", "poor face", "doubtful read", "camera disagrees", "unsure view"],
)
def test_weak_evidence_accuses_nobody(site, weak):
    visit(site, [1, 1])
    visit(site, [2], day=5, **weak)
    assert not cases_now(site)


def test_partial_reads_are_never_the_ground_for_a_case(site):
    watchlist.add(site, "AB12")
    for n in range(3):
        partial = replace(make_vehicle(vehicle=n), plate=PlateRead("AB12", (0.99,) * 4, partial=True))
        (kept,) = add_frame(site, [partial], at(n))
    assert kept.plate == "AB12"
    assert not cases_now(site)


def test_unread_plates_and_two_row_plates_never_pair(site):
    visit(site, [1, 2], plate=None)
    visit(site, [3], plate="AB123CD", day=3)
    visit(site, [4], plate="XY123CD", day=4)
    assert not cases_now(site)


def test_infrared_against_daylight_makes_colour_no_evidence(site):
    visit(site, [1, 1])
    visit(site, [1], day=3, infrared=True)
    assert not cases_now(site)
    visit(site, [2], day=4, infrared=True, quality=0.99)
    (case,) = cases_now(site)
    assert "colour is not evidence" in said(site, case)["Colour"]


def test_rears_are_compared_with_rears(site):
    visit(site, [1])
    visit(site, [5, 6], day=2, view="rear")
    (case,) = cases_now(site)
    assert grouping(site, case) == [None, 0, 1]


@pytest.mark.parametrize("right", ["AB12CDF", "AB12CD", "京B12CDE"])
def test_a_doubtful_read_of_a_look_alike_plate_is_proposed_as_a_misread(site, right):
    wrong = "沪B12CDE" if right.startswith("京") else PLATE
    visit(site, [1, 1], wrong)
    visit(site, [2], wrong, day=3, confidence=0.6)
    assert not cases_now(site)
    visit(site, [2, 2], right, day=5)
    assert not cases_now(site)
    (proposed,) = list_cases(site, CaseFilter("proposed"))
    assert case_evidence(site, proposed.id).proposed_plate == right


def test_a_sure_read_of_a_look_alike_plate_stays_queued_behind_plain_clones(site):
    plain, altered = cloned(site, "XY99ZZZ"), cloned(site)
    assert not altered.maybe_misread
    visit(site, [2, 2], "AB12CDF", day=7)
    assert [(case.id, case.maybe_misread) for case in cases_now(site)] == [
        (plain.id, False),
        (altered.id, True),
    ]


def test_a_look_alike_plate_on_another_vehicle_excuses_nothing(site):
    visit(site, [3, 3], "AB12CDF")
    assert not cloned(site).maybe_misread


def test_a_plate_half_hidden_by_a_barrier_is_traced_to_its_vehicle(site):
    case = cloned(site, "12CDE")
    visit(site, [2, 2], day=7)
    assert [found.maybe_misread for found in cases_now(site)] == [True]
    assert f"{PLATE}, with part of the plate hidden" in said(site, case)["Misread or altered plate"]


def test_one_misread_of_the_owner_does_not_excuse_a_clone(site):
    visit(site, [1], "AB12CDF", day=9)
    case = cloned(site)
    assert (case.maybe_misread, case.strength > 0.5) == (False, True)


def test_a_misread_onto_a_registered_plate_is_guarded_too(site, tmp_path):
    (tmp_path / "registry.csv").write_text(f"plate,make,model,colour\n{PLATE},Ford,Focus,white\n")
    registry_import.import_file(site, tmp_path / "registry.csv")
    visit(site, [2], colour="red", colour_confidence=1.0)
    (case,) = cases_now(site)
    assert (case.reasons, case.maybe_misread) == (("registry",), False)
    assert "Vehicle A does not agree" in said(site, case)["Registry"]
    visit(site, [2, 2], "AB12CDF", day=3)
    cases_now(site)
    assert "vehicle of AB12CDF" in said(site, case)["Misread or altered plate"]
    settle(site, case.id, "misread", correction=case_evidence(site, case.id).correction(None, None))
    assert not cases_now(site)


def test_cyrillic_and_latin_reads_are_one_plate(site):
    visit(site, [1], "АВ12")
    visit(site, [2], "AB12", day=1)
    assert [case.plate for case in cases_now(site)] == ["AB12"]


def test_a_clone_is_found_in_a_long_history_however_late_it_arrives(any_site):
    visit(any_site, [1] * 45, day=10, keep=False)
    assert not cases_now(any_site)
    (clone,) = visit(any_site, [2], day=0)
    (case,) = cases_now(any_site)
    assert clone.id in case.sightings
    settle(any_site, case.id, "clone")
    visit(any_site, [1] * 25 + [2], day=60, keep=False)
    assert not cases_now(any_site)


def test_a_late_third_vehicle_is_not_hidden_by_a_settled_clone(site, monkeypatch):
    monkeypatch.setattr(history, "ODDEST", 1)
    visit(site, [1] * 22 + [2], day=10, keep=False)
    settle(site, cases_now(site)[0].id, "clone")
    with site.db.write() as c:
        passages.set_fits(c, {23: -9.0})
    (third,) = visit(site, [3])
    assert third.id in cases_now(site)[0].sightings


def test_a_new_passage_takes_the_same_work_however_long_the_history(site, monkeypatch):
    read = []
    signatures = calibrate.ActiveVerifier.signatures
    monkeypatch.setattr(
        calibrate.ActiveVerifier, "signatures", lambda *args: read.extend(args[2]) or signatures(*args)
    )
    event.listen(site.db.engine, "before_cursor_execute", lambda *_: read.append("statement"))

    def work(plate, length):
        with site.db.write():
            visit(site, [1] * length, plate, keep=False)
        update_cases(site)
        add_sighting(site, plate, 1, at(24 * length))
        read.clear()
        update_cases(site)
        return read.count("statement"), len(read) - read.count("statement")

    short, long = work(PLATE, 30), work("XY99ZZZ", 150)
    assert long[0] == short[0]
    assert long[1] <= history.NEWEST + history.ODDEST


def test_the_preview_is_what_a_new_threshold_does(any_site):
    add_traffic(any_site, plates=5, clones=2)
    settled = cases_now(any_site)[0]
    settle(any_site, settled.id, "legitimate")
    for threshold, opens, closes in (5.0, 3, 0), (-5.0, 0, 4):
        before = {case.plate for case in cases_now(any_site)}
        previews = preview_threshold(any_site, threshold)
        again = preview_threshold(any_site, threshold, calibrate.active_verifier(any_site))
        would_open, would_close = ({one.plate for one in found} for found in previews)
        assert [{one.plate for one in found} for found in again] == [would_open, would_close]
        assert (len(would_open), len(would_close)) == (opens, closes)
        versions.set_target(any_site, Target("threshold", threshold))
        assert {case.plate for case in cases_now(any_site)} == (before | would_open) - would_close
    assert [case.id for case in list_cases(any_site, CaseFilter("settled"))] == [settled.id]


def recalibrate(site, monkeypatch, threshold):
    """Another version, which makes another threshold of the same target."""
    newer = replace(calibrate.active_verifier(site), version=7)
    vars(newer)["threshold"] = threshold
    monkeypatch.setattr(calibrate, "active_verifier", lambda _: newer)


def test_a_threshold_set_at_another_desk_holds_for_the_rest_of_a_pass(site):
    add_traffic(site, plates=2, clones=2)
    lenient = Progress(lambda *_: versions.set_target(site, Target("threshold", -5.0)))
    update_cases(site, lenient)
    assert not open_cases(site)


def test_after_a_recalibration_the_likeliest_plates_are_judged_first(site, monkeypatch):
    add_traffic(site, plates=4)
    visit(site, [1, 2], day=9)
    versions.set_target(site, Target("threshold", -5.0))
    assert not cases_now(site)
    recalibrate(site, monkeypatch, threshold=0.6)
    monkeypatch.setattr(update, "SWEEP", 1)
    assert [case.plate for case in cases_now(site)] == [PLATE]


def test_recalibration_closes_no_case_but_an_operator_can(site, monkeypatch):
    case = cloned(site)
    recalibrate(site, monkeypatch, threshold=-5.0)
    visit(site, [1], day=9)
    assert [found.id for found in cases_now(site)] == [case.id]
    assert len(case_evidence(site, case.id).vehicles) == 2
    update_cases(site, close_cases=True)
    assert not open_cases(site)


def test_the_queue_holds_each_days_strongest_and_does_not_refill(any_site):
    add_traffic(any_site, plates=5, clones=5)
    any_site.save_settings(ReviewSettings(cases_per_day=2))
    found = cases_now(any_site)
    assert [case.waiting for case in found] == [False, False, True, True, True]
    assert [case.strength for case in found] == sorted((case.strength for case in found), reverse=True)
    settle(any_site, found[0].id, "clone")
    counts = case_counts(any_site)
    assert (counts.queue, counts.waiting, counts.settled) == (1, 3, 1)
    assert list_cases(any_site, CaseFilter("queue")) == [found[1]]


def test_filters(any_site):
    early, late = cloned(any_site), cloned(any_site, "XY99ZZZ", day=30, camera="exit")
    watchlist.add(any_site, PLATE)
    exit_id = case_evidence(any_site, late.id).pair[0].sighting.camera_id
    for wanted, case in [
        (CaseFilter(finding="watchlist"), early),
        (CaseFilter(camera_id=exit_id), late),
        (CaseFilter(since=at(24 * 20)), late),
        (CaseFilter(until=at(24 * 20)), early),
    ]:
        assert [found.id for found in list_cases(any_site, wanted)] == [case.id]
        assert case_counts(any_site, wanted).queue == 1
