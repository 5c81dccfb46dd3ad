"""How a site stands: what changes from moment to moment, what it has learnt, and what would help next."""

from dataclasses import dataclass
from typing import Literal

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.cases import Alert
from vehicle_gui.domain.registry import RegistryImport
from vehicle_gui.domain.verifier import Version
from vehicle_gui.services import alerts, registry, sightings
from vehicle_gui.services.cameras import list_cameras
from vehicle_gui.services.cases import case_counts
from vehicle_gui.services.make_model import class_names
from vehicle_gui.services.retention import StorageSettings
from vehicle_gui.services.site import Site
from vehicle_gui.services.versions import versions

Step = Literal["frames", "review", "repeats", "registry", "teach", "formats", "positions", "retention"]


@dataclass(frozen=True)
class Pulse:
    """Cheap enough to read every few seconds."""

    cameras: list[Camera]
    newest_sighting: int
    open_cases: int
    alerts: list[Alert]


@dataclass(frozen=True)
class Overview:
    cameras: list[Camera]
    sightings: int
    open_cases: int
    settled_cases: int
    verifier: Version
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
            "repeats": self.sightings > 0 and self.verifier.version == 0,
            "registry": self.registry is None,
            "teach": self.sightings > 0 and not self.taught,
            "formats": any(not camera.vision.plate_formats for camera in self.cameras),
            "positions": len(self.cameras) > 1 and placed < len(self.cameras),
            "retention": self.retention_days is None,
        }
        return [step for step, due in wanted.items() if due]


def pulse(site: Site) -> Pulse:
    return Pulse(
        list_cameras(site), sightings.newest_id(site), case_counts(site).queue, alerts.open_alerts(site)
    )


def overview(site: Site) -> Overview:
    cases = case_counts(site)
    return Overview(
        cameras=list_cameras(site),
        sightings=sightings.count(site),
        open_cases=cases.queue,
        settled_cases=cases.settled,
        verifier=next(version for version in versions(site) if version.active),
        taught=list(class_names(site)),
        registry=registry.status(site),
        retention_days=site.settings(StorageSettings).retention_days,
    )
