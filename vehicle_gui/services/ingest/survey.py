"""Compares a camera's folders with what the site has already taken in."""

import os
from collections.abc import Collection
from datetime import UTC, datetime

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.services.analysis import cannot_open
from vehicle_gui.services.site import Site
from vehicle_gui.sources.folders import Listing, list_folder
from vehicle_gui.sources.sidecars import day_log_of
from vehicle_gui.sources.uploads import Upload, folder_key, logged_plates, printable, uploads_of
from vehicle_gui.store import camera_states, uploads
from vehicle_gui.store.uploads import TRY_AGAIN, Place, Seen

_FOLDER_ITSELF = 0  # the key of a problem that is the whole folder's


def place_of(upload: Upload) -> Place:
    return Place(upload.camera.id, upload.folder_key, upload.key)


class Survey:
    """A walk over the folders can be taken a folder at a time, with pauses."""

    def __init__(self, site: Site, camera: Camera) -> None:
        self.site, self.camera = site, camera
        with site.db.read() as c:
            state = camera_states.get(c, camera.id)
        self.offline, self._identity = state.offline_reason, state.folder_identity
        self.to_walk: list[str] = []
        self._walked: set[int] = set()
        self._whole_walk = True
        # Listings in which nothing was new, as hashes: a watch need not look those up again.
        self._settled: dict[int, int] = {}

    def online(self) -> bool:
        """Looks whether the camera's folder is there, and records any change."""
        identity = self._identity
        try:
            status = os.stat(self.camera.folder)
            with os.scandir(self.camera.folder) as entries:
                empty = next(entries, None) is None
            found, reason = f"{status.st_dev}:{status.st_ino}", None
            if not empty:
                identity = found
            elif identity not in (None, found):
                reason = "it is empty, and not the one that held the camera's files. Is the share mounted?"
        except FileNotFoundError:
            reason = "it cannot be found."
        except OSError as error:
            reason = f"it cannot be opened ({error.strerror})."
        reason = reason and f"The folder {self.camera.folder} is offline: {reason}"
        if identity != self._identity:
            with self.site.db.write(durable=False) as c:
                camera_states.update(c, self.camera.id, folder_identity=identity)
            self._identity = identity
        self.set_offline(reason)
        return reason is None

    def set_offline(self, reason: str | None) -> None:
        if reason != self.offline:
            since = datetime.now(UTC) if reason else None
            with self.site.db.write(durable=False) as c:
                camera_states.update(c, self.camera.id, offline_reason=reason, offline_since=since)
            self.offline = reason

    def start_walk(self) -> None:
        self.to_walk, self._walked, self._whole_walk = [self.camera.folder], set(), True

    def end_walk(self) -> None:
        """Forgets the folders that the camera has recycled. Their frames are still known by content."""
        if not (self._whole_walk and self.online()):
            return
        with self.site.db.read() as c:
            gone = uploads.folder_keys(c, self.camera.id) - self._walked
        self._settled = {key: mark for key, mark in self._settled.items() if key in self._walked}
        if gone:
            with self.site.db.write(durable=False) as c:
                uploads.forget_folders(c, self.camera.id, gone)

    def visit(self, folder: str) -> tuple[Listing, list[Upload]] | None:
        """The folder's listing and its new or changed uploads. None if it cannot be listed."""
        key = folder_key(self.camera, folder)
        self._walked.add(key)
        try:
            listing = list_folder(folder)
        except OSError as error:
            self._whole_walk = False
            if self.online() and not isinstance(error, FileNotFoundError):
                self._report(key, folder, cannot_open(error))
            return None
        mark = hash((frozenset(listing.files.items()), listing.day_log))
        if self._settled.get(key) == mark:
            return listing, []
        found, log_read = self._uploads(listing, None)
        with self.site.db.read() as c:
            known = uploads.stamps(c, self.camera.id, key)
        present = {upload.key for upload in found} | (set() if log_read else {_FOLDER_ITSELF})
        if (gone := known.keys() - present) and self.online():
            with self.site.db.write(durable=False) as c:
                uploads.forget(c, [Place(self.camera.id, key, one) for one in gone])
        new = [upload for upload in found if known.get(upload.key) != upload.stamp]
        if not new and log_read:
            self._settled[key] = mark
        return listing, new

    def new_among(self, listing: Listing, names: Collection[str]) -> list[Upload]:
        """As `visit`, for some of a folder's files: the cost does not grow with the folder."""
        found, _ = self._uploads(listing, names)
        with self.site.db.read() as c:
            folder = folder_key(self.camera, listing.folder)
            known = uploads.stamps(c, self.camera.id, folder, [upload.key for upload in found])
        return [upload for upload in found if known.get(upload.key) != upload.stamp]

    def _uploads(self, listing: Listing, names: Collection[str] | None) -> tuple[list[Upload], bool]:
        """Also says whether the day's log, if there is one, could be read."""
        try:
            return uploads_of(self.camera, listing, logged_plates(listing), names), True
        except (UnreadableError, OSError) as error:
            reason = cannot_open(error) if isinstance(error, OSError) else str(error)
            self._report(folder_key(self.camera, listing.folder), day_log_of(listing.folder) or "", reason)
            return uploads_of(self.camera, listing, {}, names), False

    def _report(self, folder: int, path: str, reason: str) -> None:
        place = Place(self.camera.id, folder, _FOLDER_ITSELF)
        self._settled.pop(folder, None)
        with self.site.db.write(durable=False) as c:
            uploads.record(c, {place: Seen(TRY_AGAIN)})
            uploads.add_problem(c, place, printable(path), reason, datetime.now(UTC))
