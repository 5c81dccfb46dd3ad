import shutil
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from tests.factories import add_case, add_frame, add_sighting, make_vehicle
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import alerts, audit, retention, review, search, sightings, upkeep, watchlist
from vehicle_gui.services.backup import backup, backups
from vehicle_gui.services.cases import update_cases
from vehicle_gui.services.retention import StorageSettings
from vehicle_gui.services.settings import changed
from vehicle_gui.store import plates
from vehicle_gui.store.tables import core


def ago(days):
    return datetime.now(UTC).replace(minute=0, second=0, microsecond=0) - timedelta(days=days)


def plates_left(site):
    return sorted({one.plate for one in search.search(site)})


def test_nothing_is_deleted_until_a_period_is_set(site):
    add_sighting(site, time=ago(9000))
    upkeep.upkeep(site)
    assert retention.preview(site, 30).sightings == sightings.count(site) == 1


def test_old_sightings_go_as_previewed_except_those_of_open_and_confirmed_cases(any_site):
    site = any_site
    add_case(site, "AA11OPN", ago(100))
    review.settle(site, add_case(site, "CC22CLN", ago(99)).id, "clone")
    review.settle(site, add_case(site, "EE33FNE", ago(98)).id, "same-vehicle")
    old = add_sighting(site, "HH44XXX", time=ago(31), file="HH44XXX.jpg")
    add_sighting(site, "KK55YYY", time=ago(29))
    going = retention.preview(site, 30)
    before = retention.usage(site)

    retention.set_storage(site, StorageSettings(retention_days=30))
    assert retention.apply_retention(site) == going.sightings == 3
    update_cases(site)

    after = retention.usage(site)
    assert (going.frames, going.bytes) == (
        before.frames - after.frames,
        before.frame_bytes - after.frame_bytes,
    )
    assert going.protected == 4 and plates_left(site) == ["AA11OPN", "CC22CLN", "KK55YYY"]
    assert all(sightings.frame_bytes(site, one.id) for one in search.search(site))
    assert not site.kept.path(old.frame_sha256).exists()
    with site.db.read() as c:
        assert plates.find(c, "HH44XXX") is None
        assert not c.scalar(select(func.count()).where(core.frames.c.file.contains("HH44XXX")))
        for table in core.signatures, core.crops:
            assert c.scalar(select(func.count()).select_from(table)) == 5
    assert audit.entries(site)[0].detail == {"deleted_sightings": 3, "older_than_days": 30}


def test_an_expired_frame_is_not_taken_in_again(site):
    add_frame(site, [make_vehicle()], ago(40))
    retention.set_storage(site, StorageSettings(retention_days=30))
    upkeep.upkeep(site)
    assert add_frame(site, [make_vehicle()], ago(40)) == []
    assert (sightings.count(site), retention.usage(site).frames) == (0, 0)


def test_turning_retention_off_stops_a_run(site, monkeypatch):
    monkeypatch.setattr(retention, "_BATCH", 1)
    for days in 50, 51, 52:
        add_sighting(site, time=ago(days))
    retention.set_storage(site, StorageSettings(retention_days=1))
    second_thoughts = Progress(lambda *_: retention.set_storage(site, StorageSettings()))
    assert retention.apply_retention(site, second_thoughts) <= 1


@pytest.mark.parametrize(
    "change", [{"retention_days": 0}, {"frame_budget_gb": -1}, {"frame_budget_gb": float("nan")}]
)
def test_senseless_settings_are_refused(site, change):
    with pytest.raises(UserError, match="should be"):
        changed(site, StorageSettings, **change)


def test_the_oldest_frames_of_no_case_give_way_and_their_crops_stay(any_site):
    site = any_site
    case = add_case(site, time=ago(10))
    others = [add_sighting(site, f"XY{days}", days, ago(days)) for days in (5, 4, 3)]
    retention.set_storage(
        site, StorageSettings(frame_budget_gb=(retention.usage(site).frame_bytes - 100) / 1e9)
    )
    retention.trim_frames(site)
    assert [bool(sightings.frame_bytes(site, one.id)) for one in others] == [False, True, True]

    retention.set_storage(site, StorageSettings(frame_budget_gb=0))
    retention.trim_frames(site)
    assert retention.usage(site).frames == len(list(site.kept.folder.glob("*/*"))) == 2
    assert all(sightings.frame_bytes(site, shown) for shown in case.sightings)
    assert all(sightings.face_jpeg(site, one.id) for one in others)


def test_upkeep_on_a_full_disk_raises_alerts_and_catches_up_later(site, request):
    add_sighting(site)
    disk = request.getfixturevalue("nearly_full_disk")
    upkeep.upkeep(site)
    upkeep.upkeep(site)
    assert sorted(alert.kind for alert in alerts.open_alerts(site)) == ["disk", "upkeep"]
    assert backups(site.folder) == []
    disk.free = disk.total
    upkeep.upkeep(site)
    assert [one.kind for one in backups(site.folder)] == ["daily"]


def test_a_plate_outlives_its_sightings_only_for_a_verdict(any_site):
    site = any_site
    review.settle(site, add_case(site, "AA11AAA", ago(50)).id, "legitimate")
    add_sighting(site, "CC22CCC", time=ago(50))
    watchlist.add(site, "CC22CCC", "by mistake")
    for plate in "AA11AAA", "CC22CCC":
        watchlist.remove(site, plate)
    retention.set_storage(site, StorageSettings(retention_days=30))
    assert retention.apply_retention(site) == 3
    with site.db.read() as c:
        assert plates.find(c, "AA11AAA") and not plates.find(c, "CC22CCC")


def test_strays_are_swept_and_frames_that_were_away_for_a_while_are_not(any_site):
    site, folder = any_site, any_site.kept.folder
    sighting = add_sighting(site)
    site.kept.write("ab" * 32, b"written just before a kill")
    away = folder.rename(folder.with_name("away"))
    site.kept.reconcile(site.db)
    assert retention.usage(site).frames == 0
    away.rename(folder)
    upkeep.upkeep(site)
    assert [path.name for path in folder.glob("*/*")] == [sighting.frame_sha256]
    assert retention.usage(site).frames == 1


def test_older_daily_backups_give_way_and_the_last_never_does(site, nearly_full_disk):
    disk = nearly_full_disk
    disk.free = disk.total
    add_sighting(site)
    manual = backup(site)
    for days in 2, 3:
        shutil.copytree(manual, manual.with_name(f"{ago(days):%Y%m%d-%H%M%S}.000Z-daily"))
    assert retention.usage(site).backup_bytes == 3 * (manual / "site.sqlite").stat().st_size
    disk.free = upkeep.LOW_DISK + 1  # room for a backup, but then too little for scanning
    upkeep.upkeep(site)
    assert [(one.kind, one.time) for one in backups(site.folder)][:-1] == [("daily", ago(2))]
    assert "no room" in alerts.open_alerts(site)[0].text
