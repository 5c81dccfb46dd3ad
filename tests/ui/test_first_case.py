"""The main job, from a folder of pictures to a verdict that outlives the window. Nothing is stubbed."""

from datetime import datetime, timedelta

import numpy as np
from PySide6.QtCore import Qt

from vehicle_gui.demo.drawing.cars import DESIGNS, Car
from vehicle_gui.demo.drawing.scene import draw_scene
from vehicle_gui.demo.traffic import CAMERAS
from vehicle_gui.services.site import open_site
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.main_window import MainWindow
from vehicle_gui.ui.widgets import select
from vehicle_gui.vision.images import jpeg

CLONED = "KR47HXE"


def upload(folder):
    owner, cloner = Car(DESIGNS[0], "silver", CLONED, 1), Car(DESIGNS[3], "red", CLONED, 2)
    honest = Car(DESIGNS[5], "blue", "PL63TWA", 3)
    folder.mkdir()
    for number, car in enumerate([owner, honest, cloner] * 3):
        scene = draw_scene(CAMERAS[0].viewpoint, (car,), 0.9, "", np.random.default_rng(number))
        taken = datetime(2026, 3, 14) + timedelta(hours=5 * number)
        (folder / f"{taken:%Y%m%d-%H%M%S}.jpg").write_bytes(jpeg(scene.image))


def test_a_folder_is_added_and_scanned_and_its_verdict_is_there_after_a_restart(
    window, context, site, tmp_path, qtbot, show, drop, dialog, eventually
):
    upload(tmp_path / "gate")
    window.start_shift(ask_name=False)
    drop(window, tmp_path / "gate")
    dialog().action_button.click()
    page = window.show_page("Review")
    eventually(lambda: page.desk.can_settle and page.desk.looked_at)
    assert [(case.plate, case.reasons) for case in page.queue.cases] == [(CLONED, ("appearance",))]
    qtbot.mouseClick(page.verdicts.sides[1], Qt.MouseButton.LeftButton)
    window.close()  # at once: the verdict is still on its way to the disk
    assert context.jobs.close(60_000)

    with open_site(site.folder, operator="next shift") as again:
        restarted = Context(again)
        page = show(MainWindow(restarted)).show_page("Review")
        select(page.filters.lists, "settled")
        page.filters.changed.emit()
        eventually(lambda: page.desk.loaded)
        assert restarted.jobs.close(60_000)
    assert page.view.plate.text == CLONED
    assert page.view.reasons.sentences[0].text.startswith("Clone, vehicle B is false, by tester on ")
