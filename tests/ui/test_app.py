"""The whole application, from its start to its close, with the real networks."""

import os
import signal
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from vehicle_gui.demo.drawing.cars import DESIGNS, Car
from vehicle_gui.demo.drawing.scene import draw_scene
from vehicle_gui.demo.traffic import CAMERAS
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services.site import open_site
from vehicle_gui.ui import app, has_display
from vehicle_gui.ui.main_window import MainWindow
from vehicle_gui.ui.review import desk
from vehicle_gui.vision.images import jpeg

PATIENCE_SECONDS = 120


def the_window():
    shown = [one for one in QApplication.topLevelWidgets() if isinstance(one, MainWindow) and one.isVisible()]
    return shown[0] if shown else None


@pytest.fixture
def operate(qapp, preferences_folder):
    """Runs the application beside a generator, which yields each condition that it waits for."""

    def operate(folder, script, operator=None):
        steps, failures, threads = script(), [], set(threading.enumerate())
        waiting, deadline = [the_window], time.monotonic() + PATIENCE_SECONDS

        def turn():
            try:
                assert time.monotonic() < deadline, f"waited in vain at line {steps.gi_frame.f_lineno}"
                if waiting[0]():
                    waiting[0] = next(steps)
            except Exception as error:
                failures.append(error)
                timer.stop()
                if window := the_window():
                    window.close()

        timer = QTimer(interval=20)
        timer.timeout.connect(turn)
        timer.start()
        assert app.run(folder, operator) == 0
        timer.stop()
        if not isinstance(failures[0], StopIteration):
            raise failures[0]
        assert not [thread for thread in set(threading.enumerate()) - threads if not thread.daemon]

    return operate


@pytest.fixture
def cloned_traffic(tmp_path):
    """A camera's folder in which two unlike cars wear one plate."""
    (folder := tmp_path / "gate").mkdir()
    owner = Car(DESIGNS[0], "white", "KM47TRX", 1)
    clone = replace(owner, design=DESIGNS[5], colour="red")
    for day, car in enumerate([owner, owner, owner, clone, clone], 1):
        scene = draw_scene(CAMERAS[0].viewpoint, [car], 0.9, "", np.random.default_rng(day))
        path = folder / f"2026030{day}-080000.jpg"
        path.write_bytes(jpeg(scene.image))
        os.utime(path, (time.time() - 3600,) * 2)
    return folder


def test_a_folder_is_added_its_case_settled_and_the_verdict_found_after_a_restart(
    operate, cloned_traffic, qtbot, tmp_path, monkeypatch
):
    monkeypatch.setattr(desk, "GLANCE_MS", 0)

    def first_run():
        window = the_window()
        yield lambda: window.current_page() and window.current_page().welcome.isVisible()
        window.current_page().welcome.add_button.click()
        chooser = QApplication.activeModalWidget()
        chooser.close()
        chooser.fileSelected.emit(str(cloned_traffic))
        dialog = QApplication.activeModalWidget()
        dialog.time_zone.setEditText("UTC")
        dialog.action_button.click()
        yield lambda: window.rail.badge.isVisible() and not QApplication.activeModalWidget()
        review = window.show_page("Review")
        window.activateWindow()
        yield lambda: review.desk.loaded and window.isActiveWindow()
        qtbot.keyClick(QApplication.focusWidget(), "c")  # and the window is closed at once

    def next_shift():
        yield QApplication.activeModalWidget
        qtbot.keyClicks(QApplication.activeModalWidget().name, "Night\r")
        window = the_window()
        audit = window.show_page("Audit")
        yield lambda: audit.table.rows
        (verdict,) = [entry for entry in audit.table.rows if entry.action == "review"]
        assert (verdict.user, verdict.plate, verdict.detail["verdict"]) == ("Day", "KM47TRX", "clone")
        assert window.rail.badge.isHidden()
        assert window.status.operator.text() == "Night"

    operate(tmp_path / "site", first_run, operator="Day")
    operate(tmp_path / "site", next_shift)


def test_another_site_opens_in_the_same_run_and_leads_back(operate, tmp_path):
    open_site(tmp_path / "second").close()

    def script():
        the_window().open_site(tmp_path / "second")
        yield lambda: the_window() and the_window().context.site.folder.name == "second"
        assert the_window().context.site.operator == "Day"
        assert str(tmp_path / "first") in [action.text() for action in the_window().findChildren(QAction)]

    operate(tmp_path / "first", script, operator="Day")


def test_a_signal_to_stop_closes_the_window_in_order(qapp, preferences_folder, tmp_path):
    QTimer.singleShot(0, lambda: signal.raise_signal(signal.SIGTERM))
    assert app.run(tmp_path / "site", "Day") == 0
    assert "geometry" in (preferences_folder / "window.ini").read_text()


def test_without_a_display_the_window_is_refused_in_one_sentence(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert not has_display()
    monkeypatch.delenv("QT_QPA_PLATFORM")
    assert has_display()
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(UserError, match="no display"):
        app.run(tmp_path / "site")
