import csv
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage

from tests.tuning import CLONES, PLATES, QUICK, add_site, flagged, middle_gap
from vehicle_gui.domain.verifier import Parameters, Target
from vehicle_gui.services import versions
from vehicle_gui.services.calibrate import calibrate
from vehicle_gui.services.tuning import apply, grid
from vehicle_gui.services.tuning.measurement import percent
from vehicle_gui.ui.heatmaps.key_regions import KeyRegionsPanel
from vehicle_gui.ui.tuning import draft
from vehicle_gui.ui.tuning.page import TuningPage

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(context, site, show, monkeypatch, eventually):
    monkeypatch.setattr(draft, "EDIT_MS", 0)
    add_site(site)
    calibrate(site)
    page = show(TuningPage(context))
    eventually(lambda: page.plot_row.drawn)
    return page


def measurement(page):
    return page.draft.shown.measurement


def test_an_empty_page_says_so_and_fills_as_traffic_arrives(context, site, show, eventually):
    page = show(TuningPage(context))
    assert page.content.empty.isVisible() and "Too few pairs" in page.content.empty.title.text()
    assert not any(button.isEnabled() for button in page.commands.buttons)
    add_site(site, plates=6)
    context.sightings_changed.emit()
    eventually(page.figures.isVisible)
    assert "Too few pairs to tune by: 6 of the 20" in page.figures.trust.text()


def test_one_threshold_moves_everywhere(page, qtbot, eventually, site):
    scores, rates, trade_off = page.plot_row.plots

    def follows():
        threshold = page.draft.threshold
        assert page.threshold.typed.value() == page.threshold.slider.value() / 1000 == threshold
        assert scores.marker.value() == rates.marker.value() == threshold
        reading = measurement(page).at(threshold)
        assert page.figures.clones.value.text() == percent(reading.missed_clones.value)
        assert page.figures.alarms.note.text().startswith(f"{reading.false_alarms.errors} of")
        calls = measurement(page).close_calls(threshold, False, 3)
        eventually(lambda: page.close_calls.different.source.rows == calls)
        return threshold

    def press(plot, x, y):
        point = plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))
        qtbot.mouseClick(plot.viewport(), LEFT, pos=point)

    low, high = measurement(page).curve.span
    press(scores, low + 0.1, 0)
    assert follows() == pytest.approx(low + 0.1, abs=0.02)
    place = trade_off.marker.pos()
    press(rates, high - 0.02, -1)
    assert follows() == pytest.approx(high - 0.02, abs=0.02) and trade_off.marker.pos() != place
    press(trade_off, place.x(), place.y())
    assert follows() < high - 0.1
    page.threshold.typed.selectAll()
    qtbot.keyClicks(page.threshold.typed, "0.25\r")
    assert follows() == 0.25
    assert versions.target(site) == Target()


def test_each_preset_shows_the_threshold_that_applying_it_gives(page, site):
    goal = page.threshold.goal
    for index in range(goal.count()):
        goal.setCurrentIndex(index)
        goal.activated.emit(index)
        assert page.draft.target.kind == goal.currentData()
        assert page.draft.threshold == apply.preview(site, page.draft.target).threshold
    page.commands.discard.click()
    assert goal.currentData() == "false-alarms" and not page.commands.apply.isEnabled()
    page.threshold.amount.setValue(5)
    assert page.draft.target == Target("false-alarms", 0.05)


def test_apply_asks_first_and_can_be_undone(page, site, dialog, settle, qtbot):
    before = flagged(site)
    page.draft.set_target(Target("threshold", middle_gap(measurement(page))))
    page.commands.apply.click()
    opening = {one.plate for one in dialog().opening.rows}
    assert len(opening | before) == PLATES // 2
    dialog().reject()
    settle()
    assert flagged(site) == before and not page.commands.undo.isEnabled()

    page.commands.apply.click()
    with qtbot.waitSignal(page.context.cases_changed, timeout=60_000):
        dialog().accept()
    settle()
    assert flagged(site) == before | opening and not page.commands.apply.isEnabled()
    assert f"{page.draft.threshold:.3f}" in page.subtitle.text()
    page.commands.undo.click()
    settle()
    assert flagged(site) == before and page.draft.target == Target() and not page.commands.undo.isEnabled()


def test_a_newer_edit_cancels_the_older_and_can_be_applied(page, site, dialog, settle, eventually):
    jobs = page.context.jobs
    page.form.fields["r"].setValue(500)
    eventually(jobs.shown)
    (older,) = jobs.shown()
    curves = len(page.plot_row.plots[2].plotItem.items)
    page.form.fields["r"].setValue(QUICK.r)
    assert older.cancelled and not page.commands.apply.isEnabled()
    eventually(lambda: not page.draft.retraining and page.plot_row.drawn)
    assert page.draft.shown.verifier.parameters == QUICK and "in force" in page.form.status.text()
    assert len(page.plot_row.plots[2].plotItem.items) == curves + 2

    page.refresh()
    settle()
    page.commands.apply.click()
    dialog().accept()
    settle()
    assert versions.active_verifier(site).parameters == QUICK and page.draft.retrained is None
    assert page.versions.table.rows[0].why == "Tuned"

    page.versions.table.selectRow(len(page.versions.table.rows) - 1)
    page.versions.restore.click()
    dialog().accept()
    settle()
    assert versions.active_verifier(site).version == 0 and page.form.fields["r"].value() == Parameters().r


def test_settings_that_cannot_work_say_why_and_cannot_be_applied(page, eventually):
    page.form.fields["overlap"].setValue(40)
    assert "overlap T must be from 0 to 31" in page.form.status.text()
    page.form.reset.click()
    assert page.form.fields["overlap"].value() == 8
    page.draft.set_parameters(replace(QUICK, alpha=1000, norm=1))
    eventually(lambda: not page.draft.retraining)
    assert "smaller α" in page.form.status.text() and not page.commands.apply.isEnabled()


def test_the_search_fills_in_stops_and_goes_on(
    page, qtbot, monkeypatch, settle, eventually, pick_file, tmp_path
):
    cells = [replace(QUICK, r=2 + at // 16, alpha=at // 4 % 4, beta=at % 4) for at in range(96)]
    tried = []

    def search(study, wanted, progress):
        tried.append(len(wanted))
        yield from ((cell, 0.5 / cell.r) for cell in wanted[:48])
        while len(tried) == 1:
            progress.check()
            time.sleep(0.01)

    monkeypatch.setattr(grid, "cells", lambda base: cells)
    monkeypatch.setattr(grid, "search", search)
    page.refresh()
    settle()
    page.search.start.click()
    eventually(lambda: len(page.search.errors) == 48)
    page.search.start.click()
    settle()
    page.search.start.click()
    settle()
    assert tried == [96, 48] and "96 of 96" in page.search.status.text()

    for name in "search.csv", "search.png":
        page.commands.exports[name].setEnabled(True)
        page.commands.exports[name].trigger()
        pick_file(tmp_path / name)
    assert len((tmp_path / "search.csv").read_text().splitlines()) == 97
    assert not QImage(str(tmp_path / "search.png")).isNull()
    page.search.use_best.click()
    eventually(lambda: page.draft.retrained)
    assert page.form.fields["r"].value() == page.draft.retrained.verifier.parameters.r == 7
    page.tabs.setCurrentIndex(2)
    qtbot.mouseClick(page.search.plot, LEFT, pos=page.search.plot.cell_rect(21).center().toPoint())
    assert page.draft.parameters == cells[21]


def test_plots_export_as_png_and_csv(page, pick_file, tmp_path):
    for name in "rates.png", "rates.csv":
        page.commands.exports[name].trigger()
        pick_file(tmp_path / name)
    picture = QImage(str(tmp_path / "rates.png"))
    for third in range(3):
        xs = range(third * picture.width() // 3, (third + 1) * picture.width() // 3)
        across = [picture.pixelColor(x, picture.height() // 2).name() for x in xs]
        assert "#ffffff" in across and len(set(across)) > 3
    rows = list(csv.DictReader((tmp_path / "rates.csv").read_text("utf-8-sig").splitlines()))
    assert sum(int(row["genuine_pairs"]) for row in rows) == 3 * PLATES + 3 * CLONES


def test_the_breakdown_and_a_close_calls_heat(page, dialog, settle, eventually):
    page.tabs.setCurrentWidget(page.breakdown)
    assert {"Both by day", "gate ↔ yard"} <= {row.name for row in page.breakdown.rows}
    page.tabs.setCurrentWidget(page.close_calls)
    strip = page.close_calls.different
    eventually(lambda: strip.source.rows)
    strip.activated.emit(strip.source.index(0, 0))
    pair = dialog()
    settle()
    assert sum(pair.parts.parts.values()) == pytest.approx(strip.source.rows[0].score, abs=1e-3)
    heated = pair.pictures[0].image
    pair.opacity.setValue(0)
    assert pair.pictures[0].image != heated
    pair.close()


def test_key_regions_enlarge_the_chosen_basis(context, site, show, settle, qtbot):
    panel = show(KeyRegionsPanel(context))
    assert "No faces" in panel.empty.title.text()
    add_site(site, plates=6)
    context.models_changed.emit()
    settle()
    first = panel.enlarged.image
    qtbot.mouseClick(panel.grid.viewport(), LEFT, pos=panel.grid.visualRect(panel.bases.index(2, 0)).center())
    assert panel.detail.title.text().startswith("Pattern 3:") and panel.enlarged.image != first
    assert panel.combined.isVisible() and not panel.combined.image.isNull()
