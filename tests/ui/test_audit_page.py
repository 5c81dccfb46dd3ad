import csv

import pytest

from tests.factories import add_sighting
from vehicle_gui.services import watchlist
from vehicle_gui.ui.widgets import select


@pytest.fixture
def seen(site):
    return add_sighting(site, "AB12CDE", 1), add_sighting(site, "XY34FHK", 2)


def test_the_audit_page_filters_and_exports(seen, window, context, site, settle, pick_file, tmp_path):
    for site.operator, plate in (("=1+1", "AB12CDE"), ("night", "XY34FHK")):
        context.show_plate(plate)
        settle()
    page = window.show_page("Audit")
    settle()
    assert [entry.plate for entry in page.table.rows] == ["XY34FHK", "AB12CDE"]
    select(page.user, "=1+1")
    page.user.activated.emit(page.user.currentIndex())
    settle()
    page.export_button.click()
    pick_file(tmp_path / "audit.csv")
    rows = csv.DictReader((tmp_path / "audit.csv").read_text("utf-8-sig").splitlines())
    assert [(row["action"], row["plate"]) for row in rows] == [("search", "AB12CDE")]


def test_what_another_desk_does_appears_by_itself(window, site, settle, eventually):
    page = window.show_page("Audit")
    settle()
    watchlist.add(site, "AB12CDE", "stolen")
    window.monitor.read()
    eventually(lambda: [entry.action for entry in page.table.rows] == ["watchlist add"])
