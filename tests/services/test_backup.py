import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from sqlalchemy import select

from tests import postgres
from tests.factories import add_case, add_sighting, at
from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import audit, review, search, sightings, upkeep
from vehicle_gui.services.backup import backup, backups, restore
from vehicle_gui.services.cases import open_cases
from vehicle_gui.services.move import move_to_postgres
from vehicle_gui.services.site import open_site
from vehicle_gui.store import copying
from vehicle_gui.store.tables import metadata


def all_rows(site):
    with site.db.read() as c:
        return {
            table.name: sorted(map(repr, c.execute(select(table))))
            for table in metadata.sorted_tables
            if table.name not in ("audit", "notes")
        }


def test_a_backup_elsewhere_makes_a_whole_new_site(any_site, tmp_path):
    review.settle(any_site, add_case(any_site).id, "clone", note="seen 两次")
    plain = add_sighting(any_site, "XY99KLM", camera="road")
    any_site.models.save("model", {"weights": np.ones(3)}, {})
    log = audit.entries(any_site)
    backup(any_site, tmp_path / "stick")

    restore(tmp_path / "new", tmp_path / "stick")

    with open_site(tmp_path / "new") as new:
        assert all_rows(new) == all_rows(any_site)
        assert audit.entries(new)[1:] == log
        assert new.kept.read(plain.frame_sha256) and new.models.names() == ["model"]


def test_restore_while_open_keeps_the_log_and_the_ids_and_can_be_undone(any_site):
    site = any_site
    case = add_case(site)
    backup(site)
    review.settle(site, case.id, "clone", note="after the backup")
    later = add_case(site, "XY99KLM", at(5))

    _, replaced = restore(site.folder, operator="ada")

    assert [one.id for one in open_cases(site)] == [case.id] and sightings.count(site) == 2
    log = [(entry.action, entry.plate, entry.note) for entry in audit.entries(site)]
    assert log[0][0] == "restore" and ("review", "AB12CDE", "after the backup") in log
    assert add_sighting(site, time=at(20)).id > max(later.sightings)

    restore(site.folder, replaced)

    assert [one.id for one in open_cases(site)] == [later.id]
    assert all(sightings.frame_bytes(site, shown) for shown in later.sightings)
    assert [entry.action for entry in audit.entries(site)].count("review") == 1


def test_a_backup_made_during_a_scan_is_whole(any_site):
    stop = threading.Event()

    def scan():
        for minute in range(10_000):
            add_sighting(any_site, time=at(minutes=minute + 1), keep=False)
            if stop.wait(0.005):
                return

    add_sighting(any_site)
    with ThreadPoolExecutor(1) as pool:
        scanning = pool.submit(scan)
        try:
            path = backup(any_site)
        finally:
            stop.set()
        scanning.result()
    with open_site(path) as copy:
        found = search.search(copy, limit=10_000)
        assert found and all(sightings.face_jpeg(copy, one.id) for one in found)
        assert copying.faults(copy.db) == []


@pytest.mark.parametrize("damage", ["garbled", "half", "emptied", "deleted"])
def test_a_damaged_database_is_named_and_restored(site, damage):
    add_sighting(site)
    upkeep.upkeep(site)
    site.close()
    file = site.folder / "site.sqlite"
    data = file.read_bytes()
    file.write_bytes({"garbled": b"x" * len(data), "half": data[: len(data) // 2]}.get(damage, b""))
    if damage == "deleted":
        file.unlink()

    with pytest.raises(UserError, match=r"site\.sqlite is .*restore"):
        open_site(site.folder)
    restore(site.folder)

    with open_site(site.folder) as again:
        assert sightings.count(again) == 1
    assert ("damaged" in [one.kind for one in backups(site.folder)]) == (damage in ("garbled", "half"))


def test_a_damaged_or_missing_backup_changes_nothing(site, tmp_path):
    add_sighting(site)
    file = backup(site) / "site.sqlite"
    file.write_bytes(file.read_bytes()[:20_000])
    for source, reason in (
        (None, "is damaged"),
        (tmp_path / "nowhere", "no backup in"),
        (site.folder, "site itself"),
    ):
        with pytest.raises(UserError, match=reason):
            restore(site.folder, source)
    assert sightings.count(site) == 1


def test_a_cancelled_backup_or_restore_leaves_things_as_they_were(any_site):
    add_sighting(any_site)
    path = backup(any_site)
    add_sighting(any_site, time=at(1))
    steps = []
    soon = Progress(lambda stage, done, total: steps.append(total), lambda: any(steps))
    with pytest.raises(CancelledError):
        restore(any_site.folder, path, soon)
    before = sorted(path.parent.iterdir())
    with pytest.raises(CancelledError):
        backup(any_site, progress=soon)
    assert sightings.count(any_site) == 2 and sorted(path.parent.iterdir()) == before


def test_one_backup_a_day_and_three_kept(site):
    upkeep.upkeep(site)
    assert backups(site.folder) == []
    add_sighting(site)
    manual = backup(site)
    for days in 1, 2, 3:
        shutil.copytree(
            manual, manual.with_name(f"{datetime.now(UTC) - timedelta(days):%Y%m%d-%H%M%S}.000Z-daily")
        )
    upkeep.upkeep(site)
    upkeep.upkeep(site)
    ages = [(one.kind, (datetime.now(UTC) - one.time).days) for one in backups(site.folder)]
    assert ages == [("daily", 2), ("daily", 1), ("manual", 0), ("daily", 0)]


def test_upkeep_runs_alongside_other_work(site, monkeypatch):
    ran = threading.Event()
    monkeypatch.setattr(upkeep, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(upkeep, "_daily_backup", lambda *_: ran.set())
    with upkeep.alongside(site):
        assert ran.wait(60)
    assert "upkeep" not in [thread.name for thread in threading.enumerate()]


def test_a_site_moves_to_postgres_whole_and_without_its_password(site, postgres_address, run_cli):
    review.settle(site, add_case(site).id, "clone", note="before the move")
    last = add_sighting(site, "XY99KLM", make_model="Birch")
    rows, log = all_rows(site), audit.entries(site)
    assert "in use" in run_cli("move-to-postgres", postgres_address, code=1).err
    site.close()

    said = run_cli("move-to-postgres", postgres_address).err

    with open_site(site.folder) as moved:
        assert not moved.db.is_sqlite and not list(site.folder.glob("site.sqlite*"))
        assert all_rows(moved) == rows and audit.entries(moved)[1:] == log
        assert add_sighting(moved, "ZZ11ZZZ", camera="road").id > last.id
        said += repr(audit.entries(moved))
    password = postgres_address.split(":")[2].split("@")[0]
    assert password not in said
    assert not [
        path for path in site.folder.rglob("*") if path.is_file() and password.encode() in path.read_bytes()
    ]


def test_a_move_that_cannot_be_made_says_why_and_keeps_the_site(site, postgres_address, tmp_path):
    add_sighting(site)
    with open_site(tmp_path / "other") as other:
        move_to_postgres(other, postgres_address)
    wrong_password = postgres_address.replace("@", "wrong@")
    for address, reason in (
        (postgres_address, "has tables"),
        (wrong_password, "password"),
        ("db", "postgresql://"),
    ):
        with pytest.raises(UserError, match=reason) as caught:
            move_to_postgres(site, address)
        assert "wrong" not in str(caught.value)
    with open_site(site.folder) as same:
        assert same.db.is_sqlite and sightings.count(same) == 1


def test_a_database_that_cannot_hold_every_plate_is_refused(site, postgres_server):
    latin = postgres.throwaway_database(postgres_server, "ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    with latin as url, pytest.raises(UserError, match="encoding UTF8"):
        move_to_postgres(site, url.render_as_string(hide_password=False))
