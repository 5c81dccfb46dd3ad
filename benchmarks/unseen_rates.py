"""Whether the Tuning page's rates hold for vehicles that the site has never seen.

    python -m benchmarks.unseen_rates [--splits 20]

The `test` vehicles of a set are split in two at random. One half becomes a site, under the plates that
the app reads, and is calibrated. The other half is then scored under its labelled plates.
"""

import argparse
import tempfile
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.vision import vehicle_of
from tests.factories import add_frame
from training.photographs import photographs
from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.domain.verifier import Target
from vehicle_gui.learn.rates import ErrorRate, Rate
from vehicle_gui.rules.passages import comparable
from vehicle_gui.services.analysis import analyse
from vehicle_gui.services.calibrate import calibrate_if_due
from vehicle_gui.services.candidates import ActiveVerifier
from vehicle_gui.services.site import open_site
from vehicle_gui.services.tuning.study import Trial, site_study

TARGETS = Target(), Target("equal-error")


class Visit(NamedTuple):
    plate: str
    time: datetime
    vehicle: Vehicle


def visits(collection: str) -> list[Visit]:
    """The clearest face of each."""
    frames = defaultdict(list)
    for photo in photographs("test"):
        if photo.collection == collection:
            found = analyse(photo.path.read_bytes(), VisionSettings(), None).vehicles
            for row in photo.rows:
                if (vehicle := vehicle_of(row, found)) and comparable(vehicle):
                    time = datetime.fromisoformat(row["time"]).replace(tzinfo=UTC)
                    frames[row["plate"], row["visit"]].append(Visit(plate_key(row["plate"]), time, vehicle))
    return [max(its, key=lambda visit: visit.vehicle.quality) for its in frames.values()]


def on_the_page(seen: list[Visit]) -> Trial:
    with tempfile.TemporaryDirectory() as folder, open_site(Path(folder) / "site") as site:
        for visit in seen:
            add_frame(site, [visit.vehicle], visit.time, keep=False)
        calibrate_if_due(site)
        return site_study(site).measure()


def on_strangers(unseen: list[Visit], active: ActiveVerifier) -> tuple[ErrorRate, ErrorRate]:
    """Missed clones and false alarms over all pairs of one view, as a case would score them."""
    signatures = [visit.vehicle.signature for visit in unseen]
    scores = np.vstack(
        [active.for_plate(one.plate).scores([one.vehicle.signature], signatures) for one in unseen]
    )
    views = np.array([visit.vehicle.detection.view for visit in unseen])
    pairs = np.argwhere(np.triu(views[:, None] == views, 1))
    plates, scores = (
        np.unique([visit.plate for visit in unseen], return_inverse=True)[1][pairs],
        scores[tuple(pairs.T)],
    )
    same = plates[:, 0] == plates[:, 1]
    return ErrorRate(scores[~same], plates[~same], below=False), ErrorRate(
        scores[same], plates[same], below=True
    )


def compare(collection: str, splits: int) -> None:
    every, results = visits(collection), defaultdict(list[tuple[Rate, Rate]])
    plates = sorted({visit.plate for visit in every})
    for split in range(splits):
        known = set(np.random.default_rng(split).permutation(plates)[: len(plates) // 2])
        active, page = on_the_page([visit for visit in every if visit.plate in known])
        clones, alarms = on_strangers([visit for visit in every if visit.plate not in known], active)
        for target in TARGETS:
            threshold = active.threshold_for(target)
            results[target.kind, "missed clones"].append(
                (page.missed_clones.at(threshold), clones.at(threshold))
            )
            results[target.kind, "false alarms"].append(
                (page.false_alarms.at(threshold), alarms.at(threshold))
            )
    for (target, name), rates in results.items():
        shown, low, high, found = np.mean([(a.value, a.low, a.high, b.value) for a, b in rates], axis=0)
        below, above = sum(b.value < a.low for a, b in rates), sum(b.value > a.high for a, b in rates)
        overlap = sum(a.low <= b.high and b.low <= a.high for a, b in rates)
        print(
            f"| {collection}, {len(plates)} | {target} | {name} | {shown:.1%} ({low:.1%} to {high:.1%})"
            f" | {found:.1%} | {below} / {splits - below - above} / {above} | {overlap} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--splits", type=int, default=20)
    options = parser.parse_args()
    print("| Set, vehicles | Goal | Rate | On the page | Unseen | Below / in / above | Overlap |")
    print("|---" * 7 + "|")
    for name in "gate", "street":
        compare(name, options.splits)
