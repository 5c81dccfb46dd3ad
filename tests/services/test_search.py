import csv
import fnmatch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from sqlalchemy import event

from tests.factories import add_sighting, at
from vehicle_gui.domain.audit import AuditFilter
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import look_alike_key
from vehicle_gui.domain.sightings import SightingFilter
from vehicle_gui.services import audit, search
from vehicle_gui.services.export import write_csv
from vehicle_gui.services.site import open_site
from vehicle_gui.store import search as stored


def plates_found(site, *typed, **filters):
    return sorted(one.plate or "" for one in search.search(site, SightingFilter(*typed, **filters)))


@pytest.mark.parametrize("recent", [stored.RECENT, 1])  # so few that most patterns count as common
def test_plates_are_found_however_they_are_typed(any_site, monkeypatch, recent):
    monkeypatch.setattr(stored, "RECENT", recent)
    monkeypatch.setattr(stored, "MANY_PLATES", recent)
    for plate in "AB21CDE", "AB2ICDE", "A821C0E", "AB27CDE", "京AB21CD", None:
        add_sighting(any_site, plate, keep=False)
    add_sighting(any_site, "XY99KLM", camera_read="XY33KLM", keep=False)
    alike = ["A821C0E", "AB21CDE", "AB2ICDE"]
    for typed, expected in {
        "ab21 cde": alike,
        "АВ21-СDЕ": alike,  # Cyrillic
        "ab2?cde": sorted([*alike, "AB27CDE"]),
        "*21cd": ["京AB21CD"],
        "京＊": ["京AB21CD"],
        "AB21": [],
        "XY33KLM": ["XY99KLM"],
        "XY*": ["XY99KLM"],
        "%": [],
        "AB2_CDE": [],
        "[A-Z]*": [],
        "' OR 1=1 --": [],
    }.items():
        assert plates_found(any_site, typed) == expected, typed
    assert plates_found(any_site, "AB21CDE", look_alikes=False) == ["AB21CDE", "AB2ICDE"]
    assert plates_found(any_site, "AB21CD", one_off=True) == [*alike, "京AB21CD"]
    assert len(plates_found(any_site, "*")) == 6 and len(plates_found(any_site, " ")) == 7


def test_search_agrees_with_a_plain_comparison_of_every_plate(tmp_path):
    names = [a + b + c for a in "AB8" for b in ("", "0", "D", "X") for c in ("X", "AX", "8")]
    with open_site(tmp_path) as site:
        for name in names:
            add_sighting(site, name, keep=False)

        @given(st.text("AB80DX*?", min_size=1, max_size=5))
        @settings(max_examples=60, derandomize=True, deadline=None)
        def check(typed):
            pattern = "".join(look_alike_key(character) or character for character in typed)
            if typed.isalnum():
                expected = [
                    name for name in names if Levenshtein.distance(look_alike_key(name), pattern) <= 1
                ]
            else:
                expected = [name for name in names if fnmatch.fnmatchcase(look_alike_key(name), pattern)]
            assert plates_found(site, typed, one_off=True) == sorted(expected)

        check()


def test_filters_combine(any_site):
    add_sighting(any_site, "AA11AAA", time=at(1), make_model="Alder Wren", colour="red")
    add_sighting(any_site, "CC11CCC", time=at(2), make_model="Alder Wren", colour="blue", view="rear")
    road = add_sighting(
        any_site, "EE11EEE", time=at(3), make_model="Birch", colour="red", camera="road"
    ).camera_id
    assert plates_found(any_site, camera_id=road) == ["EE11EEE"]
    assert plates_found(any_site, since=at(2), until=at(3)) == ["CC11CCC"]
    assert plates_found(any_site, make_model="Alder Wren", colour="red") == ["AA11AAA"]
    assert plates_found(any_site, "*11*", view="rear") == ["CC11CCC"]
    assert search.make_models(any_site) == ["Alder Wren", "Birch"]


@pytest.mark.parametrize("typed", ["", "AB*"])
def test_pages_miss_and_repeat_nothing_when_times_are_equal(any_site, monkeypatch, typed):
    monkeypatch.setattr(search, "_PAGE", 2)
    added = [add_sighting(any_site, f"AB{n}", n, at(n % 2), keep=False) for n in range(6)]
    assert (
        list(search.every(any_site, SightingFilter(typed)))
        == sorted(added, key=lambda s: (s.time, s.id))[::-1]
    )


@pytest.mark.parametrize(
    ("wanted", "index"),
    [
        (SightingFilter(), "ix_sightings_time"),
        (SightingFilter("AB12CDE", camera_id=1, view="front", since=at()), "ix_sightings_plate_id_time"),
        (SightingFilter("AB*", colour="red"), "ix_plates_look_alike_key (look_alike_key>"),
        (SightingFilter("AB12CD", one_off=True), "ix_plates_look_alike_key (look_alike_key="),
        (SightingFilter(camera_id=1, view="front"), "ix_sightings_camera_id_time"),
        (SightingFilter(make_model="Birch", colour="red"), "ix_sightings_make_model_time"),
    ],
)
def test_each_search_goes_through_its_index(site, wanted, index, monkeypatch):
    monkeypatch.setattr(stored, "_common", lambda *_: False)
    last = add_sighting(site)
    statements = []
    event.listen(site.db.engine, "before_cursor_execute", lambda *call: statements.append(call[2:4]))
    search.search(site, wanted, record=False)
    search.search(site, wanted, before=last)
    with site.db.read() as c:
        selects = [statement for statement in statements if statement[0].startswith("SELECT")]
        steps = [
            row[-1]
            for sql, values in selects
            for row in c.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)
        ]
    assert any(index in step for step in steps), steps
    assert not [
        step for step in steps if step.startswith("SCAN") and not (index in step and not wanted.plate)
    ]
    if wanted.plate:
        assert not [step for step in steps if "ix_sightings" in step and "plate_id" not in step]


def test_searches_and_exports_are_audited_and_browsing_is_not(any_site, tmp_path):
    sighting = add_sighting(any_site)
    search.search(any_site)
    search.search(any_site, SightingFilter("ab12cde", camera_id=sighting.camera_id))
    search.search(any_site, SightingFilter("ab12cde"), before=sighting)
    any_site.operator = "ada"
    assert search.export_sightings(any_site, SightingFilter("AB*", since=at()), tmp_path / "out.csv") == 1
    export, searched = audit.entries(any_site)
    assert (searched.action, searched.plate, audit.describe(searched)) == (
        "search",
        "AB12CDE",
        "camera: gate",
    )
    assert (export.user, export.action, export.plate, export.note) == ("ada", "export", None, "AB*")
    assert audit.entries(any_site, AuditFilter(plate="ab12 cde")) == [searched]
    assert audit.entries(any_site, AuditFilter(user="ada")) == audit.entries(
        any_site, AuditFilter(since=export.time)
    )
    assert audit.entries(any_site, AuditFilter(action="search")) == audit.entries(any_site, before=export)
    assert (audit.users(any_site), audit.actions(any_site)) == (["ada", "tester"], ["export", "search"])


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    guarded = ["=1+1", " +1", "-2+3", "@SUM(A1)", "\t=1", "＝1", "0012345", "12E345", "MAR12"]
    plain = ["AB12CDE", "1234567", "京A12345", "<b>", 'a;=1+1,"b"\nc', ""]
    write_csv(tmp_path / "out.csv", ["text"], [[value] for value in [*guarded, *plain, -1.5, None]])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [row["text"] for row in csv.DictReader(file)]
    assert cells == [*(f"'{value}" for value in guarded), *plain, "-1.5", ""]


def test_an_export_that_fails_names_the_file_and_is_not_audited(site, tmp_path):
    with pytest.raises(UserError, match=r"out\.csv cannot be written: No such file"):
        search.export_sightings(site, SightingFilter(), tmp_path / "nowhere/out.csv")
    assert audit.entries(site) == []
