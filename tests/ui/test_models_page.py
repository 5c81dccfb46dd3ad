import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from tests import fleet
from vehicle_gui.domain.recipe import PRESETS
from vehicle_gui.services import sightings
from vehicle_gui.services.make_model import active_classifier, class_names, train_if_due
from vehicle_gui.services.make_model.labels import label_sightings
from vehicle_gui.ui.models.page import ACCURACY, CLASSIFIER, GROUPS, ModelsPage


@pytest.fixture
def taught(site):
    """One Rio is labelled as a Camry."""
    seen = fleet.traffic(site)
    for (model, car), one in seen.items():
        label_sightings(site, [one.id], fleet.NAMES[0 if (model, car) == (2, 0) else model])
    train_if_due(site)
    return seen


def test_an_untaught_site_says_how_to_start(context, show):
    page = show(ModelsPage(context))
    assert "registry" in page.tab(GROUPS).content.empty.text.text()
    assert not page.train_button.isEnabled()
    page.tabs.setCurrentIndex(ACCURACY)
    assert page.tab(ACCURACY).content.empty.isVisible()


def test_groups_are_named_by_keyboard_and_trained_on(context, site, show, settle, qtbot, eventually):
    seen = fleet.traffic(site)
    model_of = {one.id: model for (model, _), one in seen.items()}
    page = show(ModelsPage(context))
    tab = page.tab(GROUPS)
    eventually(lambda: len(tab.groups.rows) == 3)
    stray = tab.gallery.sightings[-1]
    tab.gallery.setFocus()
    tab.gallery.select(stray.id)
    qtbot.keyClick(tab.gallery, Qt.Key.Key_Delete)
    assert tab.card.title.text() == "4 vehicles that look alike"
    for _ in range(3):
        qtbot.keyClicks(tab.name.lineEdit(), fleet.NAMES[model_of[tab.gallery.sightings[0].id]])
        qtbot.keyClick(tab.name.lineEdit(), Qt.Key.Key_Return)
        settle()
    assert tab.content.empty.isVisible()
    assert sightings.get(site, stray.id).make_model is None

    eventually(page.due.isVisible)
    page.train_button.click()
    eventually(lambda: page.subtitle.text().startswith("3 makes and models"))
    assert sightings.get(site, stray.id).make_model == fleet.NAMES[model_of[stray.id]]
    assert not page.due.isVisible()


def test_a_confused_cell_opens_its_faces_to_be_corrected(context, site, taught, show, settle, qtbot, dialog):
    tab = show(ModelsPage(context)).tab(ACCURACY)
    assert tab.table.current().right == min(score.right for score in tab.table.rows)
    qtbot.mouseClick(tab.matrix, Qt.MouseButton.LeftButton, pos=tab.matrix.cell(1, 0).center().toPoint())
    settle()
    assert tab.faces_card.title.text() == "Toyota Camry, called Kia Rio: 1 of 6"
    assert [face.origin.id for face in tab.faces.source.rows] == [taught[2, 0].id]

    tab.correct_button.click()
    dialog().name.setEditText("Kia Rio")
    dialog().accept()
    settle()
    assert sightings.get(site, taught[2, 0].id).make_model == "Kia Rio"
    qtbot.keyClick(tab.matrix, Qt.Key.Key_Right)
    assert (tab.matrix.row, tab.matrix.column) == (1, 1)


def test_a_face_is_explained_and_a_preset_retrains(context, site, taught, show, settle, eventually):
    page = show(ModelsPage(context))
    page.tab(ACCURACY).matrix.picked.emit(1, 0)
    settle()
    page.tab(ACCURACY).explain_button.click()
    settle()
    tab = page.tab(CLASSIFIER)
    assert tab.isVisible()
    assert tab.explanation.jpeg == fleet.face(2, 0)
    assert tab.explanation.histogram.sum() == pytest.approx(len(tab.explanation.points))

    tab.form.set_recipe(PRESETS["fast"])
    assert tab.form.preset.currentData() == "fast"
    tab.form.numbers["words"].setValue(30)
    assert tab.form.preset.currentText() == "Custom"
    tab.form.retrain_button.click()
    eventually(lambda: len(tab.explanation.histogram) == 60)
    assert active_classifier(site).encoder.recipe.coding == "sparse-random"


def test_a_model_is_renamed(context, site, taught, show, settle, dialog):
    show(ModelsPage(context)).tab(ACCURACY).rename_button.click()
    dialog().name.setEditText("<b>Camry</b>")
    dialog().accept()
    settle()
    assert "<b>Camry</b>" in class_names(site)


def test_a_folder_teaches(context, tmp_path, show, pick_file, dialog, eventually, errors):
    for model in range(2):
        (folder := tmp_path / "cars" / fleet.NAMES[model]).mkdir(parents=True)
        for car in range(3):
            (folder / f"{car}.jpg").write_bytes(fleet.face(model, car))
    (folder / "empty.jpg").touch()
    page = show(ModelsPage(context))
    page.folder_button.click()
    pick_file(tmp_path / "cars")
    dialog().findChild(QCheckBox).setChecked(True)
    dialog().accept()
    eventually(lambda: page.evaluation)
    assert page.evaluation.names == fleet.NAMES[:2]
    assert errors.pop().startswith("1 picture could not be used")
