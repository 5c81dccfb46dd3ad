import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.desk import PLATE, cases_now, cloned, said, visit
from tests.factories import add_sighting
from vehicle_gui.domain.cases import CaseFilter
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services import review, sightings
from vehicle_gui.services.alerts import acknowledge, end_alert, open_alerts, raise_alert
from vehicle_gui.services.cases import find_case, list_cases, open_cases
from vehicle_gui.services.erasure import erase_plate
from vehicle_gui.services.evidence import case_evidence
from vehicle_gui.services.review import ConflictError, Correction, settle, take, undo
from vehicle_gui.services.site import open_site
from vehicle_gui.store import cases


@pytest.mark.parametrize("verdict", ["clone", "same-vehicle", "misread", "legitimate", "unclear"])
def test_a_case_stays_settled_until_a_third_vehicle_comes(site, verdict):
    case = cloned(site)
    settle(site, case.id, verdict)
    visit(site, [1, 2, 2], day=5)
    assert not cases_now(site)
    (third,) = visit(site, [3], day=9)
    (again,) = cases_now(site)
    assert (again.id, again.verdict, third.id in again.sightings) == (case.id, verdict, True)


def test_a_verdict_covers_only_what_was_shown(any_site):
    case = cloned(any_site)
    shown = case_evidence(any_site, case.id).shown
    (unseen,) = visit(any_site, [3], day=9)
    cases_now(any_site)
    given = settle(any_site, case.id, "legitimate", shown=shown)
    assert given.citations == shown.citations
    (again,) = open_cases(any_site)
    assert unseen.id in again.sightings


@pytest.mark.parametrize(("verdict", "reopens"), [("unclear", True), ("clone", False)])
def test_a_better_picture_reopens_only_an_unclear_case(site, verdict, reopens):
    settle(site, cloned(site, quality=0.5).id, verdict)
    visit(site, [2], day=5, quality=0.55)
    assert not cases_now(site)
    visit(site, [2], day=6, quality=0.9)
    assert bool(cases_now(site)) == reopens


@pytest.mark.parametrize(("false_vehicle", "alerts"), [(1, 1), (None, 0)])
def test_the_false_vehicle_raises_an_alert_and_the_owner_none(site, false_vehicle, alerts):
    case = cloned(site)
    settle(site, case.id, "clone", false_vehicle=false_vehicle)
    visit(site, [1], day=5)
    assert not cases_now(site)
    assert not open_alerts(site)
    visit(site, [2], day=6)
    assert not cases_now(site)
    assert [(a.kind, a.case_id, a.text[:8]) for a in open_alerts(site)] == [
        ("false-vehicle", case.id, f"{PLATE}:")
    ] * alerts
    for alert in open_alerts(site):
        acknowledge(site, alert.id)
    visit(site, [1], day=7)
    assert not cases_now(site)
    assert not open_alerts(site)
    evidence = case_evidence(site, case.id)
    again = "Like the false vehicle" if alerts else "Since the verdict"
    assert [stop.name for stop in evidence.timeline[-3:]] == ["Since the verdict", again, "Since the verdict"]
    assert [stop.name for stop in evidence.alert_pair] == ["Vehicle B", again] * alerts


def test_a_verdict_is_saved_though_a_plate_on_the_screen_has_been_erased(site):
    visit(site, [2, 2], "AB12CDF", day=7)
    case = cloned(site)
    shown = case_evidence(site, case.id).shown
    assert shown.findings[0].misread_of
    erase_plate(site, "AB12CDF")
    settle(site, case.id, "clone", shown=shown)
    assert find_case(site, case.id).verdict == "clone"


def test_a_second_false_vehicle_does_not_excuse_the_first(site):
    case = cloned(site)
    settle(site, case.id, "clone", false_vehicle=1)
    visit(site, [3], day=5)
    cases_now(site)
    settle(site, case.id, "clone", false_vehicle=2)
    visit(site, [1, 2, 3], day=7)
    assert not cases_now(site)
    assert sorted(re.search(r"\d+ Mar", alert.text)[0] for alert in open_alerts(site)) == ["22 Mar", "23 Mar"]


def test_undoing_a_clone_withdraws_its_alerts(site):
    case = cloned(site)
    settle(site, case.id, "clone", false_vehicle=0)
    visit(site, [1], day=5)
    cases_now(site)
    assert open_alerts(site)
    undo(site, case.id)
    assert not open_alerts(site)


def test_a_frame_that_a_case_has_shown_is_kept_for_its_verdict(site):
    case = cloned(site, quality=0.5)
    shown = case_evidence(site, case.id)
    odd = shown.pair[1].sighting
    add_sighting(site, PLATE, 2, odd.time + timedelta(seconds=1))
    assert odd.id not in cases_now(site)[0].sightings
    settle(site, case.id, "clone", shown=shown.shown)
    assert not open_cases(site)
    assert sightings.frame_bytes(site, odd.id)


def test_a_misread_corrects_the_plate_and_undo_takes_it_all_back(any_site):
    visit(any_site, [3, 3], "XY99ZZZ", day=20)
    case = cloned(any_site)
    odd = case_evidence(any_site, case.id).pair[1].sighting
    settle(any_site, case.id, "misread", correction=Correction("xy 99-zzz", (odd.id,)))
    moved = sightings.get(any_site, odd.id)
    assert (moved.plate, moved.read.text) == ("XY99ZZZ", PLATE)
    assert [found.plate for found in open_cases(any_site)] == ["XY99ZZZ"]
    assert "corrected to XY99ZZZ" in said(any_site, case)["Plate"]
    undo(any_site, case.id)
    assert sightings.get(any_site, odd.id) == odd
    assert open_cases(any_site) == [case]
    assert [verdict.undone for verdict in case_evidence(any_site, case.id).verdicts] == [True]


def test_a_proposed_correction_is_accepted_as_it_stands(site):
    visit(site, [2, 2], "AB12CDF", day=5)
    visit(site, [1, 1])
    (odd,) = visit(site, [2], day=3, confidence=0.6)
    cases_now(site)
    (case,) = list_cases(site, CaseFilter("proposed"))
    settle(site, case.id, "misread", correction=case_evidence(site, case.id).correction(None, None))
    corrected = sightings.get(site, odd.id)
    assert (corrected.plate, corrected.doubtful) == ("AB12CDF", False)
    assert not cases_now(site)
    assert not list_cases(site, CaseFilter("proposed"))


@pytest.mark.parametrize(
    ("verdict", "options", "message"),
    [
        ("guilty", {}, "not a verdict"),
        ("clone", {"false_vehicle": 5}, "no vehicle F"),
        ("unclear", {"false_vehicle": 0}, "Only a `clone`"),
        ("misread", {"correction": Correction("ab12-cde", (4,))}, "what was read"),
        ("misread", {"correction": Correction("--", (4,))}, "letters and digits"),
        ("clone", {"note": "x" * 5000}, "at most"),
    ],
)
def test_a_refused_verdict_changes_nothing(site, verdict, options, message):
    case = cloned(site)
    with pytest.raises(UserError, match=message):
        settle(site, case.id, verdict, **options)
    assert open_cases(site) == [case]
    assert not case_evidence(site, case.id).verdicts


def test_of_two_verdicts_at_once_one_is_saved_and_the_other_is_told(any_site):
    case = cloned(any_site)
    shown = case_evidence(any_site, case.id).shown

    def at_a_desk(verdict):
        with open_site(any_site.folder, operator=f"desk of {verdict}") as desk:
            try:
                return settle(desk, case.id, verdict, shown=shown).kind
            except ConflictError as error:
                return str(error)

    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(at_a_desk, ["clone", "unclear"]))
    (saved,) = case_evidence(any_site, case.id).verdicts
    answers.remove(saved.kind)
    assert answers[0].startswith(f"desk of {saved.kind} has already settled")


def test_an_old_screen_neither_settles_nor_undoes_past_a_newer_verdict(site):
    case = cloned(site)
    old_screen = case_evidence(site, case.id).shown
    first = settle(site, case.id, "legitimate")
    visit(site, [3], day=9)
    cases_now(site)
    with pytest.raises(ConflictError, match="already settled"):
        settle(site, case.id, "clone", shown=old_screen)
    settle(site, case.id, "clone")
    with pytest.raises(ConflictError, match="nothing was undone"):
        undo(site, case.id, first.id)


def test_others_see_that_a_case_is_taken_until_it_is_let_go_or_lapses(any_site, monkeypatch):
    case = cloned(any_site)
    with open_site(any_site.folder, operator="night desk") as other:
        take(any_site, case.id)
        take(other, case.id)
        assert find_case(other, case.id).taken_by == "tester"
        take(any_site, None)
        assert find_case(other, case.id).taken_by is None
        monkeypatch.setattr(review, "LEASE", timedelta(0))
        take(other, case.id)
        assert find_case(any_site, case.id).taken_by is None


def test_what_verdicts_teach_and_protect(any_site):
    found = {
        kind: cloned(any_site, f"{kind[:3] * 2}1") for kind in ("clone", "same-vehicle", "legitimate", "open")
    }
    for kind in "clone", "same-vehicle", "legitimate":
        settle(any_site, found[kind].id, kind)
    with any_site.db.read() as c:
        lessons, protected = cases.verdict_lessons(c), set(c.scalars(cases.protected_sightings()))
    assert lessons.left_out == {found["clone"].plate_id, found["legitimate"].plate_id}
    for pairs, kind in (lessons.same, "same-vehicle"), (lessons.different, "clone"):
        (pair,) = pairs
        assert {one.plate_id for one in sightings.by_ids(any_site, pair)} == {found[kind].plate_id}
    assert {one.plate for one in sightings.by_ids(any_site, protected)} == {"CLOCLO1", "OPEOPE1"}


def test_one_cause_raises_one_alert_until_it_has_ended(any_site):
    def report():
        raise_alert(any_site, "disk", "low", "Little space is left.")
        return open_alerts(any_site)

    (alert,) = report()
    assert report() == [alert]
    acknowledge(any_site, alert.id)
    assert not report()
    end_alert(any_site, "disk", "low")
    (again,) = report()
    end_alert(any_site, "disk", "low")
    assert open_alerts(any_site) == [again]
