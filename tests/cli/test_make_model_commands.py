import shutil

import pytest

from tests import fleet


@pytest.fixture
def folder(tmp_path):
    for model in range(3):
        (subfolder := tmp_path / "cars" / fleet.NAMES[model]).mkdir(parents=True)
        for car in range(4):
            (subfolder / f"{car}.JPG").write_bytes(fleet.face(model, car))
    return tmp_path / "cars"


def test_a_folder_of_faces_teaches_and_is_not_needed_again(run_cli, folder, tmp_path, site):
    (folder / "Kia Rio/broken.jpg").write_bytes(b"<html>")
    (folder / "Kia Rio/copy.jpg").write_bytes(fleet.face(0, 0))
    taught = run_cli("train", "make-model", folder, "--cropped", "--json")
    assert [(row["name"], row["faces"]) for row in taught.rows] == [
        ("Kia Rio", 4),
        ("Toyota Camry", 3),
        ("Toyota Yaris", 4),
    ]
    assert "broken.jpg" in taught.err and "under two names" in taught.err

    shutil.rmtree(folder)
    for name in site.models.names():
        site.models.path(name).write_bytes(b"damaged")
    run_cli("models", "rename", "Kia Rio", "Kia Pride")
    run_cli("train", "make-model")
    for model in 2, 4:
        (tmp_path / f"{model}.jpg").write_bytes(fleet.face(model, 9))
    answers = run_cli("inspect", "--cropped", "--json", tmp_path / "2.jpg", tmp_path / "4.jpg").rows
    assert [answer["vehicles"][0]["make_model"] for answer in answers] == ["Kia Pride", None]
    assert "train make-model" in {row["action"] for row in run_cli("audit", "--json").rows}


def test_what_cannot_teach_gets_one_sentence(run_cli, folder):
    assert "no subfolders" in run_cli("train", "make-model", folder / "Kia Rio", code=1).err
    assert "no preset" in run_cli("train", "make-model", folder, "--preset", "sift", code=1).err
    assert "At least two" in run_cli("train", "make-model", code=1).err
    assert "Nothing has been taught" in run_cli("models", "list").err


def test_a_registry_is_imported_and_asked(run_cli, tmp_path):
    (path := tmp_path / "export.csv").write_text("Tag;Brand\nAB12CDE;VW\n;Kia\n")
    assert "'Tag', 'Brand'" in run_cli("registry", "import", path, code=1).err
    (report,) = run_cli("registry", "import", path, "--plate", "tag", "--make", "2", "--json").rows
    assert (report["plates"], report["unused_rows"]) == (1, [{"line": 3, "reason": "it has no plate"}])
    assert run_cli("registry", "show", "AB12CDE", "--json").rows[0]["make"] == "Volkswagen"
