"""Takes the manual's pictures. They show a fresh demo site, since no real plate may appear in them."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from vehicle_gui.demo.sample_site import build_demo
from vehicle_gui.domain.cases import CaseFilter
from vehicle_gui.services import alerts, cases, review
from vehicle_gui.services.site import open_site
from vehicle_gui.ui.app import application
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.main_window import FIRST_SIZE, MainWindow

IMAGES = Path(__file__).with_name("images")


def wait_for(context):
    """A result may ask for more work, and plots are drawn after theirs, so one quiet moment is not enough."""
    quiet = 0
    while quiet < 15:
        loop = QEventLoop()
        QTimer.singleShot(100, loop.quit)
        loop.exec()
        quiet = quiet + 1 if context.jobs.idle() else 0


def photograph(site):
    for alert in alerts.open_alerts(site):
        alerts.acknowledge(site, alert.id)
    context = Context(site)
    context.error_raised.connect(print)
    window = MainWindow(context)
    window.resize(*FIRST_SIZE)
    window.show()
    window.watcher.start()

    def take(page, theme):
        window.set_theme(theme)
        window.show_page(page)
        wait_for(context)
        window.grab().save(str(IMAGES / f"{page.lower()}.webp"), quality=88)

    clones = cases.list_cases(site, CaseFilter(finding="appearance"))
    context.case_requested.emit(clones[0].id)
    take("Review", "light")
    take("Sightings", "dark")
    for clone in clones:  # until then, Tuning counts them as false alarms
        review.settle(site, clone.id, "clone")
    take("Tuning", "light")
    window.close()
    context.jobs.close()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # Away from your own screen and preferences.
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_DATA_HOME=scratch)
        application()
        with open_site(build_demo(Path(scratch, "demo")), operator="Desk 1") as demo:
            photograph(demo)
