"""An upload is what a camera delivers for one event: a picture or video, its companions and its sidecar."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.sources.folders import FOREIGN_SUFFIXES, VIDEO_SUFFIXES, Listing, Version, suffix
from vehicle_gui.sources.names import Name, Role, parse_name
from vehicle_gui.sources.sidecars import SIDECAR_SUFFIXES, Sidecar, day_log_of, read_day_log, read_sidecar
from vehicle_gui.sources.times import FrameTime, file_time, frame_time, time_zone


def digest(*parts: object) -> int:
    """64 bits that stand for a name. Names hold plates, so the scanner's records hold these instead."""
    text = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def folder_key(camera: Camera, folder: str) -> int:
    """Relative to the camera's folder, which may move."""
    return digest(folder[len(camera.folder) :].replace(os.sep, "/").strip("/"))


def printable(path: str) -> str:
    """A path for the database and the screen, even if its bytes are in another code page."""
    return path.encode("utf-8", "replace").decode()


@dataclass(frozen=True, slots=True)
class Upload:
    camera: Camera
    path: str  # of the picture to analyse
    version: Version
    name: Name
    sidecar_path: str | None
    logged: Sidecar | None  # its row in the day's log
    folder_key: int
    key: int  # within its folder; the same whichever of an event's pictures have arrived
    stamp: int  # changes with anything that changes what we would store

    @property
    def is_video(self) -> bool:
        return suffix(self.path) in VIDEO_SUFFIXES

    @property
    def modified(self) -> datetime:
        return file_time(self.version[1])

    def refuse_if_unusable(self) -> None:
        if self.name.role is Role.PLATE_CROP:
            raise UnreadableError("This crop of a plate came without its picture of the vehicle.")
        if suffix(self.path) in FOREIGN_SUFFIXES:
            raise UnreadableError(f"{suffix(self.path)} files cannot be read. Set the camera to JPEG or MP4.")

    def sidecar(self) -> Sidecar:
        return read_sidecar(self.sidecar_path) if self.sidecar_path else self.logged or Sidecar()

    def time(self, sidecar: Sidecar, exif: datetime | None = None) -> FrameTime:
        zone = time_zone(self.camera.time_zone)
        return frame_time(
            {"sidecar": sidecar.time, "name": self.name.time, "exif": exif}, zone, self.modified
        )


def logged_plates(listing: Listing) -> dict[str, Sidecar]:
    log = day_log_of(listing.folder)
    return read_day_log(log, listing.day_log) if log and listing.day_log else {}


def uploads_of(
    camera: Camera, listing: Listing, logged: dict[str, Sidecar], names: Iterable[str] | None = None
) -> list[Upload]:
    """The uploads that the files of a listing make up, or only those among `names`."""
    sidecars: dict[str, str] = {}
    events: dict[str, list[tuple[Role, str, Name]]] = defaultdict(list)
    for file in sorted(listing.files if names is None else names):
        if suffix(file) in SIDECAR_SUFFIXES:
            sidecars[file.rpartition(".")[0]] = file
        else:
            name = parse_name(os.path.join(listing.folder, file), camera.name_template)
            events[name.event or file].append((name.role, file, name))
    folder = folder_key(camera, listing.folder)

    def upload(key: str, file: str, name: Name, companions: list[str]) -> Upload:
        sidecar = next(filter(None, (sidecars.get(f.rpartition(".")[0]) for f in (file, *companions))), None)
        version, row = listing.files[file], logged.get(file)
        stamp = digest(
            file, version, listing.files.get(sidecar or ""), row, name.time, name.plate, camera.time_zone
        )
        path, sidecar_path = (
            os.path.join(listing.folder, file),
            sidecar and os.path.join(listing.folder, sidecar),
        )
        return Upload(camera, path, version, name, sidecar_path, row, folder, digest(key), stamp)

    uploads = []
    for event, pictures in events.items():
        (_, file, name), *others = sorted(pictures)
        uploads.append(upload(event, file, name, [other for _, other, _ in others]))
        uploads += [upload(file, file, name, []) for role, file, name in others if role is Role.VEHICLE]
    return uploads
