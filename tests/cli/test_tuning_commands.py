import csv
import shutil
from collections import defaultdict

import pytest

from tests.tuning import CLONES, PLATES, QUICK, add_site, flagged
from vehicle_gui.domain.verifier import Target
from vehicle_gui.services import versions
from vehicle_gui.services.tuning import folders, grid

PNG = b"\x89PNG"


def figures(outcome, tuning=None):
    return {row["figure"]: row for row in outcome.rows if "figure" in row and row.get("tuning") == tuning}


@pytest.fixture(scope="module")
def labelled(data, tmp_path_factory):
    """Twelve vehicles of `gate`, each on two visits."""
    folder, visits = tmp_path_factory.mktemp("labelled"), defaultdict(dict)
    for row in csv.DictReader((data / "gate/labels.csv").read_text().splitlines()):
        if row["split"] == "train" and int(row["y"]) > 1.5 * int(row["w"]):
            visits[row["plate"]][row["visit"]] = row["file"]
    for n, files in enumerate([list(its.values()) for its in visits.values() if len(its) > 1][:12]):
        (folder / f"voiture n° {n}").mkdir()
        for name in files[:2]:
            shutil.copy(data / "gate" / name, folder / f"voiture n° {n}" / name.upper())
    return folder


def test_evaluate_reports_the_pages_figures(site, run_cli, tmp_path, qapp):
    assert "too few pairs" in run_cli("evaluate", code=1).err
    add_site(site)
    found = figures(
        run_cli("evaluate", "--json", "--export", tmp_path / "a.PNG", "--export", tmp_path / "a.csv")
    )
    assert (found["plates-flagged"]["errors"], found["plates-flagged"]["total"]) == (CLONES, PLATES)
    assert found["false-alarms"]["low"] < found["false-alarms"]["value"] < found["false-alarms"]["high"]
    assert found["missed-twins"]["value"] is None
    assert (tmp_path / "a.PNG").read_bytes().startswith(PNG) and "frr_low" in (tmp_path / "a.csv").read_text()
    assert figures(run_cli("evaluate", "--json", "--threshold", 9))["false-alarms"]["value"] == 1
    assert "gate ↔ yard" in run_cli("evaluate", "--breakdown").out


def test_tune_only_shows_until_it_is_told_to_apply(site, run_cli):
    add_site(site)
    before = flagged(site)
    shown = run_cli("tune", "--threshold", 9, "--json")
    opening = {row["plate"] for row in shown.rows if row.get("case") == "opens"}
    assert len(opening) == PLATES - CLONES and flagged(site) == before and "--apply" in shown.err
    assert figures(shown, "before")["plates-flagged"]["errors"] == CLONES
    assert figures(shown, "after")["plates-flagged"]["errors"] == PLATES
    run_cli("tune", "--threshold", 9, "--apply")
    assert flagged(site) == before | opening
    run_cli("untune")
    assert flagged(site) == before


def test_a_budget_can_be_set_before_any_traffic(site, run_cli):
    run_cli("tune", "--false-alarms", 2, "--apply")
    assert versions.target(site) == Target("false-alarms", 0.02)


def test_tune_searches_and_installs_the_best(site, run_cli, monkeypatch, tmp_path):
    monkeypatch.setattr(grid, "RANKS", (QUICK.r / 800,))
    monkeypatch.setattr(grid, "PENALTIES", (0.1,))
    add_site(site)
    run_cli("tune", "--search", "--export-search", tmp_path / "search.csv", "--apply")
    parameters = versions.active_verifier(site).parameters
    assert (parameters.r, parameters.alpha, parameters.beta) == (QUICK.r, 0.1, 0.1)
    assert len((tmp_path / "search.csv").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    "words, said",
    [
        ("tune", "Name a goal"),
        ("tune --equal-error --threshold 0.5", "one goal"),
        ("tune --false-alarms 80", "from 0.01 to 50"),
        ("tune --threshold nan", "must be from"),
        ("tune --r 5000", "from 2 to 800"),
        ("tune --hog 64 32 40 8", "overlap"),
        ("tune --search --alpha 1", "leave those out"),
        ("tune --r 20", "needs 10 plates"),
        ("evaluate --export rates.pdf", ".png or .csv"),
        ("evaluate --export nowhere/rates.png", "no folder"),
        ("evaluate nowhere", "not a folder"),
        ("untune", "no tuning to undo"),
    ],
)
def test_bad_input_gets_one_sentence(site, run_cli, words, said):
    message = run_cli(*words.split(), code=1).err
    assert said in message and message.count("\n") == 1
    assert versions.target(site) == Target()


def test_a_folder_past_the_limits_is_refused_unread(run_cli, tmp_path, monkeypatch):
    folder = tmp_path / "cars"
    (folder / "one").mkdir(parents=True)
    assert "no subfolders with pictures" in run_cli("evaluate", folder, code=1).err
    for n in range(3):
        (folder / "one" / f"{n}.jpg").touch()
    monkeypatch.setattr(folders, "MOST_PICTURES", 2)
    assert "has 3 pictures; the limit is 2." in run_cli("evaluate", folder, code=1).err


def test_a_labelled_folder_is_measured(run_cli, labelled, tmp_path):
    folder = shutil.copytree(labelled, tmp_path / "cars")
    car = folder / "voiture n° 0"
    shutil.copy(next(car.iterdir()), car / "copy.jpg")
    (car / "broken.jpg").write_bytes(b"no picture")
    outcome = run_cli("evaluate", folder, "--json")
    found = figures(outcome)
    assert "broken.jpg" in outcome.err and "Too few pairs to tune by" in outcome.err
    assert found["not-comparable"]["total"] == 24 and 10 <= found["false-alarms"]["total"] <= 12
    assert found["equal-error"]["value"] < 0.2


def test_a_picture_under_two_labels_is_refused(run_cli, labelled, tmp_path):
    for name in "a", "b":
        shutil.copytree(labelled / "voiture n° 0", tmp_path / "cars" / name)
    assert "another vehicle's subfolder" in run_cli("evaluate", tmp_path / "cars", code=1).err


def test_a_labelled_folder_teaches_an_empty_site(site, run_cli, labelled):
    after = figures(run_cli("tune", labelled, "--r", 8, "--equal-error", "--apply", "--json"), "after")
    active = versions.active_verifier(site)
    assert (active.version, active.parameters.r, active.target.kind) == (1, 8, "equal-error")
    assert active.threshold == pytest.approx(after["threshold"]["value"], abs=1e-3)
