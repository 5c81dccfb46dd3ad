"""Builds the sample site. The app gets what a real site has: folders of JPEGs, a registry and a watchlist."""

import csv
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from platformdirs import user_data_path

from vehicle_gui.demo import UPLOADS, is_demo
from vehicle_gui.demo.drawing.scene import draw_scene
from vehicle_gui.demo.traffic import CAMERAS, SPAN, Traffic, plan_traffic
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services import cameras, ingest, registry, registry_import, watchlist
from vehicle_gui.services.site import Site, open_site
from vehicle_gui.vision.images import jpeg

_REGISTRY = "registry.csv"


def demo_folder() -> Path:
    """Beside the user's own site, never in it."""
    return user_data_path("vehicle-gui", appauthor=False) / "demo"


def build_demo(folder: Path | None = None, progress: Progress = SILENT) -> Path:
    """Fills and scans a site, and returns its folder. A second call keeps the verdicts given since."""
    with open_site(folder or demo_folder()) as site:
        traffic, uploads = plan_traffic(), site.folder / UPLOADS
        if not is_demo(site.folder):
            _refuse_if_in_use(site)
            _upload(traffic, uploads, progress)
        # Counted, not matched by name, so that a camera which the operator renamed or removed stays so.
        added = len(cameras.list_cameras(site, removed=True))
        if not added:
            registry_import.import_file(site, uploads / _REGISTRY)
            watchlist.add(site, traffic.wanted, "Reported stolen (demo)")
        for camera in CAMERAS[added:]:
            cameras.add_camera(
                site, camera.name, uploads / camera.name, time_zone="UTC", position=camera.position
            )
        ingest.scan(site, progress)
        return site.folder


def _refuse_if_in_use(site: Site) -> None:
    if cameras.list_cameras(site, removed=True) or watchlist.entries(site) or registry.status(site):
        raise UserError(
            f"The site in {site.folder} is in use, and the demo would mix made-up traffic into it."
            " Name a new folder with --site."
        )


def _upload(traffic: Traffic, uploads: Path, progress: Progress) -> None:
    """The folder appears whole or not at all, so a stopped demo can be run again."""
    unfinished = uploads.with_suffix(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    for camera in CAMERAS:
        (unfinished / camera.name).mkdir(parents=True)
    start = datetime.now(UTC).replace(microsecond=0) - SPAN
    for number, shot in enumerate(traffic.shots):
        progress.step("Drawing synthetic traffic", number, len(traffic.shots))
        rng, taken = np.random.default_rng(number), start + shot.after
        caption = f"{shot.camera.name}   {taken:%Y-%m-%d %H:%M:%S} UTC"
        scene = draw_scene(shot.camera.viewpoint, shot.cars, rng.uniform(0.25, 1), caption, rng)
        path = unfinished / shot.camera.name / f"{taken:%Y%m%d-%H%M%S}_{number:04}.jpg"
        path.write_bytes(jpeg(scene.image))
        os.utime(path, (taken.timestamp(),) * 2)
    with (unfinished / _REGISTRY).open("w", newline="", encoding="utf-8") as file:
        rows = [(car.plate, car.design.make, car.design.model, car.colour) for car in traffic.registered]
        csv.writer(file).writerows([("plate", "make", "model", "colour"), *rows])
    unfinished.rename(uploads)
