import pytest
from PySide6.QtCore import Qt

from tests import factories, uploads
from vehicle_gui.services import analysis, cameras, sightings
from vehicle_gui.services.ingest import scan
from vehicle_gui.ui.cameras.page import CamerasPage


@pytest.fixture(autouse=True)
def _without_networks(monkeypatch):
    monkeypatch.setattr(analysis, "analyse", uploads.pretend_analysis)


@pytest.fixture
def camera(site):
    camera = factories.add_camera(site)
    uploads.put(camera, "14.03.2026 08-15-30 AB12CDE.jpg", uploads.picture())
    return camera


@pytest.fixture
def page(camera, context, show):
    return show(CamerasPage(context))


@pytest.fixture
def editing(page, dialog, settle):
    page.edit_camera()
    settle()
    return dialog()


def saved(site):
    (camera,) = cameras.list_cameras(site)
    return camera


def test_dropped_folders_become_cameras(window, site, drop, dialog, settle, tmp_path):
    folders = [tmp_path / "north [1]", tmp_path / "南门"]
    for folder in folders:
        folder.mkdir()
    drop(window, *folders)
    for _ in folders:
        dialog().time_zone.setEditText("Europe/Amsterdam")
        dialog().action_button.click()
        settle()
    shown = [(one.camera.name, one.camera.time_zone) for one in window.current_page().table.rows]
    assert sorted(shown) == [("north [1]", "Europe/Amsterdam"), ("南门", "Europe/Amsterdam")]


@pytest.mark.parametrize(
    ("field", "typed", "complaint"),
    [
        ("folder", "/no/such/folder", "does not exist"),
        ("position", "north", "two numbers"),
        ("name", " ", "name"),
    ],
)
def test_a_mistake_is_named_and_nothing_typed_is_lost(editing, camera, site, settle, field, typed, complaint):
    getattr(editing, field).setText(typed)
    editing.action_button.click()
    settle()
    assert complaint in editing.problem.text()
    assert editing.isVisible() and editing.action_button.isEnabled()
    assert saved(site) == camera


def test_the_name_template_previews_as_it_is_typed(editing, eventually):
    editing.tabs.setCurrentWidget(editing.names)
    editing.names.template.setText("{DD}.{MM}.{YYYY} {hh}-{mm}-{ss} {plate}")
    eventually(lambda: [one.plate for one in editing.names.table.rows] == ["AB12CDE"])
    assert editing.names.table.rows[0].time == factories.at(minutes=15, seconds=30)
    editing.names.template.setText("{year}")
    eventually(lambda: "{year} is not a field" in editing.names.remark.text())


def test_zones_and_formats_are_saved(editing, site, settle, qtbot):
    editing.formats.countries["Spain"].setChecked(True)
    editing.formats.patterns.setText("LLDD LLL, ")
    editing.tabs.setCurrentWidget(editing.zones)
    settle()
    editor, left = editing.zones.editor, Qt.MouseButton.LeftButton
    shown = editor.image_rect()
    qtbot.mouseClick(editor, left, pos=shown.center().toPoint())  # a click draws nothing
    qtbot.mousePress(editor, left, pos=shown.center().toPoint())
    qtbot.mouseMove(editor, shown.topLeft().toPoint())
    qtbot.mouseRelease(editor, left, pos=shown.topLeft().toPoint())
    editing.zones.add_button.click()
    qtbot.keyClick(editor, Qt.Key.Key_Right)
    qtbot.keyClick(editor, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    editing.action_button.click()
    settle()
    drawn, typed = saved(site).vision.ignore_zones
    assert drawn == pytest.approx((0, 0, 0.5, 0.5), abs=0.005)
    assert typed == pytest.approx((0.41, 0.4, 0.2, 0.21))
    assert saved(site).vision.plate_formats == ("Spain", "LLDD LLL")


def test_pause_resume_and_remove_keep_the_history(page, site, dialog, settle):
    scan(site)
    for paused in (True, False):
        page.pause_button.click()
        settle()
        assert saved(site).paused is paused
        assert page.pause_button.text() == ("Resume" if paused else "Pause")
    page.remove_camera()
    dialog().action_button.click()
    settle()
    assert page.content.empty.isVisible()
    assert sightings.count(site) == 1


def test_watching_counts_frames_and_retries_a_problem_file(camera, window, eventually, monkeypatch):
    def fails_once(data, *rest, **more):
        if data == flaky and not failed:
            failed.append(True)
            raise ZeroDivisionError
        return uploads.pretend_analysis(data, *rest, **more)

    flaky, failed = uploads.picture("XY34FHK", 2), []
    monkeypatch.setattr(analysis, "analyse", fails_once)
    uploads.put(camera, "flaky.jpg", flaky)
    page = window.show_page("Cameras")
    window.watcher.start()
    eventually(lambda: page.problems.table.rows and page.table.current().sightings == 1)
    assert page.table.current().status == "watched"
    page.problems.retry_button.click()
    eventually(lambda: page.table.current().sightings == 2 and not page.problems.table.rows)
    window.status.watch_button.click()
    eventually(window.stopped.isVisible)
    assert window.status.state.text() == "Not watching"
