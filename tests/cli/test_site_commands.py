import csv
import logging
import os
import stat
import subprocess
import sys

import numpy as np
import pytest

from tests.factories import add_sighting, at
from vehicle_gui.services import logs, sightings, versions
from vehicle_gui.services.calibrate import shipped_verifier
from vehicle_gui.store import settings
from vehicle_gui.store.database import DiskFullError


def test_sightings_lists_the_fixed_fields(site, run_cli):
    first = add_sighting(site, "京A12345", camera="卡口")
    add_sighting(site, None, time=at(1))
    unread, read = run_cli("sightings", "--json").rows
    assert unread["plate"] is None
    fixed = {"id": first.id, "file": first.file, "camera": "卡口", "time": "2026-03-14T08:00:00+00:00"}
    assert read.items() >= (fixed | {"plate": "京A12345"}).items()


def test_sightings_filters_and_exports(site, run_cli, tmp_path):
    add_sighting(site, camera="=1+1\x1b[2J", make_model="Alder Wren", colour="red")
    add_sighting(site, "XY99KLM", time=at(1))
    filters = [
        "--plate",
        "a8*",
        "--make-model",
        "alder wren",
        "--colour",
        "RED",
        "--until",
        "2026-03-14T08:30Z",
    ]
    table = run_cli("sightings", *filters).out
    assert "AB12CDE" in table and "XY99KLM" not in table and "\x1b" not in table
    run_cli("--operator", "ada", "sightings", *filters, "--csv", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["camera"][:5] for row in csv.DictReader(file)] == ["'=1+1"]
    (entry,) = run_cli("audit", "--user", "ada", "--json").rows
    assert entry["action"] == "export" and entry["detail"]["colour"] == "red" and entry["time"]
    run_cli("audit", "--csv", tmp_path / "log.csv")
    assert len((tmp_path / "log.csv").read_text("utf-8").splitlines()) == 3


def test_the_site_may_be_named_before_or_after_the_command(site, run_cli, tmp_path):
    add_sighting(site)
    other = tmp_path / "other"
    assert run_cli("--site", other, "sightings", "--json").rows == []
    assert run_cli("sightings", "--json", "--site", other).rows == []
    assert len(run_cli("--site", other, "sightings", "--json", "--site", site.folder).rows) == 1
    assert len(run_cli("sightings", "--json").rows) == 1


@pytest.mark.skipif(os.name != "posix", reason="Windows has other rights")
def test_a_new_site_is_private_and_a_folder_in_other_use_keeps_its_rights(run_cli, tmp_path):
    def mode(path):
        return stat.S_IMODE(path.stat().st_mode)

    run_cli("sightings", "--site", tmp_path / "new")
    assert mode(tmp_path / "new") == 0o700
    (tmp_path / "used/papers").mkdir(parents=True)
    (tmp_path / "used").chmod(0o755)
    run_cli("sightings", "--site", tmp_path / "used")
    assert mode(tmp_path / "used") == 0o755
    assert not any(mode(path) & 0o077 for path in (tmp_path / "used").iterdir() if path.name != "papers")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("sigtings", "No such command"),
        ("sightings --plat X", "No such option"),
        ("sightings --since yesterday", "2026-03-14"),
        ("sightings --view side", "'front', 'rear'"),
        ("sightings --colour mauve", "black, blue"),
        ("sightings --camera nowhere", "no camera named"),
        ("sightings --limit 0", "--limit"),
        (f"sightings --plate {'A' * 41}", "at most 40"),
        ("retention 0", "greater than or equal to 1"),
        ("retention 5 --off", "not both"),
        ("erase", "Missing argument"),
        ("restore", "no backup"),
        ("settings reset Nothing", "The groups are"),
        ("settings set nothing 1", "no setting nothing"),
        ("settings set top_speed fast", "Top speed: Input should be a valid integer"),
        ("settings set retention_days 1", "vehicle-gui retention"),
    ],
)
def test_a_mistake_gets_one_line(run_cli, words, said):
    outcome = run_cli(*words.split(), code=None)
    assert outcome.code and not outcome.out and outcome.err.count("\n") == 1 and said in outcome.err


def test_a_site_that_cannot_be_opened_is_named(run_cli, tmp_path):
    (tmp_path / "file").touch()
    assert "it is a file" in run_cli("sightings", "--site", tmp_path / "file", code=1).err
    (tmp_path / "site.json").write_text('{"datab')
    assert "site.json is damaged" in run_cli("sightings", "--site", tmp_path, code=1).err


def test_nothing_is_deleted_without_a_yes(site, run_cli):
    add_sighting(site, time=at(-24 * 400))
    for words in ["retention", 30], ["erase", "AB12CDE"], ["storage", "--frame-budget", 0]:
        assert "--yes" in run_cli(*words, code=1).err
    assert run_cli("retention", 30, "--preview", "--json").rows[0]["sightings"] == 1
    assert "No retention period" in run_cli("retention").err
    assert run_cli("storage", "--json").rows[0]["frames"] == sightings.count(site) == 1
    run_cli("backup")
    run_cli("retention", 30, "--yes")
    assert sightings.count(site) == 0
    assert "--yes" in run_cli("restore", code=1).err and sightings.count(site) == 0
    run_cli("restore", "--yes")
    assert sightings.count(site) == 1
    run_cli("erase", "AB12CDE", "--yes")
    assert sightings.count(site) == 0


def test_doctor_names_each_fault_and_they_can_be_put_right(site, run_cli, tmp_path):
    def faults(*options):
        outcome = run_cli("doctor", "--json", *options, code=None)
        found = {row["name"]: row["detail"] for row in outcome.rows if row["state"] == "fault"}
        assert outcome.code == bool(found)
        return found

    add_sighting(site)
    site.models.save("model", {"weights": np.ones(3)}, {})
    run_cli("backup")
    assert faults() == {}
    site.models.path("model").write_bytes(b"")
    (tmp_path / "camera-0").rmdir()
    with site.db.write() as c:
        settings.put(c, "StorageSettings", {"retention_days": "soon"})

    found = faults()
    assert "model.npz is damaged" in found["models"] and "camera-0" in found["camera gate"]
    assert "settings reset StorageSettings" in found["settings"]

    run_cli("settings", "reset", "StorageSettings")
    assert list(faults("--repair")) == ["camera gate"]
    assert site.models.load("model")[0]["weights"].tolist() == [1, 1, 1]
    assert {"group": "StorageSettings", "setting": "retention_days", "value": None} in run_cli(
        "settings", "show", "--json"
    ).rows


def test_the_log_rotates_and_holds_unexpected_errors(site, monkeypatch):
    monkeypatch.setattr(logs, "LOG_BYTES", 1000)
    with pytest.raises(ZeroDivisionError), logs.logging_to(site.folder):
        for _ in range(200):
            logging.getLogger("vehicle_gui.test").info("a line")
        raise ZeroDivisionError
    assert len(list((site.folder / "logs").iterdir())) == 1 + logs.OLD_LOGS
    assert "ZeroDivisionError" in logs.log_file(site.folder).read_text("utf-8")


def test_help_imports_nothing_heavy():
    script = "import sys; from vehicle_gui.cli.app import run; run(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "sqlalchemy", "PySide6", "rich", "cv2"} & set(loaded.split())


def test_help_lists_every_command_under_a_heading(run_cli):
    text = run_cli("--help").out
    assert "Looking after the site:\n  storage " in text and "Other:" not in text


def test_a_setting_can_be_changed(run_cli):
    run_cli("settings", "set", "Top-Speed", 150)
    shown = {row["setting"]: row["value"] for row in run_cli("settings", "show", "--json").rows}
    assert shown["top_speed"] == 150 == run_cli("audit", "--json").rows[0]["detail"]["top_speed"]


def test_a_damaged_verifier_without_a_backup_gives_way_to_the_shipped_one(site, run_cli):
    for _ in range(2):
        version = versions.install(site, shipped_verifier(), "For the test")
        site.models.path(f"verifier-{version}").write_bytes(b"half")
    assert "verifier-2.npz is damaged" in run_cli("calibrate", code=1).err
    found = {row["name"]: row["detail"] for row in run_cli("doctor", "--repair", "--json").rows}
    assert (
        found["models"]
        == "0 files; verifier-2 gave way to version 0; verifier-1 was not in use, and is removed"
    )
    assert versions.active_verifier(site).version == 0


def test_a_missing_system_library_gets_one_line(run_cli, monkeypatch):
    def fails(*_):
        raise ImportError("libEGL.so.1: cannot open shared object file", path="PySide6/QtGui.abi3.so")

    monkeypatch.setattr("vehicle_gui.cli.common.named_site", fails)
    assert run_cli("sightings", code=1).err.startswith("A system library is missing: libEGL.so.1")


def test_backups_are_listed_where_they_were_put(run_cli, tmp_path):
    made = run_cli("backup", tmp_path / "stick", "--json").rows[0]["path"]
    assert [row["path"] for row in run_cli("backup", tmp_path / "stick", "--list", "--json").rows] == [made]
    assert run_cli("backup", "--list").err == "No backups in the site.\n"


def test_storage_and_retention_are_audited_under_their_own_names(run_cli):
    for words in ["storage", "--frame-budget", 5], ["retention", 9, "--yes"], ["retention", "--off"]:
        run_cli(*words)
    assert [(row["action"], *row["detail"].values()) for row in run_cli("audit", "--json").rows] == [
        ("retention", "off"),
        ("retention", 9),
        ("storage", 5),
    ]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a file that is always full")
def test_a_log_without_room_does_not_hide_the_real_fault(site):
    logs.log_file(site.folder).symlink_to("/dev/full")
    with pytest.raises(DiskFullError), logs.logging_to(site.folder):
        raise DiskFullError(site.folder)
