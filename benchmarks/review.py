"""The review desk on real photographs: how well a cloner's own plate is found, and how soon a case shows.

    VEHICLE_GUI_DATA=... python -m benchmarks.review [--seed 0] [--site DIR]

Every `test` vehicle of `gate` with several visits wears another's plate on one of them. The whole set is
then scanned. `--site` keeps the site, and a later run uses it as it is.
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import Image

from training.photographs import Photograph, labelled_box, photographs
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.sightings import EVERY_SIGHTING
from vehicle_gui.services import cameras, look_alikes, review
from vehicle_gui.services.ingest import scan
from vehicle_gui.services.search import search
from vehicle_gui.services.site import Site, open_site

CASES = 20
LOOK_SECONDS = 0.6  # at each case, before its verdict


def gate(split: str) -> list[Photograph]:
    return [photo for photo in photographs(split) if photo.collection == "gate"]


def plate_box(photo: Photograph) -> tuple[int, ...]:
    return tuple(map(int, labelled_box(photo.rows[0])))


def plan(seed: int) -> dict[Path, Photograph]:
    """Each cloner's frames, with the photograph that their plate is taken from."""
    visits: dict[str, dict[str, list[Photograph]]] = defaultdict(lambda: defaultdict(list))
    for photo in gate("test"):
        visits[photo.rows[0]["plate"]][photo.rows[0]["visit"]].append(photo)
    dice = random.Random(seed)
    donors = [list(its.values()) for its in visits.values() if len(its) > 1]
    dice.shuffle(donors)
    return {
        photo.path: victim[0][0]
        for donor, victim in zip(donors, donors[1:] + donors[:1], strict=True)
        for photo in dice.choice(donor)
    }


def upload(folder: Path, victims: dict[Path, Photograph]) -> None:
    folder.mkdir()
    for photo in gate("train") + gate("test"):
        path = folder / f"{datetime.fromisoformat(photo.rows[0]['time']):%Y%m%d-%H%M%S}_{photo.path.name}"
        if victim := victims.get(photo.path):
            image, (left, top, right, bottom) = Image.open(photo.path), plate_box(photo)
            plate = Image.open(victim.path).crop(plate_box(victim)).resize((right - left, bottom - top))
            image.paste(plate, (left, top))
            image.save(path, quality=95)
        else:
            shutil.copy2(photo.path, path)


def find_donors(site: Site, victims: dict[Path, Photograph]) -> None:
    """Searches from the clearest face of each planted visit. One with no face at all counts as a miss."""
    donors = {
        photo.path.name: plate_key(photo.rows[0]["plate"]) for photo in gate("test") if photo.path in victims
    }
    faces = defaultdict(list)
    for sighting in search(site, EVERY_SIGHTING, limit=10_000):
        if sighting.plate and (donor := donors.get(Path(sighting.file).name.partition("_")[2])):
            faces[donor].append(sighting)
    ranks = []
    for donor in set(donors.values()):
        clearest = max(faces[donor], key=lambda sighting: sighting.quality, default=None)
        found = look_alikes.of_sighting(site, clearest.id) if clearest else []
        plates = [plate_key(one.sighting.plate or "") for one in found]
        ranks.append(plates.index(donor) + 1 if donor in plates else np.inf)
    for name, most in ("first", 1), ("in the top three", 3):
        hits = sum(rank <= most for rank in ranks)
        print(f"The cloner's own plate is {name}: {hits} of {len(ranks)}, {hits / len(ranks):.0%}")


def next_case(site: Site) -> None:
    """From a verdict's key until the next case is painted. The verdicts are undone afterwards."""
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtTest import QTest

    from vehicle_gui.ui import app
    from vehicle_gui.ui.context import Context
    from vehicle_gui.ui.main_window import MainWindow

    qt, context = app.application(), Context(site)
    window = MainWindow(context)
    window.resize(1366, 768)
    window.show()
    window.activateWindow()
    page = window.show_page("Review")

    def look() -> None:
        until = time.monotonic() + LOOK_SECONDS
        while time.monotonic() < until or not context.jobs.idle():
            qt.processEvents()
            time.sleep(0.005)

    look()
    settled, taken = [], []
    for _ in range(min(CASES, len(page.queue.cases) - 1)):
        look()
        settled.append(page.desk.case_id)
        started = time.perf_counter(), time.thread_time()
        QTest.keyClick(qt.focusWidget(), "u")
        while page.desk.loaded is None:
            qt.processEvents()
        page.repaint()
        taken.append((time.perf_counter() - started[0], time.thread_time() - started[1]))
        assert page.desk.case_id not in settled
    window.close()
    context.jobs.close()
    for case_id in settled:
        review.undo(site, case_id)
    for name, times in zip(
        ("Next case", "  of which the window's own work"), 1000 * np.array(taken).T, strict=True
    ):
        print(f"{name}: median {np.median(times):.0f} ms, slowest {times.max():.0f} ms, of {len(times)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0, help="chooses the visits and their plates")
    parser.add_argument("--site", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, open_site(options.site or Path(scratch) / "site") as site:
        victims = plan(options.seed)
        if not cameras.list_cameras(site):
            upload(Path(scratch) / "camera", victims)
            cameras.add_camera(site, "gate", Path(scratch) / "camera", time_zone="UTC")
            scan(site)
        find_donors(site, victims)
        next_case(site)


if __name__ == "__main__":
    main()
