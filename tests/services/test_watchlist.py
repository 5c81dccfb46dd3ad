from datetime import UTC, datetime, timedelta

import pytest

from tests.desk import PLATE, cases_now, said, visit
from tests.factories import add_sighting
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services import watchlist
from vehicle_gui.services.alerts import open_alerts
from vehicle_gui.services.cases import open_cases
from vehicle_gui.services.review import settle


def test_each_passage_of_a_listed_plate_is_a_hit(any_site):
    watchlist.add(any_site, "ab12 cde", "Stolen")
    visit(any_site, [1])
    (case,) = cases_now(any_site)
    assert case.reasons == ("watchlist",)
    assert "Reason: Stolen" in said(any_site, case)["Watchlist"]
    settle(any_site, case.id, "legitimate")
    add_sighting(any_site, PLATE, 1, case.time + timedelta(seconds=2), quality=0.99)
    assert not cases_now(any_site)
    visit(any_site, [1], day=1)
    assert [found.id for found in cases_now(any_site)] == [case.id]
    assert [(alert.kind, alert.case_id) for alert in open_alerts(any_site)] == [("watchlist", case.id)] * 2


def test_adding_and_removing_take_effect_at_once(site):
    visit(site, [1])
    assert not cases_now(site)
    watchlist.add(site, PLATE)
    assert len(open_cases(site)) == 1
    assert not open_alerts(site)
    with pytest.raises(UserError, match="XY1 is not on the watchlist"):
        watchlist.remove(site, PLATE, "XY1")
    assert watchlist.count(site) == 1
    watchlist.remove(site, PLATE)
    assert not open_cases(site)


def test_no_hit_after_the_expiry_or_on_a_doubtful_read(site):
    expires = datetime.now(UTC) + timedelta(days=1)
    watchlist.add(site, PLATE, expires=expires)
    add_sighting(site, time=expires + timedelta(minutes=1))
    add_sighting(site, time=expires - timedelta(days=2), confidence=0.5)
    assert not cases_now(site)


def imported(site, tmp_path, text, encoding="utf-8"):
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    problems = watchlist.import_file(site, tmp_path / "list.csv").problems
    found = {
        e.plate: (e.reason, e.expires and str(watchlist.last_day(e.expires))) for e in watchlist.entries(site)
    }
    return found, problems


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("plate,reason,expires\nAB12CDE,Stolen,2090-04-03\nXY99ZZZ,,2090-12-31\n", "utf-8"),
        (
            "Expiry date;Number plate;Notes\r\n03/04/2090;ab12 cde;Stolen\r\n31/12/2090;XY-99-ZZZ\r\n",
            "utf-8-sig",
        ),
        ("VRM\tReason\tUntil\nAB12CDE\tStolen\t4/3/2090\n\nXY99ZZZ\t\t12/31/2090\n", "utf-16"),
        ("plate,reason,expires\nAB12CDE,Stolen,3 Apr 2090\nXY99ZZZ,,31-Dec-2090\n", "utf-8"),
        ("plate,reason,expires\nAB12CDE,Stolen,2090/4/3\nXY99ZZZ,,31.12.90 00:00\n", "utf-8"),
    ],
)
def test_files_as_people_save_them(site, tmp_path, text, encoding):
    expected = {PLATE: ("Stolen", "2090-04-03"), "XY99ZZZ": ("", "2090-12-31")}
    assert imported(site, tmp_path, text, encoding) == (expected, [])


@pytest.mark.parametrize("header", ["", "Wanted cars\n"])
def test_a_bare_list_keeps_its_first_plate(site, tmp_path, header):
    assert imported(site, tmp_path, f"{header}AB12CDE\nXY99ZZZ\n")[0].keys() == {PLATE, "XY99ZZZ"}


def test_rows_that_cannot_be_used_are_named(site, tmp_path):
    rows = [
        "AB12CDE,",
        "XY1,03/04/2090",
        "XY2,soon",
        "XY3,2001-01-01",
        "1.23E+07,",
        "unknown,",
        "AB*,",
        "MÜ1,",
    ]
    listed, problems = imported(site, tmp_path, "\n".join(["plate,expires", *rows]))
    assert listed.keys() == {PLATE}
    causes = ["day first", "not a date", "has passed", "rounded", "not a plate", "whole plates", "not know Ü"]
    for line, (problem, cause) in enumerate(zip(problems, causes, strict=True), 3):
        assert problem.startswith(f"Line {line}: ")
        assert cause in problem


def test_the_plate_column_is_never_guessed(site, tmp_path):
    with pytest.raises(UserError, match="no column of plates"):
        imported(site, tmp_path, "1001,AB12CDE\n1002,XY99ZZZ\n")
    assert not watchlist.entries(site)


def test_an_export_reads_back_and_can_be_searched(any_site, tmp_path):
    watchlist.add(any_site, "007", "=1+1 100% 车牌", watchlist.expiry("2090-04-03"))
    watchlist.add(any_site, PLATE, "Stolen")

    def listed(containing=""):
        return {(e.plate, e.reason, e.expires) for e in watchlist.entries(any_site, containing)}

    before = listed()
    assert watchlist.export_watchlist(any_site, tmp_path / "list.csv") == 2
    watchlist.remove(any_site, "007", PLATE)
    assert watchlist.import_file(any_site, tmp_path / "list.csv") == (2, [])
    assert listed() == before
    for containing, plate in ("b 12", PLATE), ("STOL", PLATE), ("%", "007"):
        assert [found[0] for found in listed(containing)] == [plate]
