import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel

from tests.desk import PLATE, cases_now, cloned, visit
from tests.factories import add_traffic
from vehicle_gui.domain.cases import CaseFilter
from vehicle_gui.reports.case_report import write_report
from vehicle_gui.services import review, sightings, watchlist
from vehicle_gui.services.cases import list_cases, open_cases
from vehicle_gui.services.evidence import case_evidence
from vehicle_gui.services.site import open_site
from vehicle_gui.store import passages
from vehicle_gui.store.tables import core
from vehicle_gui.ui.review import desk
from vehicle_gui.ui.review.page import ReviewPage


@pytest.fixture(autouse=True)
def _quick_operator(monkeypatch):
    monkeypatch.setattr(desk, "GLANCE_MS", 0)


@pytest.fixture
def press(qtbot, settle):
    """Sends keys to whatever has the focus, as a keyboard does."""

    def press(*keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key, modifier)
            settle()

    return press


def on_show(page):
    return page.desk.loaded and page.desk.loaded.evidence.case.id


def test_twenty_cases_are_settled_by_keyboard_alone(site, context, show, press):
    add_traffic(site, plates=20, visits=1, clones=20)
    queue = cases_now(site)
    page = show(ReviewPage(context))
    keys = {"c": ("clone", None), "1": ("clone", 0), "2": ("clone", 1), "s": ("same-vehicle", None)}
    keys |= {"l": ("legitimate", None), "u": ("unclear", None)}
    given = (list(keys) * 4)[:20]
    for case, key in zip(queue, given, strict=True):
        assert on_show(page) == case.id
        press(key)
    found = [case_evidence(site, case.id).verdicts for case in queue]
    assert [(verdict.kind, verdict.false_vehicle) for (verdict,) in found] == [keys[key] for key in given]
    assert (page.empty.isVisible(), page.empty.reason.title.text()) == (True, "Nothing to settle")


def test_the_next_case_is_on_show_without_waiting_and_undo_waits_for_its_verdict(site, context, show, settle):
    add_traffic(site, plates=2, clones=2)
    first, second = cases_now(site)
    page = show(ReviewPage(context))
    page.give("clone")
    assert on_show(page) == second.id
    page.desk.undo()
    settle()
    assert on_show(page) == first.id
    assert open_cases(site)[0].id == first.id


def test_a_note_is_typed_without_settling_and_stays_with_its_case(site, context, show, press):
    add_traffic(site, plates=2, clones=2)
    first, second = cases_now(site)
    page = show(ReviewPage(context))
    press("n", *"<b>cs", Qt.Key.Key_Return, "j", "u", "c")
    assert [case_evidence(site, case.id).verdicts[0].note for case in (first, second)] == ["<b>cs", ""]
    page.show_case(first.id)
    press("h")
    (shown,) = (label for label in page.findChildren(QLabel) if "<b>cs" in label.text())
    assert shown.textFormat() == Qt.TextFormat.PlainText
    press("z", modifier=Qt.KeyboardModifier.ControlModifier)
    assert [case.id for case in open_cases(site)] == [first.id]
    assert page.verdicts.note.text() == "<b>cs"


def test_a_double_click_settles_one_case(site, context, show, settle, monkeypatch):
    add_traffic(site, plates=2, clones=2)
    _, second = cases_now(site)
    page = show(ReviewPage(context))
    page.verdicts.buttons["clone"].click()
    monkeypatch.setattr(desk, "GLANCE_MS", 10**9)
    page.verdicts.buttons["clone"].click()
    page.verdicts.sides[0].click()
    settle()
    assert [case.id for case in open_cases(site)] == [second.id] == [on_show(page)]


def test_undoing_another_operators_verdict_asks_first(site, context, show, press, dialog, settle):
    case = cloned(site)
    page = show(ReviewPage(context))
    with open_site(site.folder, operator="night desk") as other:
        review.settle(other, case.id, "clone")
    page.refresh()
    settle()
    press("z", modifier=Qt.KeyboardModifier.ControlModifier)
    assert "night desk" in dialog().windowTitle()
    assert not open_cases(site)
    dialog().accept()
    settle()
    assert len(open_cases(site)) == 1


def test_a_key_that_is_held_down_settles_nothing_more(site, context, show, settle):
    cloned(site)
    page = show(ReviewPage(context))
    QApplication.sendEvent(
        page.queue, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_C, Qt.KeyboardModifier.NoModifier, "c", True)
    )
    settle()
    assert len(open_cases(site)) == 1


def test_a_misread_is_corrected_with_the_proposed_plate(site, context, show, press, dialog, qtbot):
    visit(site, [2, 2], "AB12CDF", day=7)
    case = cloned(site)
    show(ReviewPage(context))
    press("m")
    asking = dialog()
    assert (asking.plate.text(), asking.choices[1].isChecked()) == ("AB12CDF", True)
    asking.plate.setText(PLATE)
    asking.accept()
    assert "what was read" in asking.problem.text()
    asking.plate.setText("AB12CDF")
    qtbot.keyClick(asking.plate, Qt.Key.Key_Return)
    qtbot.waitUntil(context.jobs.idle, timeout=60_000)
    assert sightings.get(site, case.sightings[-1]).plate == "AB12CDF"
    assert not open_cases(site)


def test_any_two_passages_can_be_compared_and_the_pictures_zoom_together(site, context, show, press, qtbot):
    cloned(site)
    page = show(ReviewPage(context))
    pair, timeline = page.view.pair, page.desk.loaded.evidence.timeline
    left, right = (side.view for side in pair.sides)
    heated = left.image
    press("h")
    assert left.image != heated
    press("f", "+")
    assert (left.image.width(), right.image.width(), left.zoom, right.zoom) == (640, 640, 1.25, 1.25)
    dim = left.grab().toImage().pixelColor(left.width() // 2, 5).value()
    press("]")
    assert left.grab().toImage().pixelColor(left.width() // 2, 5).value() > dim
    qtbot.mouseClick(
        page.view.timeline,
        Qt.MouseButton.LeftButton,
        pos=page.view.timeline.place_of(timeline[0]).center().toPoint(),
    )
    press(".")
    assert pair.stops == (timeline[0], timeline[1])
    assert not page.verdicts.sides[0].isEnabled()
    press("w")
    assert (left.mode, right.isVisible()) == ("swipe", False)
    press("b")
    assert (left.mode, pair.swipe.isChecked()) == ("blink", False)


def test_another_desks_case_is_passed_over_and_its_verdict_is_not_overwritten(
    site, context, show, settle, errors
):
    add_traffic(site, plates=2, clones=2)
    first, second = cases_now(site)
    with open_site(site.folder, operator="night desk") as other:
        review.take(other, first.id)
        page = show(ReviewPage(context))
        assert on_show(page) == second.id
        review.settle(other, second.id, "same-vehicle")
    page.give("clone")
    settle()
    assert "night desk has already settled" in errors.pop()
    assert [case.verdict for case in list_cases(site, CaseFilter("settled"))] == ["same-vehicle"]


def test_a_single_passage_and_a_case_whose_pictures_are_gone_still_show(site, context, show, press, tmp_path):
    watchlist.add(site, PLATE)
    (seen,) = visit(site, [1])
    (case,) = cases_now(site)
    page = show(ReviewPage(context))
    assert [side.view.isVisible() for side in page.view.pair.sides] == [True, False]
    press("w", ".", "l")
    with site.db.write() as c:
        passages.forget(c, [seen.id])
        c.execute(core.sightings.delete())
    page.show_case(case.id)
    press("f", "v")
    assert [sentence.topic for sentence in page.view.reasons.sentences] == ["Verdict", "Watchlist"]
    write_report(site, case.id, tmp_path / "case.pdf")
    assert (tmp_path / "case.pdf").read_bytes().startswith(b"%PDF")


def test_the_page_fits_a_small_screen(site, context, show):
    visit(site, [1] * 25 + [2, 3, 4], camera="A camera with a very long name " * 4, keep=False)
    cases_now(site)
    least = show(ReviewPage(context)).minimumSizeHint()
    assert (least.width() <= 1200, least.height() <= 560) == (True, True), least
