from datetime import UTC, datetime, timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from tests.factories import add_sighting
from vehicle_gui.services import backup, sightings
from vehicle_gui.services.cases import ReviewSettings
from vehicle_gui.services.retention import StorageSettings
from vehicle_gui.ui import theme
from vehicle_gui.ui.preferences import Preferences
from vehicle_gui.ui.settings import sites
from vehicle_gui.ui.settings.erase import EraseDialog
from vehicle_gui.ui.widgets import select


@pytest.fixture
def seen(site):
    now = datetime.now(UTC)
    return add_sighting(site, "AB12CDE", 1, now - timedelta(days=200)), add_sighting(site, "XY34FHK", 2, now)


@pytest.fixture
def settings(seen, window, dialog):
    window.open_settings()
    return dialog()


@pytest.fixture
def question(dialog, settle):
    """The confirmation that is open, and all that it says."""

    def read():
        settle()
        return dialog(), " ".join(label.text() for label in dialog().findChildren(QLabel))

    return read


def test_preferences_and_rules_are_saved_and_nothing_is_deleted(settings, site, settle):
    select(settings.theme, "dark")
    settings.switches["ask_name"].setChecked(False)
    settings.review["cases_per_day"].setValue(25)
    settings.action_button.click()
    settle()
    assert theme.colours().dark
    assert Preferences.load() == Preferences(theme="dark", ask_name=False)
    assert site.settings(ReviewSettings) == ReviewSettings(cases_per_day=25)
    assert site.settings(StorageSettings) == StorageSettings()
    assert sightings.count(site) == 2


def test_enter_on_cancel_saves_nothing(settings, qtbot):
    settings.switches["ask_name"].setChecked(False)
    qtbot.keyClick(settings.cancel_button, Qt.Key.Key_Return)
    assert Preferences.load().ask_name


def test_retention_shows_what_would_go_and_waits_for_a_yes(settings, site, seen, question, settle):
    settings.expire.setChecked(True)
    settings.action_button.click()
    asked, text = question()
    assert "Sightings: 1" in text
    asked.cancel_button.click()
    settle()
    assert site.settings(StorageSettings).retention_days is None
    settings.action_button.click()
    question()[0].action_button.click()
    settle()
    assert sightings.by_ids(site, [one.id for one in seen]) == [seen[1]]


def test_a_smaller_disk_budget_asks_before_frames_go(settings, site, seen, question, settle):
    settings.budget.setValue(0)
    settings.action_button.click()
    asked, text = question()
    assert "oldest kept frames go" in text and sightings.frame_bytes(site, seen[0].id)
    asked.action_button.click()
    settle()
    assert sightings.frame_bytes(site, seen[0].id) is None


def test_an_erased_plate_leaves_the_gallery(seen, window, context, question, eventually):
    page = window.show_page("Sightings")
    eventually(lambda: page.gallery.sightings)
    page.gallery.select(seen[1].id)
    erase = EraseDialog(window, context)
    erase.open()
    erase.plate.setText("ab-12 cde")
    erase.action_button.click()
    asked, text = question()
    assert "Erase AB12CDE?" in text and "1 sighting" in text
    asked.action_button.click()
    eventually(lambda: page.gallery.sightings == [seen[1]])


def test_a_backup_made_in_the_window_restores(
    seen, window, context, site, pick_file, dialog, qtbot, tmp_path
):
    (target := tmp_path / "stick").mkdir()
    sites.back_up(window, context)
    pick_file(target)
    add_sighting(site, "KL56MNP", 3)
    window.watcher.start()
    sites.restore(window, context)
    pick_file(target)
    with qtbot.waitSignal(window.closed, timeout=60_000):
        dialog().action_button.click()
    assert window.next_site == site.folder and not window.watcher.watching
    assert sightings.count(site) == 2
    assert [one.kind for one in backup.backups(site.folder)] == ["before-restore"]
