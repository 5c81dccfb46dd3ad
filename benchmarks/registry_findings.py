"""The `registry` finding on `gate`, with nothing taught but a registry in which some rows are wrong.

    python -m benchmarks.registry_findings

In each round, one plate of every model that has four or more is registered as another of those models.
Colours are left out, so only make and model can tell.
"""

import csv
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.make_model import rows_of, table
from benchmarks.review import upload
from vehicle_gui.domain.cases import CaseFilter
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.services import cameras, cases, make_model, registry_import
from vehicle_gui.services.ingest import scan
from vehicle_gui.services.site import open_site

ROUNDS = 12

Registry = dict[str, tuple[str, str]]


def scanned(scratch: Path) -> Path:
    upload(scratch / "camera", {})
    with open_site(scratch / "site") as site:
        cameras.add_camera(site, "gate", scratch / "camera", time_zone="UTC")
        scan(site)
    return scratch / "site"


def wrong_rows(true: Registry, turn: int) -> Registry:
    plates = defaultdict(list)
    for plate, kind in sorted(true.items()):
        plates[kind].append(plate)
    common = sorted(kind for kind, its in plates.items() if kind[1] and len(its) >= 4)
    step = 1 + turn % (len(common) - 1)
    return {
        plates[kind][turn % len(plates[kind])]: common[(at + step) % len(common)]
        for at, kind in enumerate(common)
    }


def flagged(untaught: Path, registry: Registry) -> set[str]:
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch) / "registry.csv"
        with listing.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("plate", "make", "model"), *((p, *k) for p, k in registry.items())])
        with open_site(shutil.copytree(untaught, Path(scratch) / "site")) as site:
            registry_import.import_file(site, listing)
            make_model.train_if_due(site)
            cases.update_cases(site)
            return {plate_key(case.plate) for case in cases.list_cases(site, CaseFilter(finding="registry"))}


def main() -> None:
    true = {plate_key(row["plate"]): (row["make"], row["model"]) for row in rows_of("gate/registry.csv")}
    rows, found = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        untaught = scanned(Path(scratch))
        for turn in range(ROUNDS):
            wrong = wrong_rows(true, turn)
            kinds = {plate: "Wrong" if plate in wrong else "True" for plate in true}
            rows.update(kinds.values())
            found.update(kinds[plate] for plate in flagged(untaught, true | wrong))
    lines = ([kind, rows[kind], f"{found[kind] / rows[kind]:.1%}"] for kind in ("Wrong", "True"))
    table(["Registry rows", "Tried", "Flagged"], lines)


if __name__ == "__main__":
    main()
