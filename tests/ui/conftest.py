"""Fixtures for the window. A test fails if it leaves a thread running or an error on screen unread."""

import gc
import os
import threading

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from vehicle_gui.ui import app, preferences, theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.runtime import fit_for_a_window

PATIENCE_MS = 60_000


def pytest_collection_modifyitems(items):
    for item in items:  # what the offscreen platform says about having no window manager
        item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support", extend=True))


@pytest.fixture
def errors():
    """What the operator was shown as errors. A test that expects one pops it."""
    return []


@pytest.fixture
def preferences_folder(monkeypatch, tmp_path):
    """Each test starts at a desk that remembers nothing."""
    monkeypatch.setattr(preferences, "user_data_path", lambda *_, **__: tmp_path / "desk")
    return tmp_path / "desk"


@pytest.fixture
def context(qtbot, site, errors, preferences_folder):
    threads = set(threading.enumerate())
    app.application()
    theme.apply("light")
    with fit_for_a_window():
        context = Context(site)
        context.error_raised.connect(errors.append)
        yield context
        assert context.jobs.close(PATIENCE_MS), "a job did not stop"
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect(1)
    assert not [thread for thread in set(threading.enumerate()) - threads if not thread.daemon]
    assert not errors


@pytest.fixture
def settle(qtbot, context):
    """Call it to wait until every query and job has been delivered."""

    def wait():
        for _ in range(2):  # a paint or a timer may ask for more
            qtbot.wait(5)
            qtbot.waitUntil(context.jobs.idle, timeout=PATIENCE_MS)

    return wait


@pytest.fixture
def show(qtbot, settle):
    """Call it with a page or widget: shown at a page's size, active and loaded."""

    def show(widget):
        qtbot.addWidget(widget)
        widget.resize(1280, 660)
        widget.show()
        widget.activateWindow()
        qtbot.waitUntil(widget.isActiveWindow, timeout=PATIENCE_MS)
        settle()
        return widget

    return show


@pytest.fixture
def window(context, show):
    """The main window, not watching its cameras."""
    from vehicle_gui.ui.main_window import MainWindow

    return show(MainWindow(context))


@pytest.fixture
def eventually(qtbot):
    """Call it with a condition to wait for."""
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def pick_file(dialog, settle):
    """Call it with a path to answer the file dialog that is open."""

    def pick(path):
        chooser = dialog()
        chooser.fileSelected.emit(str(path))
        chooser.close()
        settle()

    return pick


@pytest.fixture
def drop(settle):
    """Call it with a widget and the paths to drop on it."""

    def drop(widget, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        events = [kind(QPointF(200, 200), *how) for kind in (QDragEnterEvent, QDropEvent)]
        for event in events:  # both stay alive, since each refers to the data
            QApplication.sendEvent(widget, event)
        settle()

    return drop


@pytest.fixture
def dialog(qtbot):
    """Call it to get the dialog that is open."""

    def find():
        qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=PATIENCE_MS)
        return QApplication.activeModalWidget()

    return find
