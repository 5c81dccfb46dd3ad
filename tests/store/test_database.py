import errno
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from sqlalchemy.exc import DBAPIError

from tests.factories import add_sighting, at
from vehicle_gui.domain.audit import AuditFilter
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services.site import open_site
from vehicle_gui.store import audit, database, deletion, disk, settings, sightings
from vehicle_gui.store.database import BusyError, DiskFullError
from vehicle_gui.store.model_files import DamagedModelError
from vehicle_gui.store.tables.audit import audit as audit_table


def count_up(site, times):
    for _ in range(times):
        with site.db.write(durable=False) as c:
            settings.put(c, "count", (settings.get(c, "count") or 0) + 1)


def test_writers_take_turns_across_threads_and_connections(any_site):
    with open_site(any_site.folder) as other, ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, [any_site, other] * 2, [15] * 4))
    with any_site.db.read() as c:
        assert settings.get(c, "count") == 60


def test_a_read_is_one_snapshot_and_holds_up_no_writer(any_site):
    count_up(any_site, 1)
    with any_site.db.read() as c:
        assert settings.get(c, "count") == 1
        count_up(any_site, 1)
        assert settings.get(c, "count") == 1


def test_a_writer_that_never_lets_go_is_reported(any_site, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 1 / 20)
    with open_site(any_site.folder) as other:
        with any_site.db.write(), pytest.raises(BusyError, match="Another program"):
            count_up(other, 1)
        count_up(other, 1)


def test_a_read_cannot_write(any_site):
    with pytest.raises((DBAPIError, UserError)), any_site.db.read() as c:
        settings.put(c, "count", 1)


def test_a_failure_undoes_the_nested_writes_too(any_site):
    with pytest.raises(ZeroDivisionError), any_site.db.write():
        count_up(any_site, 2)
        raise ZeroDivisionError
    with any_site.db.read() as c:
        assert settings.get(c, "count") is None


def test_several_programs_can_create_one_site_at_once(tmp_path):
    ready = threading.Barrier(4)

    def open_and_count(_):
        ready.wait(60)
        with open_site(tmp_path / "new") as site:
            count_up(site, 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(open_and_count, range(4)))
    with open_site(tmp_path / "new") as site, site.db.read() as c:
        assert settings.get(c, "count") == 4
        assert c.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_what_was_acknowledged_outlives_a_kill(site):
    script = """
import os, sys
from vehicle_gui.services.site import open_site
from vehicle_gui.store import settings
site = open_site(sys.argv[1])
with site.db.write() as c:
    assert c.exec_driver_sql("PRAGMA synchronous").scalar() == 2
    settings.put(c, "acknowledged", True)
with site.db.write() as c:
    settings.put(c, "unfinished", True)
    os._exit(9 if not {"alembic", "numpy", "pydantic"} & set(sys.modules) else 1)
"""
    assert subprocess.run([sys.executable, "-c", script, site.folder]).returncode == 9
    with site.db.read() as c:
        assert (settings.get(c, "acknowledged"), settings.get(c, "unfinished")) == (True, None)


def test_ids_are_not_used_again(any_site):
    first = add_sighting(any_site)
    with any_site.db.write() as c:
        deletion.delete_sightings(c, any_site.kept, [first.id])
    second = add_sighting(any_site, time=at(1))
    assert second.id > first.id and second.plate_id > first.plate_id


@pytest.mark.parametrize("change", [audit_table.delete(), audit_table.update().values(user="nobody")])
def test_the_audit_log_is_append_only(any_site, change):
    with any_site.db.write() as c:
        audit.record(c, "ada", "review", {"case": 1}, note="a\0b")
    with pytest.raises(DBAPIError, match="append-only"), any_site.db.write() as c:
        c.execute(change)
    with any_site.db.read() as c:
        (entry,) = audit.entries(c, AuditFilter(), None, 10)
    assert (entry.user, entry.detail, entry.note) == ("ada", {"case": 1}, "ab")


def test_a_full_database_says_so_and_takes_the_frame_later(site):
    add_sighting(site)
    with pytest.raises(DiskFullError, match="is full"), site.db.write() as c:
        c.exec_driver_sql("PRAGMA max_page_count = 1")  # SQLite's own way to be out of room
        for hour in range(1, 20):
            add_sighting(site, time=at(hour))
    site.db.close()
    add_sighting(site, time=at(1))
    with site.db.read() as c:
        assert sightings.count(c) == 2


def test_frames_leave_room_for_verdicts(site, nearly_full_disk):
    with pytest.raises(DiskFullError):
        add_sighting(site)
    count_up(site, 1)
    with site.db.read() as c:
        assert (sightings.count(c), settings.get(c, "count")) == (0, 1)


def test_a_file_that_cannot_be_finished_leaves_the_old_one(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(DiskFullError), disk.replacing(tmp_path / "file") as partial:
        partial.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@given(place=st.floats(0, 1, exclude_max=True), flip=st.integers(0, 255))
@hypothesis_settings(
    max_examples=80, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
def test_a_damaged_model_is_named_and_never_misread(site, place, flip):
    site.models.save("model", {"weights": np.arange(40.0)}, {"名": 1})
    data = bytearray(site.models.path("model").read_bytes())
    at_byte = int(place * len(data))
    data[at_byte] ^= flip
    site.models.path("model").write_bytes(data if flip else data[:at_byte])
    try:
        arrays, meta = site.models.load("model")
    except DamagedModelError as error:
        assert "model.npz is damaged" in str(error)
    else:
        assert (arrays["weights"].tolist(), meta) == (list(range(40)), {"名": 1})


def test_a_model_never_holds_a_pickle(site):
    with pytest.raises(ValueError, match="pickle"):
        site.models.save("model", {"code": np.array([object()])}, {})
    assert site.models.names() == []
