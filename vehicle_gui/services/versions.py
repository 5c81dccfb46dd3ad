"""A site's verifier versions, which of them is active, and the operator's target."""

from dataclasses import asdict, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.verifier import Target, Version
from vehicle_gui.learn.archive import pack, unpack
from vehicle_gui.services.candidates import ActiveVerifier, shipped_verifier
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, settings, verifier
from vehicle_gui.store.model_files import ModelFiles

_TARGET = "verifier.target"


def active_verifier(site: Site) -> ActiveVerifier:
    with site.db.read() as c:
        active, wish = verifier.active(c), target(site)
    return _loaded(site.models.folder, active.version if active else 0, active.time if active else None, wish)


@lru_cache(maxsize=1)
def _loaded(folder: Path, version: int, made: datetime | None, wish: Target) -> ActiveVerifier:
    """`made` tells apart two versions of one number, before and after a backup is restored."""
    if not version:
        return replace(shipped_verifier(), target=wish)
    arrays, meta = ModelFiles(folder).load(f"verifier-{version}")
    return ActiveVerifier(version, *unpack(arrays, meta), meta["plates"], meta["faces"], wish)


def versions(site: Site) -> list[Version]:
    """Newest first, down to the shipped one."""
    with site.db.read() as c:
        own = verifier.versions(c)
    shipped, unused = shipped_verifier(), not any(version.active for version in own)
    return [
        *own,
        Version(0, None, "Shipped", shipped.plates, shipped.faces, None, shipped.parameters, unused),
    ]


def install(site: Site, candidate: ActiveVerifier, why: str) -> int:
    """Stores the candidate as a new version, and makes it the active one."""
    arrays, meta = pack(candidate.calibration, candidate.evidence)
    size, rate = {"plates": candidate.plates, "faces": candidate.faces}, candidate.evidence.equal_error_rate
    with site.db.write() as c:
        version = verifier.add_version(c, why, candidate.plates, candidate.faces, rate, candidate.parameters)
        site.models.save(f"verifier-{version}", arrays, meta | size)
        verifier.activate(c, version)
        threshold = round(candidate.threshold_for(target(site)), 3)
        audit.record(
            c, site.operator, "calibrate", {"version": version, "why": why, "threshold": threshold} | size
        )
    return version


def restore(site: Site, version: int) -> None:
    """Makes an earlier version the active one. Version 0 is the shipped calibration."""
    known = {one.version: one for one in versions(site)}
    if version not in known:
        raise UserError(f"There is no verifier version {version}. `vehicle-gui versions` lists them.")
    _loaded(site.models.folder, version, known[version].time, target(site))  # a damaged file changes nothing
    with site.db.write() as c:
        verifier.activate(c, version)
        audit.record(c, site.operator, "restore-version", {"version": version})


def target(site: Site) -> Target:
    with site.db.read() as c:
        return Target(**settings.get(c, _TARGET) or {})


def set_target(site: Site, wish: Target) -> None:
    with site.db.write() as c:
        detail = {"from": asdict(target(site)), "to": asdict(wish)}
        settings.put(c, _TARGET, asdict(wish))
        audit.record(c, site.operator, "tune", detail)
