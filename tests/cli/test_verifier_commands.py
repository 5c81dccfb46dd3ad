"""`compare` and `identify`, on real photographs."""

import csv
import shutil
from collections import defaultdict

import pytest
from PIL import Image


def rows_of(folder):
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        return [row | {"path": folder / row["file"]} for row in csv.DictReader(file)]


@pytest.fixture(scope="module")
def cars(data):
    """Three whole faces, from different visits, of a white, a black and a red car."""
    with (data / "gate/registry.csv").open(encoding="utf-8") as file:
        colours = {row["plate"]: row["colour"] for row in csv.DictReader(file)}
    visits = defaultdict(dict)
    for row in rows_of(data / "gate"):
        if row["split"] == "train" and int(row["y"]) > 1.5 * int(row["w"]):
            visits[row["plate"]][row["visit"]] = row
    often = {colours[plate]: list(its.values())[:3] for plate, its in visits.items() if len(its) >= 3}
    return [often[colour] for colour in ("white", "black", "red")]


def box(row):
    x, y, w, h = (int(row[key]) for key in "xywh")
    return x, y, x + w, y + h


@pytest.mark.parametrize("method", ["all", "wnmf"])
def test_a_borrowed_plate_does_not_make_two_cars_alike(cars, run_cli, tmp_path, method):
    (car, again, _), (other, *_), _ = cars
    clone, plate = Image.open(other["path"]), Image.open(car["path"]).crop(box(car))
    clone.paste(plate.resize((int(other["w"]), int(other["h"]))), box(other)[:2])
    clone.save(tmp_path / "clone.png")
    (tmp_path / "pairs.csv").write_text(f"B;A\n{again['path']};{car['path']}\n\nclone.png;{car['path']}\n")

    honest, cloned = run_cli("compare", "--pairs", tmp_path / "pairs.csv", "--method", method, "--json").rows
    assert (honest["same"], cloned["same"], cloned["b"]) == (True, False, "clone.png")
    assert honest["score"] > cloned["score"] + 0.3


def test_what_cannot_be_compared_gets_no_answer(cars, data, run_cli, tmp_path):
    front = cars[0][0]["path"]
    Image.new("RGB", (640, 480), "grey").save(tmp_path / "road.png")
    rears = [row["path"] for row in rows_of(data / "plates-eu") if row["view"] == "rear"][:5]
    pairs = [(front, other) for other in (tmp_path / "road.png", *rears)]
    (tmp_path / "pairs.csv").write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in pairs))

    empty, *sides = run_cli("compare", "--pairs", tmp_path / "pairs.csv", "--json").rows
    assert (empty["score"], empty["same"], empty["why_not"]) == (None, None, "no vehicle was found")
    assert sum(row["score"] is None and "rear" in row["why_not"] for row in sides) >= 4


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("x,y\n1,2\n", "needs the columns a and b"),
        ("a,b\none.jpg,\n", "Line 2 of pairs.csv does not name two pictures"),
        ("a,b\none.jpg,two.jpg\n", "one.jpg: It cannot be opened"),
    ],
)
def test_a_bad_table_of_pairs_gets_one_sentence(run_cli, tmp_path, table, message):
    (tmp_path / "pairs.csv").write_text(table)
    outcome = run_cli("compare", "--pairs", tmp_path / "pairs.csv", code=1)
    assert message in " ".join(outcome.err.split())
    assert not outcome.out


def test_identify_names_a_known_vehicle_and_no_other(cars, run_cli, tmp_path):
    (folder := tmp_path / "camera").mkdir()
    run_cli("camera", "add", "gate", folder)
    white, black, stranger = cars
    assert run_cli("identify", white[2]["path"], "--json").rows[0]["plate"] is None
    for day, row in enumerate(white[:2] + black[:2], 1):
        shutil.copy2(row["path"], folder / f"2026030{day}-080000_{row['file']}")
    run_cli("scan")

    read = {row["file"].rsplit("_", 1)[1]: row["plate"] for row in run_cli("sightings", "--json").rows}
    known, unknown = (run_cli("identify", car[2]["path"], "--json").rows[0] for car in (white, stranger))
    assert known["plate"] in {read[row["file"]] for row in white[:2]}
    assert unknown["plate"] is None
    assert unknown["score"] < unknown["threshold"] <= known["score"]
