import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from tests.factories import add_frame, add_sighting, add_traffic, at, make_vehicle, plate_name
from vehicle_gui.domain.vehicles import MakeModel
from vehicle_gui.services import audit, sightings
from vehicle_gui.ui.sightings import page as module
from vehicle_gui.ui.widgets import make_model_text, select


@pytest.fixture
def seen(site):
    return [
        add_sighting(site, "AB12CDE", 1, at(0), make_model="Arden Vale"),
        add_sighting(site, "A812CDE", 2, at(1), camera="<b>north</b>"),
        add_sighting(site, "XY34FHK", 1, at(2)),
        add_sighting(site, None, 3, at(3), view="rear", keep=False),
    ]


@pytest.fixture
def page(seen, context, show):
    return show(module.SightingsPage(context))


def plates(page):
    return [sighting.plate for sighting in page.gallery.sightings]


def test_an_empty_page_says_what_to_do(context, show):
    page = show(module.SightingsPage(context))
    assert page.results.empty.title.text() == "No sightings yet"
    assert page.cameras_button.isVisible()


def test_selecting_a_face_shows_its_frame_with_the_boxes(page, seen, settle, qtbot):
    assert plates(page) == [None, "XY34FHK", "A812CDE", "AB12CDE"]
    assert page.detail.frame.image.width() == 256  # its frame is gone, so the face stands in
    qtbot.keyClick(page.gallery, Qt.Key.Key_Right)
    settle()
    found = seen[2].detection
    assert page.detail.frame.image.width() == 640
    assert [mark.box for mark in page.detail.frame.marks] == [found.box, found.face_box, found.plate_box]
    assert page.gallery.face(seen[2].id).width() == 256


def test_search_by_plate_and_filters(page, site, settle, qtbot):
    def after(change):
        change()
        page.search()
        settle()
        return plates(page)

    filters = page.filters
    qtbot.keyClicks(filters.plate, "ab12*\r")
    settle()
    assert plates(page) == ["A812CDE", "AB12CDE"]
    assert after(lambda: select(filters.match, "exact")) == ["AB12CDE"]
    assert after(lambda: filters.plate.setText("ZZ99")) == []
    assert page.results.empty.title.text() == "Nothing matches"
    filters.clear()
    assert after(lambda: filters.camera.setCurrentText("<b>north</b>")) == ["A812CDE"]
    filters.clear()
    assert after(lambda: select(filters.make_model, "Arden Vale")) == ["AB12CDE"]
    filters.clear()
    assert after(lambda: filters.period.set_period(at(1), at(3))) == ["XY34FHK", "A812CDE"]
    searches = len(audit.entries(site))
    page.refresh()
    settle()
    assert len(audit.entries(site)) == searches > 0


def test_export_writes_the_search(page, settle, pick_file, tmp_path):
    page.show_plate("XY34FHK")
    settle()
    page.export_button.click()
    pick_file(tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row["plate"] for row in rows] == ["XY34FHK"]


def test_scrolling_loads_every_sighting_once(site, context, show, settle, monkeypatch):
    monkeypatch.setattr(module, "PAGE", 20)
    stored = add_traffic(site, plates=25, visits=2)
    page = show(module.SightingsPage(context))
    assert len(page.gallery.sightings) < len(stored)
    for _ in range(4):
        page.gallery.scrollToBottom()
        settle()
    assert sorted(one.id for one in page.gallery.sightings) == sorted(one.id for one in stored)


def test_new_sightings_move_nothing_that_the_operator_is_looking_at(page, site, seen, settle):
    add_sighting(site, plate_name(1), 5, at(4))
    page.refresh()
    settle()
    assert page.gallery.current().plate == plate_name(1)
    page.gallery.select(seen[0].id)
    before = plates(page)
    add_sighting(site, plate_name(2), 6, at(5))
    page.refresh()
    settle()
    assert (plates(page), page.gallery.current().id) == (before, seen[0].id)
    page.newer_button.click()
    settle()
    assert plates(page) == [plate_name(2), *before]


def test_the_runners_up_are_named_under_the_make_and_model(site, context, show):
    top = ("Arden Vale", 0.8), ("Brill Sprite", 0.19), ("Corvane Lark", 0.001)
    add_frame(site, [replace(make_vehicle(), make_model=MakeModel("Arden Vale", 0.8, top, 1))])
    assert show(module.SightingsPage(context)).detail.guesses.text() == "Or Brill Sprite 19%"


def test_a_label_is_corrected_by_keyboard(page, site, seen, dialog, qtbot, eventually):
    page.gallery.select(seen[0].id)
    assert page.detail.make_model.text() == "Arden Vale · 95%"
    qtbot.keyClick(page.gallery, "m")
    dialog().name.setEditText("Brill Sprite")
    qtbot.keyClick(dialog().name, Qt.Key.Key_Return)
    eventually(lambda: page.detail.make_model.text() == "Brill Sprite · 100%")
    assert make_model_text(sightings.get(site, seen[0].id)) == "Brill Sprite · 100%"


def test_find_this_vehicle_leads_to_its_other_plate(seen, window, dialog, settle):
    window.context.find_vehicle(seen[0].id)
    settle()
    found = dialog()
    assert found.gallery.current().plate == "XY34FHK"
    found.gallery.sighting_activated.emit(found.gallery.current())
    settle()
    assert window.rail.current == "Sightings"
    assert window.current_page().gallery.current().id == seen[2].id


def test_a_dropped_file_that_is_no_picture_is_named(window, drop, dialog, tmp_path):
    (tmp_path / "notes.jpg").write_text("not a picture")
    drop(window, tmp_path / "notes.jpg")
    assert dialog().results.empty.isVisible()
    assert "notes.jpg" in dialog().results.empty.title.text()
