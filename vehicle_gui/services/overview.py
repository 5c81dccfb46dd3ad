"""How a site stands: what changes from moment to moment, what it has learnt, and what would help next."""

from dataclasses import dataclass
from typing import Literal

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.cases import Alert, CaseCounts
from vehicle_gui.domain.registry import RegistryImport
from vehicle_gui.domain.sightings import Sighting, SightingFilter
from vehicle_gui.domain.verifier import Version
from vehicle_gui.services import alerts, audit, search, sightings
from vehicle_gui.services.cameras import list_cameras, sample_picture
from vehicle_gui.services.cases import case_counts
from vehicle_gui.services.retention import StorageSettings
from vehicle_gui.services.site import Site
from vehicle_gui.store import classifiers, registry, verifier

LATEST = 24

Step = Literal[
    "frames", "review", "times", "repeats", "registry", "teach", "formats", "positions", "retention"
]


@dataclass(frozen=True)
class Pulse:
    """Cheap enough to read every few seconds."""

    cameras: list[Camera]
    newest_sighting: int
    newest_entry: int  # of the audit log
    cases: CaseCounts
    models: object  # differs once the verifier, the classifier or the registry has changed
    alerts: list[Alert]


@dataclass(frozen=True)
class Overview:
    cameras: list[Camera]
    sightings: int
    latest: list[Sighting]
    open_cases: int
    settled_cases: int
    verifier: Version | None  # None while the shipped calibration is in use
    taught: list[str]
    registry: RegistryImport | None
    retention_days: int | None

    @property
    def next_steps(self) -> list[Step]:
        """The most useful first."""
        placed = sum(camera.position is not None for camera in self.cameras)
        wanted: dict[Step, bool] = {
            "frames": not self.sightings,
            "review": self.open_cases > 0,
            "times": 2 * sum(one.time_source == "file" for one in self.latest) > len(self.latest),
            "repeats": self.sightings > 0 and self.verifier is None,
            "registry": self.registry is None,
            "teach": self.sightings > 0 and not self.taught,
            "formats": any(not camera.vision.plate_formats for camera in self.cameras),
            "positions": len(self.cameras) > 1 and placed < len(self.cameras),
            "retention": self.retention_days is None,
        }
        return [step for step, due in wanted.items() if due]


def pulse(site: Site) -> Pulse:
    with site.db.read() as c:
        models = verifier.active(c), classifiers.latest(c), registry.current(c)
    return Pulse(
        cameras=list_cameras(site),
        newest_sighting=sightings.newest_id(site),
        newest_entry=next((entry.id for entry in audit.entries(site, limit=1)), 0),
        cases=case_counts(site),
        models=models,
        alerts=alerts.open_alerts(site),
    )


def latest_picture(site: Site, camera: Camera) -> bytes | None:
    """The frame of its newest sighting, which needs no look at the folder; else any recent picture."""
    newest = search.search(site, SightingFilter(camera_id=camera.id), limit=1, record=False)
    return (sightings.frame_bytes(site, newest[0].id) if newest else None) or sample_picture(site, camera)


def overview(site: Site) -> Overview:
    cases = case_counts(site)
    with site.db.read() as c:
        calibrated, taught, imported = verifier.active(c), classifiers.class_names(c), registry.current(c)
    return Overview(
        cameras=list_cameras(site),
        sightings=sightings.count(site),
        latest=search.search(site, SightingFilter(), limit=LATEST, record=False),
        open_cases=cases.queue,
        settled_cases=cases.settled,
        verifier=calibrated,
        taught=taught,
        registry=imported,
        retention_days=site.settings(StorageSettings).retention_days,
    )
