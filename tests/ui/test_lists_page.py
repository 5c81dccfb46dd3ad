import csv
from datetime import date, timedelta

import pytest
from PySide6.QtCore import QDate, Qt

from tests.factories import add_sighting, plate_name
from vehicle_gui.services import cases, registry, watchlist
from vehicle_gui.ui.lists import watchlist as watchlist_card
from vehicle_gui.ui.lists.page import ListsPage


@pytest.fixture
def page(context, show):
    return show(ListsPage(context))


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "list.csv").write_text(text, encoding)
        return tmp_path / "list.csv"

    return write


@pytest.fixture
def choose(settle):
    def choose(field, text):
        field.setCurrentIndex(field.findText(text))
        field.activated.emit(field.currentIndex())
        settle()

    return choose


def listed(page):
    return [entry.plate for entry in page.watchlist.table.rows]


def test_a_dropped_registry_is_previewed_imported_and_looked_up(
    window, site, drop, dialog, settle, table, qtbot
):
    drop(
        window, table("Kenteken;Merk;Handelsbenaming;Eerste kleur\nAB-12-CD;VW;GOLF;ROOD\n;Opel;Corsa;WIT\n")
    )
    preview = dialog()
    assert preview.fields["model"].currentText() == "Handelsbenaming"
    assert [(row.line, bool(row.problem)) for row in preview.table.rows] == [(2, False), (3, True)]
    assert registry.status(site) is None
    preview.action_button.click()
    settle()
    assert [reason[:7] for reason in dialog().table.rows] == ["Line 3:"]
    dialog().close()
    card = window.current_page().registry
    assert (card.plates.value.text(), card.makes.rows) == ("1", [("Volkswagen", 1)])
    qtbot.keyClicks(card.plate, "ab12cd\r")
    settle()
    assert "Volkswagen Golf" in card.answer.text()


def test_unknown_columns_are_mapped_by_hand(page, site, dialog, settle, table, choose):
    page.import_registry(table("id,tag,brand name\n7,AB12CDE,Toyota\n8,XY34FHK,Kia\n"))
    settle()
    preview = dialog()
    assert not preview.action_button.isEnabled() and preview.file_table.isVisible()
    assert preview.file_table.model().index(0, 1).data() == "AB12CDE"
    choose(preview.fields["plate"], "tag")
    choose(preview.fields["make"], "brand name")
    preview.action_button.click()
    settle()
    assert registry.status(site).plates == 2
    assert registry.look_up(site, "XY34FHK").make == "Kia"


def test_a_file_that_is_no_registry_is_named_and_the_old_one_stays(page, site, dialog, settle, table):
    page.import_registry(table("plate,make\nAB12CDE,Kia\n"))
    settle()
    dialog().action_button.click()
    settle()
    page.import_registry(table(""))
    settle()
    assert "list.csv" in dialog().rows.empty.text.text() and not dialog().action_button.isEnabled()
    dialog().close()
    assert registry.status(site).plates == 1
    page.registry.remove_button.click()
    dialog().action_button.click()
    settle()
    assert registry.status(site) is None and page.registry.content.empty.isVisible()


def test_a_typed_plate_keeps_its_last_day_through_an_edit(page, site, dialog, settle, qtbot):
    qtbot.keyClick(page, "a")
    adding, day = dialog(), date.today() + timedelta(days=3)
    qtbot.keyClicks(adding.plate, "ab1?\r")
    settle()
    assert "whole plates" in adding.problem.text()
    adding.plate.setText("ab12 cde")
    adding.expires.setChecked(True)
    adding.day.setDate(QDate(day))
    adding.action_button.click()
    settle()
    page.watchlist.table.selectRow(0)
    page.watchlist.edit_button.click()
    qtbot.keyClicks(dialog().reason, "<b>stolen</b>\r")
    settle()
    (entry,) = page.watchlist.table.rows
    assert (entry.plate, entry.reason) == ("AB12CDE", "<b>stolen</b>")
    assert entry.expires == watchlist.expiry(day.isoformat())


def test_a_long_watchlist_is_imported_scrolled_searched_thinned_and_exported(
    page, dialog, settle, table, pick_file, qtbot, monkeypatch, tmp_path
):
    monkeypatch.setattr(watchlist_card, "PAGE", 30)
    plates = [plate_name(number) for number in range(70)]
    page.watchlist.import_button.click()
    pick_file(table("plate,reason\n" + "".join(f"{plate},=1+1\n" for plate in plates) + "AB*,wild\n"))
    assert dialog().summary.text() == "1 row could not be used."
    dialog().close()
    assert len(listed(page)) < len(plates)
    for _ in range(2):
        page.watchlist.table.scrollToBottom()
        settle()
    assert sorted(listed(page)) == sorted(plates)
    qtbot.keyClicks(page.watchlist.filter, plates[5].lower())
    qtbot.keyClick(page.watchlist.filter, Qt.Key.Key_Return)
    settle()
    assert listed(page) == [plates[5]]
    page.watchlist.table.selectAll()
    page.watchlist.remove_button.click()
    dialog().action_button.click()
    settle()
    page.watchlist.export_button.click()
    pick_file(tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert {row["plate"] for row in rows} == set(plates) - {plates[5]}


def test_a_sighting_is_put_on_the_watchlist_by_key(site, window, dialog, settle, qtbot):
    add_sighting(site, "AB12CDE")
    page = window.show_page("Sightings")
    settle()
    qtbot.keyClick(page.gallery, "w")
    qtbot.keyClicks(dialog().reason, "stolen\r")
    settle()
    assert [(case.plate, case.reasons) for case in cases.open_cases(site)] == [("AB12CDE", ("watchlist",))]
