"""Adds, edits and removes cameras, and previews what their files say."""

import os
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.errors import UnreadableError, UserError
from vehicle_gui.domain.plate_formats import check_format
from vehicle_gui.domain.sightings import SightingFilter, TimeSource
from vehicle_gui.services.site import Site
from vehicle_gui.sources import limits, times
from vehicle_gui.sources.folders import newest_listings
from vehicle_gui.sources.sidecars import Sidecar
from vehicle_gui.sources.templates import FIELDS, template
from vehicle_gui.sources.uploads import Upload, logged_plates, printable, uploads_of
from vehicle_gui.store import audit, cameras

TEMPLATE_FIELDS = tuple(f"{{{name}}}" for name in FIELDS)


@dataclass(frozen=True)
class NamePreview:
    file: str  # relative to the camera's folder
    preset: str | None  # "Template" where the camera's own fits; None for a name that says nothing
    time: datetime
    time_source: TimeSource
    plate: str | None  # the camera's read


def local_time_zone() -> str:
    import tzlocal

    try:
        return times.time_zone(tzlocal.get_localzone_name() or "UTC").key
    except (LookupError, ValueError, UserError):
        raise UserError("This computer's time zone has no name. Give the camera's time zone.") from None


def add_camera(site: Site, name: str, folder: str | Path, **details: Any) -> Camera:
    """`details` are fields of `Camera`. Adding a removed camera's name again continues its history."""
    details["time_zone"] = details.get("time_zone") or local_time_zone()
    camera = _checked(Camera(0, name, str(folder), **details))
    _check_folder(camera.folder)
    with site.db.write() as c:
        others = cameras.all_cameras(c, removed=True)
        _check_apart(camera, others)
        if former := next((one for one in others if one.removed and one.name == camera.name), None):
            camera = replace(camera, id=former.id)
            cameras.update(c, camera)
        else:
            camera = cameras.add(c, camera)
        audit.record(c, site.operator, "camera add", {"camera": camera.name, "folder": camera.folder})
    return camera


def update_camera(site: Site, camera: Camera) -> Camera:
    """A camera that is offline can be edited, but not moved to a folder that is missing."""
    camera = _checked(camera)
    with site.db.read() as c:
        before = cameras.get(c, camera.id)
    if camera.folder != before.folder:
        _check_folder(camera.folder)
    with site.db.write() as c:
        _check_apart(camera, cameras.all_cameras(c))
        cameras.update(c, camera)
        if changed := [f.name for f in fields(Camera) if getattr(camera, f.name) != getattr(before, f.name)]:
            audit.record(c, site.operator, "camera edit", {"camera": camera.name, "changed": changed})
    return camera


def remove_camera(site: Site, camera_id: int) -> None:
    """Its sightings and cases stay."""
    with site.db.write() as c:
        camera = cameras.get(c, camera_id)
        cameras.update(c, replace(camera, removed=True))
        audit.record(c, site.operator, "camera remove", {"camera": camera.name})


def list_cameras(site: Site, removed: bool = False) -> list[Camera]:
    with site.db.read() as c:
        return cameras.all_cameras(c, removed)


def camera_named(site: Site, name: str) -> Camera:
    known = {camera.name: camera for camera in list_cameras(site)}
    if name not in known:
        raise UserError(f'There is no camera named "{name}". `vehicle-gui camera list` shows them.')
    return known[name]


def _checked(camera: Camera) -> Camera:
    name, own_template = camera.name.strip(), (camera.name_template or "").strip() or None
    if not name or not name.isprintable():
        raise UserError("A camera needs a name, on one line.")
    if not camera.folder.strip():
        raise UserError("A camera needs a folder.")
    if printable(camera.folder) != camera.folder:
        raise UserError(f"The name of the folder {printable(camera.folder)} is not valid Unicode. Rename it.")
    times.time_zone(camera.time_zone)
    if own_template:
        template(own_template)
    for plate_format in camera.vision.plate_formats:
        check_format(plate_format)
    if camera.position and not (abs(camera.position[0]) <= 90 and abs(camera.position[1]) <= 180):
        raise UserError("A position is a latitude from -90 to 90, then a longitude from -180 to 180.")
    if not all(0 <= share <= 1.001 for zone in camera.vision.ignore_zones for share in zone):
        raise UserError("An ignore zone is given in shares of the picture's width and height, from 0 to 1.")
    return replace(camera, name=name, folder=_absolute(camera.folder), name_template=own_template)


def _absolute(folder: str | Path) -> str:
    return os.path.abspath(os.path.expanduser(folder))


def _check_folder(folder: str) -> None:
    try:
        os.scandir(folder).close()
    except FileNotFoundError:
        raise UserError(f"The folder {folder} does not exist.") from None
    except NotADirectoryError:
        raise UserError(f"{folder} is a file. Give the folder that the camera uploads to.") from None
    except OSError as error:
        raise UserError(f"The folder {folder} cannot be opened: {error.strerror}.") from None


def _check_apart(camera: Camera, others: list[Camera]) -> None:
    """Two cameras on one file would see one car in two places at once."""
    ours = Path(os.path.realpath(camera.folder))
    for other in others:
        theirs = Path(os.path.realpath(other.folder))
        if (
            other.id != camera.id
            and not other.removed
            and (ours.is_relative_to(theirs) or theirs.is_relative_to(ours))
        ):
            raise UserError(
                f'The camera "{other.name}" already reads {theirs}. Give each camera its own folder.'
            )


def _newest_uploads(camera: Camera, most: int) -> list[Upload]:
    found: list[Upload] = []
    for listing in newest_listings(camera.folder):
        names = sorted(listing.files, key=lambda name: (listing.files[name][1], name))[-5 * most :]
        try:
            logged = logged_plates(listing)
        except (UnreadableError, OSError):
            logged = {}
        found += sorted(
            uploads_of(camera, listing, logged, names), key=lambda one: one.version[1], reverse=True
        )
        if len(found) >= most:
            break
    return found[:most]


def preview_names(
    folder: str | Path, name_template: str | None = None, time_zone: str | None = None, most: int = 8
) -> list[NamePreview]:
    """What the newest files of a folder would be stored as. Raises UserError for a faulty template."""
    camera = _checked(Camera(0, "preview", str(folder), time_zone or local_time_zone(), None, name_template))
    _check_folder(camera.folder)
    return [_preview(upload) for upload in _newest_uploads(camera, most)]


def _preview(upload: Upload) -> NamePreview:
    from vehicle_gui.vision.images import exif_time

    sidecar, exif = Sidecar(), None
    with suppress(UnreadableError, OSError):
        sidecar = upload.sidecar()
    with suppress(UnreadableError, OSError):
        if not (sidecar.time or upload.name.time or upload.is_video):
            exif = exif_time(limits.read_within(upload.path, limits.IMAGE_BYTES))
    time, file = upload.time(sidecar, exif), printable(os.path.relpath(upload.path, upload.camera.folder))
    return NamePreview(file, upload.name.preset, time.utc, time.source, sidecar.plate or upload.name.plate)


def sample_picture(site: Site, camera: Camera) -> bytes | None:
    """A recent picture to draw ignore zones on: from the camera's folder, else one that the site kept."""
    from vehicle_gui.services.search import search
    from vehicle_gui.sources.video import Video
    from vehicle_gui.vision.images import decode

    for upload in _newest_uploads(camera, 8):
        with suppress(UnreadableError, OSError):
            upload.refuse_if_unusable()
            if upload.is_video:
                return next(Video(upload.path).stills()).jpeg
            data = limits.read_within(upload.path, limits.IMAGE_BYTES)
            decode(data)
            return data
    kept = (
        site.kept.read(one.frame_sha256)
        for one in search(site, SightingFilter(camera_id=camera.id), limit=20, record=False)
    )
    return next(filter(None, kept), None)
