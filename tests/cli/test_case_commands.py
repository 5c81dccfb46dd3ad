import csv
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.conftest import need
from tests.desk import PLATE, cases_now, cloned, visit
from vehicle_gui.services import sightings
from vehicle_gui.services.review import settle


def test_cases_review_and_undo(site, run_cli):
    case = cloned(site)
    (row,) = run_cli("cases", "--json").rows
    assert (row["id"], row["plate"], row["reasons"], row["sightings"]) == (
        case.id,
        PLATE,
        ["appearance"],
        [1, 4],
    )
    assert "Vehicle B" in run_cli("show", case.id).out
    run_cli("review", case.id, "clone", "--vehicle", "b", "--note", "No badge")
    assert not run_cli("cases", "--json").rows
    assert run_cli("cases", "--status", "settled", "--json").rows[0]["verdict"] == "clone"
    assert "already settled" in run_cli("review", case.id, "unclear", code=1).err
    run_cli("undo", case.id)
    run_cli("review", case.id, "misread", "--vehicle", "B", "--plate", "XY99ZZZ")
    assert sightings.get(site, 4).plate == "XY99ZZZ"
    assert {"review", "undo", "correct"} <= {row["action"] for row in run_cli("audit", "--json").rows}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["review", 9, "clone"], "There is no case 9"),
        (["review", 10**30, "clone"], "There is no case"),
        (["review", 1, "misread", "--plate", "XY1"], "both the misread vehicle"),
        (["review", 1, "clone", "--vehicle", "7"], "names no vehicle"),
        (["undo", 1], "no verdict to undo"),
        (["report", 1, "case.docx"], "ends in .pdf or .zip"),
        (["find", "nowhere.jpg"], "neither"),
        (["watchlist", "add", "XY1", "--expires", "soon"], "not a date"),
    ],
)
def test_a_mistake_gets_one_sentence(site, run_cli, words, message):
    cloned(site)
    (line,) = run_cli(*words, code=1).err.splitlines()
    assert message in line


def test_watchlist_alerts_and_find(site, run_cli, tmp_path):
    run_cli("watchlist", "add", "007", "--reason", "Unpaid fines")
    assert [row["plate"] for row in run_cli("watchlist", "list", "--json").rows] == ["007"]
    (seen,) = visit(site, [1], "007")
    visit(site, [1], day=1)
    cases_now(site)
    (alert,) = run_cli("alerts", "--json").rows
    assert not run_cli("alerts", "--acknowledge", alert["id"], "--json").rows
    assert [row["plate"] for row in run_cli("find", seen.id, "--json").rows] == [PLATE]
    run_cli("cases", "--csv", tmp_path / "cases.csv")
    with (tmp_path / "cases.csv").open(encoding="utf-8-sig") as file:
        assert [(row["plate"], row["reasons"]) for row in csv.DictReader(file)] == [("'007", "watchlist")]


def test_a_report_needs_no_display_and_keeps_text_as_text(site, tmp_path):
    if not shutil.which("pdftotext"):
        need("pdftotext: install poppler-utils")
    case = cloned(site, "京A12345", camera="<b>卡口</b> & {{ 7*7 }}")
    settle(site, case.id, "clone", note='=1+1 <img src="x"> 车牌', false_vehicle=1)
    without_display = {
        name: value for name, value in os.environ.items() if not re.search("DISPLAY|QT_", name)
    }
    command = [sys.executable, "-c", "from vehicle_gui.cli.app import main; main()", "--site", site.folder]
    subprocess.run([*command, "report", str(case.id), tmp_path / "case.zip"], env=without_display, check=True)

    with zipfile.ZipFile(tmp_path / "case.zip") as archive:
        pdf = archive.read("report.pdf")
        listed = json.loads(archive.read("manifest.json"))["sightings"]
        assert [hashlib.sha256(archive.read(one["frame"])).hexdigest() for one in listed] == [
            one["sha256"] for one in listed
        ]
        for line in archive.read("SHA256SUMS").decode().splitlines():
            assert hashlib.sha256(archive.read(line[66:])).hexdigest() == line[:64]
    text = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout.decode()
    expected = [
        "京A12345",
        "<b>卡口</b> & {{ 7*7 }}",
        '=1+1 <img src="x"> 车牌',
        "vehicle B is false",
        "verifier version 0",
    ]
    for words in expected + [one["sha256"] for one in listed]:
        assert words.replace(" ", "") in "".join(text.split())
    assert len(listed) == 4
    assert sum(int(width) >= 200 for width in re.findall(rb"/Width\s+(\d+)", pdf)) >= 6
