import time
from datetime import UTC, datetime

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSlider,
    QSplitter,
    QTabBar,
    QTabWidget,
    QWidget,
)

from tests.factories import add_sighting, add_traffic
from vehicle_gui.services import alerts, audit, cases, registry_import, watchlist
from vehicle_gui.services.site import is_site
from vehicle_gui.ui import theme
from vehicle_gui.ui.main_window import MainWindow
from vehicle_gui.ui.preferences import Preferences
from vehicle_gui.ui.settings import sites
from vehicle_gui.ui.shell.pages import page_list

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider)
PAGES = [name for name, *_ in page_list()]


@pytest.fixture
def traffic(site):
    add_traffic(site, plates=4, visits=2, clones=1, keep=True)
    cases.update_cases(site)


def is_part_of_a_control(widget):
    return isinstance(widget, QHeaderView) or isinstance(widget.parent(), (*CONTROLS, QTabBar))


def reached_by_tab(qtbot):
    reached = []
    while (widget := QApplication.focusWidget()) not in reached:
        reached.append(widget)
        qtbot.keyClick(widget, Qt.Key.Key_Tab)
    return reached


def check_page(window, qtbot):
    """It fits a laptop; its controls have names and can be reached by Tab; no label reads markup."""
    page, size = window.current_page(), window.minimumSizeHint()
    assert size.width() <= 1366 and size.height() <= 700, page
    page.first_focus.setFocus()
    reached = reached_by_tab(qtbot)
    assert window.status.operator in reached, f"Tab is trapped in {reached[-1]}"
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or is_part_of_a_control(widget):
            continue
        if isinstance(widget, CONTROLS):
            is_button = isinstance(widget, QAbstractButton)
            name = widget.accessibleName() or (is_button and widget.text())
            assert name, (page, widget)
            in_a_group = is_button and widget.group()  # Tab reaches one, and the arrows the others
            assert widget in reached or in_a_group or not widget.isEnabled(), (page, name)
        if isinstance(widget, QLabel):
            assert widget.textFormat() != Qt.TextFormat.AutoText, (page, widget.text())


@pytest.mark.parametrize("full", [False, True], ids=["empty", "full"])
def test_every_page_and_tab_fits_a_laptop_and_works_by_keyboard(request, full, qtbot, settle):
    if full:
        request.getfixturevalue("traffic")
    window = request.getfixturevalue("window")
    for number, name in enumerate(PAGES, 1):
        qtbot.keyClick(window, str(number), Qt.KeyboardModifier.ControlModifier)
        settle()
        assert window.rail.current == name
        check_page(window, qtbot)
        for tabs in filter(QWidget.isVisible, window.current_page().findChildren(QTabWidget)):
            for place in range(1, tabs.count()):
                tabs.setCurrentIndex(place)
                settle()
                check_page(window, qtbot)


def test_the_first_run_offers_a_start_and_then_says_what_would_help(
    window, pick_file, dialog, eventually, tmp_path
):
    overview = window.current_page()
    assert overview.welcome.demo_button.isVisible()
    (tmp_path / "gate").mkdir()
    overview.welcome.add_button.click()
    pick_file(tmp_path / "gate")
    dialog().time_zone.setEditText("UTC")
    dialog().action_button.click()
    eventually(lambda: window.current_page().table.rows)
    window.show_page("Overview")
    eventually(overview.summary.isVisible)
    assert overview.steps == ["frames", "registry", "formats", "retention"]


def test_frames_without_a_time_of_their_own_are_named_as_the_obstacle(site, window, eventually):
    add_sighting(site, time_source="file")
    window.refresh()
    eventually(lambda: "repeats" in window.current_page().steps)
    assert window.current_page().steps[:2] == ["times", "repeats"]


def test_alerts_stay_on_every_page_until_acknowledged(site, window, settle, eventually):
    alerts.raise_alert(site, "offline", "1", 'Camera "<b>north</b>" is offline.')
    eventually(window.alerts.isVisible)  # noticed without being told, as when another desk raises it
    window.show_page("Audit")
    assert window.alerts.isVisible()
    assert window.alerts.text.text() == 'Camera "<b>north</b>" is offline.'
    window.alerts.dismiss_button.click()
    eventually(window.alerts.isHidden)
    assert [(entry.user, entry.action) for entry in audit.entries(site)] == [("tester", "acknowledge")]


def test_a_long_error_does_not_widen_the_window(window, context, errors, settle):
    before = window.minimumSizeHint().width()
    context.show_error("W" * 5000)
    settle()
    assert errors.pop() and window.error.isVisible()
    assert window.minimumSizeHint().width() == before


def test_a_watchlist_hit_goes_first_and_notifies_the_desktop_once(site, window, settle, monkeypatch):
    notified = []
    monkeypatch.setattr(window.alerts.notifier, "show", lambda *message: notified.append(message))
    watchlist.add(site, "AB12CDE", "stolen")
    add_sighting(site, "AB12CDE", time=datetime.now(UTC))
    cases.update_cases(site)
    alerts.raise_alert(site, "disk", "low", "The disk is nearly full.")
    for _ in range(2):
        window.refresh()
        settle()
    ((title, text),) = notified
    assert title == "Watchlist hit" and "AB12CDE" in text
    assert window.alerts.text.text() == text
    window.alerts.case_button.click()
    settle()
    assert window.rail.current == "Review"


def test_pages_hear_of_a_model_that_another_process_has_changed(site, window, qtbot, tmp_path):
    (table := tmp_path / "registry.csv").write_text("plate,make\nAB12CDE,Kia\n")
    with qtbot.waitSignal(window.context.models_changed, timeout=60_000):
        registry_import.import_file(site, table)
        window.monitor.read()


def test_without_a_tray_the_notification_is_a_window_of_its_own(window):
    window.alerts.notifier.show("Watchlist hit", "AB12CDE <b>")
    popup = window.alerts.notifier.popup
    assert popup.isWindow() and popup.isVisible()
    assert popup.text.text() == "AB12CDE <b>"


def test_a_shift_starts_with_the_operators_name(traffic, context, site, qtbot, dialog, settle):
    Preferences(watch_at_start=False).save()
    window = MainWindow(context)
    qtbot.addWidget(window)
    window.show()
    window.start_shift(ask_name=True)
    dialog().action_button.click()
    assert "name" in dialog().problem.text()
    qtbot.keyClicks(dialog().name, " Desk  2\r")
    assert site.operator == window.status.operator.text() == "Desk 2"
    context.show_plate("AB12CDE")
    settle()
    page = window.show_page("Audit")
    settle()
    assert [(entry.user, entry.action) for entry in page.table.rows] == [("Desk 2", "search")]


def test_the_status_bar_cancels_a_job(window, context, settle, eventually):
    def work(progress):
        while True:
            progress.step("Training", 3_000_000_000, 6_000_000_000)
            time.sleep(0.005)

    context.jobs.start("Long", work)
    view = window.status.job_views[0]
    eventually(lambda: view.text.text() == "Training")
    assert view.bar.value() == 500
    view.cancel_button.click()
    settle()
    assert view.isHidden()


def test_quitting_asks_before_it_cuts_work_short(window, context, dialog, qtbot):
    def work(progress):
        while True:
            progress.check()
            time.sleep(0.005)

    job = context.jobs.start("Backing up", work)
    window.quit()
    assert "Backing up" in " ".join(label.text() for label in dialog().findChildren(QLabel))
    dialog().cancel_button.click()
    assert window.isVisible() and not job.cancelled
    window.quit()
    with qtbot.waitSignal(window.closed, timeout=60_000):
        dialog().action_button.click()
    assert job.cancelled


def test_the_layout_is_remembered(traffic, window, context, show, settle):
    window.show_page("Sightings")
    settle()
    splitter = window.current_page().findChild(QSplitter)
    splitter.setSizes([500, 700])
    sizes = splitter.sizes()
    window.save_layout()
    again = show(MainWindow(context))
    assert again.rail.current == "Sightings"
    assert again.current_page().findChild(QSplitter).sizes() == pytest.approx(sizes, abs=2)


def test_the_theme_follows_the_system_unless_one_is_forced(window, monkeypatch):
    hints = QApplication.styleHints()
    monkeypatch.setattr(hints, "colorScheme", lambda: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert theme.colours().dark
    Preferences(theme="light").save()
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert not theme.colours().dark


def test_only_a_site_or_an_empty_folder_is_opened(window, context, errors, dialog, settle, qtbot, tmp_path):
    (folder := tmp_path / "holiday").mkdir()
    (folder / "beach.jpg").touch()
    sites.open_folder(window, context, folder)
    settle()
    assert "is not a site" in errors.pop()
    assert [path.name for path in folder.iterdir()] == ["beach.jpg"]
    (empty := tmp_path / "second").mkdir()
    sites.open_folder(window, context, empty)
    with qtbot.waitSignal(window.closed, timeout=60_000):
        dialog().action_button.click()
    assert window.next_site == empty and is_site(empty)


def test_the_shortcut_sheet_lists_the_pages_keys_and_the_windows(window, qtbot, dialog):
    window.show_page("Cameras")
    qtbot.keyClick(window, Qt.Key.Key_F1)
    texts = {label.text() for label in dialog().findChildren(QLabel)}
    assert {"Pause or resume the camera", "Ctrl+N", "Add a camera folder"} <= texts
