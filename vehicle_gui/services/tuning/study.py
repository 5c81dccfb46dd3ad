"""The faces that verifiers are measured and retrained on, and how a site supplies them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from vehicle_gui.domain.colour_names import basic_colour
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.makes import name_key
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.registry import RegistryEntry
from vehicle_gui.domain.sightings import EVERY_SIGHTING, Sighting
from vehicle_gui.domain.verifier import HogSettings, Parameters
from vehicle_gui.rules.passages import comparable
from vehicle_gui.services import registry
from vehicle_gui.services.candidates import ActiveVerifier, fit_candidate
from vehicle_gui.services.pairs import groups, scored_pairs
from vehicle_gui.services.sample import Sample, load_sample, with_hog
from vehicle_gui.services.site import Site
from vehicle_gui.services.tuning.measurement import Faces, Measurement, Traffic
from vehicle_gui.services.versions import active_verifier
from vehicle_gui.store import cameras, search

DAY_HOURS = range(6, 19)  # by the camera's clock
DARK = 0.2  # a frame's mean brightness
_RECENT_SIGHTINGS = 2000  # among which the passages that cannot be compared are counted


class Trial(NamedTuple):
    verifier: ActiveVerifier
    measurement: Measurement


@dataclass(frozen=True)
class Study:
    active: ActiveVerifier
    traffic: Traffic
    at_hog: Callable[[HogSettings], tuple[Sample, Faces]]

    def measure(self, verifier: ActiveVerifier | None = None) -> Trial | None:
        """The active verifier, unless another is given. None without pairs of both kinds."""
        verifier = verifier or self.active
        sample, faces = self.at_hog(verifier.parameters.hog)
        if not sample.keys:
            return None
        pairs = scored_pairs(sample, verifier.calibration)
        if pairs.genuine.all() or not pairs.genuine.any():
            return None
        return Trial(verifier, Measurement(faces, pairs, self.traffic))

    def retrain(self, parameters: Parameters | None, progress: Progress = SILENT) -> Trial:
        """New bases with these parameters, or without any, a new whitening. Nothing is installed."""
        progress.step("Describing faces")
        sample, _ = self.at_hog((parameters or self.active.parameters).hog)
        fitted = fit_candidate(sample, self.active.calibration, parameters, progress)
        progress.step("Measuring")
        if (trial := self.measure(replace(fitted, target=self.active.target))) is None:
            raise UserError("There are too few different plates to measure a retrained verifier on.")
        return trial


def site_study(site: Site) -> Study:
    """On the sample that calibration uses, so a confirmed clone is not counted as a false alarm."""
    whole = load_sample(site)

    @lru_cache(maxsize=2)
    def at_hog(hog: HogSettings) -> tuple[Sample, Faces]:
        sample = with_hog(site, whole, hog)
        return sample, _faces(site, sample)

    return Study(active_verifier(site), _traffic(site, whole), at_hog)


def _faces(site: Site, sample: Sample) -> Faces:
    with site.db.read() as c:
        zones = {camera.id: ZoneInfo(camera.time_zone) for camera in cameras.all_cameras(c, removed=True)}
    seen, registered = sample.sightings, registry.entries(site, set(sample.keys))
    looks, numbers = np.full(len(seen), -1), dict[tuple[str, str], int]()
    for rows in groups(sample.keys):
        if look := _look(registered.get(sample.keys[rows[0]]), [seen[at] for at in rows]):
            looks[rows] = numbers.setdefault(look, len(numbers))
    return Faces(
        ids=np.array([one.id for one in seen]),
        plates=np.unique(sample.keys, return_inverse=True)[1],
        looks=looks,
        cameras=np.array([one.camera for one in seen]),
        night=np.array([_at_night(one, zones[one.camera_id]) for one in seen]),
    )


def _at_night(sighting: Sighting, zone: ZoneInfo) -> bool:
    return (
        sighting.infrared
        or sighting.brightness < DARK
        or sighting.time.astimezone(zone).hour not in DAY_HOURS
    )


def _look(entry: RegistryEntry | None, seen: Sequence[Sighting]) -> tuple[str, str] | None:
    """A plate's model and colour: as registered, else as most often seen."""
    model = entry.make_model if entry and entry.model else _commonest(one.make_model for one in seen)
    registered = entry and (basic_colour(entry.colour) or name_key(entry.colour))
    colour = registered or _commonest(one.colour for one in seen)
    return (name_key(model), colour) if model and colour else None


def _commonest(names: Iterable[str | None]) -> str | None:
    counts = Counter(filter(None, names))
    return max(sorted(counts), key=counts.__getitem__, default=None)


def _traffic(site: Site, sample: Sample) -> Traffic:
    with site.db.read() as c:
        recent = [one for one in search.search(c, EVERY_SIGHTING, None, _RECENT_SIGHTINGS) if one.passage_id]
    clear = {one.passage_id for one in recent if comparable(one)}
    sure = {one.passage_id for one in recent if not one.doubtful}
    passages = len({one.passage_id for one in recent})
    return Traffic(passages, passages - len(clear & sure), sample.plates_per_day)
