import logging
from datetime import UTC, datetime, timedelta

import pytest

from tests.factories import add_case, add_frame, add_sighting, add_traffic, at, make_vehicle, plate_jpeg
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.sightings import SightingFilter
from vehicle_gui.services import audit, backup, review, search, sightings, watchlist
from vehicle_gui.services.cases import open_cases, update_cases
from vehicle_gui.services.erasure import ErasurePreview, erase_plate, preview_erasure, spellings
from vehicle_gui.services.logs import logging_to
from vehicle_gui.store import copying
from vehicle_gui.store.sightings import correct_plate

PLATE = "XK47MWP"


def files_holding(site, needle):
    """Closes the site first: closing a second handle on a SQLite file would drop its locks."""
    site.close()
    return [
        path.name for path in site.folder.rglob("*") if path.is_file() and needle in path.read_bytes().upper()
    ]


def test_no_trace_is_left_in_any_file_of_the_site(any_site, tmp_path):
    site = any_site
    add_traffic(site, plates=6, visits=1)
    case = add_case(site, PLATE, file=f"0815_{PLATE}_VEHICLE.jpg")
    other = add_case(site, "AB12CDE")
    review.settle(site, case.id, "clone", note="belongs to a neighbour")
    review.settle(site, other.id, "clone", note=f"followed {PLATE.lower()} in")
    watchlist.add(site, "TT55TTT", f"seen with {PLATE}")
    ours, bystander = add_frame(
        site, [make_vehicle(PLATE, 1), make_vehicle("LL33LLL", 5)], at(9), file=f"{PLATE}.jpg"
    )
    add_sighting(site, "XK47MWR", camera_read=PLATE, time=at(10))
    misread = add_sighting(site, PLATE, 7, at(11), file=f"a_{PLATE}.jpg", plate_jpeg=plate_jpeg("XK47MWF"))
    with site.db.write() as c:
        correct_plate(c, [misread.id], "XK47MWF")
    search.search(site, SightingFilter(PLATE))
    search.search(site, SightingFilter(f"{PLATE}*"))
    with logging_to(site.folder):
        logging.getLogger("vehicle_gui.test").warning("cannot read 0815_%s.jpg", PLATE)
    backup.backup(site)
    entries = len(audit.entries(site))
    assert preview_erasure(site, "xk47 mwp") == ErasurePreview(PLATE, 4, "settled", True, 1)

    assert erase_plate(site, "xk47 mwp") == 4

    if site.db.is_sqlite:
        assert (site.folder / "site.sqlite-wal").stat().st_size == 0
    else:
        copying.snapshot(site.db, site.folder / "all-rows")
    for trace in PLATE.encode(), b"NEIGHBOUR", plate_jpeg(PLATE).upper()[-300:]:
        assert files_holding(site, trace) == [], trace
    assert not list(site.folder.rglob(ours.frame_sha256))
    assert [one.kind for one in backup.backups(site.folder)] == ["after-erasure"]
    update_cases(site)
    assert sightings.count(site) == 6 + 2 + 2 and sightings.face_jpeg(site, bystander.id)
    assert len(audit.entries(site)) == entries + 1
    assert "followed [erased] in" in [entry.note for entry in audit.entries(site)]


def test_old_frames_do_not_bring_it_back_even_through_another_camera(any_site):
    add_sighting(any_site, PLATE)
    erase_plate(any_site, PLATE)
    pair = [make_vehicle(PLATE), make_vehicle("AB12CDE", 1)]
    (bystander,) = add_frame(any_site, pair, camera="copy", file=f"{PLATE}.jpg")
    assert (bystander.plate, bystander.file, sightings.frame_bytes(any_site, bystander.id)) == (
        "AB12CDE",
        "",
        None,
    )
    assert add_frame(any_site, [make_vehicle(None)], at(1), camera_read=PLATE) == []
    assert add_sighting(any_site, PLATE, time=datetime.now(UTC) + timedelta(seconds=1)).plate == PLATE


def test_restoring_an_earlier_backup_does_not_bring_it_back(any_site, tmp_path):
    add_case(any_site, PLATE, file=f"{PLATE}.jpg")
    add_sighting(any_site, "AB12CDE")
    backup.backup(any_site, tmp_path / "stick")
    erase_plate(any_site, PLATE)
    backup.restore(any_site.folder, tmp_path / "stick")
    assert [one.plate for one in search.search(any_site)] == ["AB12CDE"] and not open_cases(any_site)
    assert len(list(any_site.kept.folder.glob("*/*"))) == 1
    assert files_holding(any_site, PLATE.encode()) == []


def test_a_plate_is_found_in_text_however_it_is_spelt():
    spelling = spellings("AB10CDE")
    for text in "ab10 cde.", "1_AB1OCDE_2.jpg", "车牌AB-10-CDE是", "АВ10СDЕ", "ＡＢ１０ＣＤＥ":
        assert spelling.search(text), text
    for text in "AB10CDEF", "XAB10CDE", "AB18CDE":
        assert not spelling.search(text), text


@pytest.mark.parametrize("typed", ["", "--", "A", "AB*", "AB1＊", "X" * 17])
def test_only_one_whole_plate_can_be_erased(site, typed):
    with pytest.raises(UserError, match="one whole plate"):
        erase_plate(site, typed)


def test_erasing_a_short_plate_spoils_no_date_or_note(site):
    other = add_sighting(site, file="2026/12/14/0815.jpg")
    watchlist.add(site, "TT55TTT", "since 12 March")
    add_sighting(site, "12", time=at(1))
    search.search(site, SightingFilter("12*"))
    assert erase_plate(site, "12") == 1
    assert search.search(site) == [other]
    assert [entry.note for entry in audit.entries(site) if entry.note] == ["[erased]", "since 12 March"]
