"""The folders in which a camera last wrote, polled closely. Shares send no events, so we rely on none."""

import os
import time
from dataclasses import dataclass, field
from heapq import nlargest

from vehicle_gui.sources.folders import VIDEO_SUFFIXES, Listing, list_folder, parents, suffix, version_of

MOST_FOLDERS = 64
VIDEO_QUIET = 5.0  # seconds for which a video must not have changed
_BUSIEST, _OTHERS_EVERY = 10, 3  # so many folders are looked at in every poll; the others in every third
_FOLDERS_WITH_RECENT_FILES = 4
_RECENT_SECONDS = 60
_RECENT_FILES = range(8, 256)  # at least, and at most


@dataclass
class Change:
    listing: Listing
    names: set[str]  # files that have stopped changing, with those that may belong to them
    subfolders: list[str]  # new ones


@dataclass
class _Folder:
    listing: Listing
    changed_at: float
    mtime_ns: int = 0  # the folder's own; 0 has it listed again
    relist_at: float = 0.0
    moving: dict[str, float] = field(default_factory=dict)  # maybe not whole; read if unchanged by then
    # When each changed. A file that is rewritten in place leaves its folder's time as it was.
    recent: dict[str, float] = field(default_factory=dict)

    def remember(self, changes: dict[str, float]) -> None:
        present = [item for item in (self.recent | changes).items() if item[0] in self.listing.files]
        newest = nlargest(_RECENT_FILES.stop, present, key=lambda item: (item[1], item[0]))
        since = time.time() - _RECENT_SECONDS
        self.recent = {
            name: at for n, (name, at) in enumerate(newest) if n < _RECENT_FILES.start or at > since
        }

    def recent_files_changed(self) -> bool:
        folder, files = self.listing.folder, self.listing.files
        return any(version_of(os.path.join(folder, name)) != files[name] for name in self.recent)


class ActiveFolders:
    def __init__(self, root: str) -> None:
        self._root = root
        self._folders: dict[str, _Folder] = {}
        self._polls = 0
        self.lost: set[str] = set()  # folders that could no longer be listed

    def consider(self, listing: Listing, unsettled: set[str]) -> None:
        """Starts to poll a folder that was just listed, if it is among the most recently changed."""
        if known := self._folders.get(listing.folder):
            known.moving = _settling(unsettled) | known.moving
            return
        now = time.time()
        times = {name: min(now, mtime_ns / 1e9) for name, (_, mtime_ns) in listing.files.items()}
        changed_at = max([min(now, os.stat(listing.folder).st_mtime), *times.values()])
        if len(self._folders) < MOST_FOLDERS or changed_at >= min(
            f.changed_at for f in self._folders.values()
        ):
            self._folders[listing.folder] = folder = _Folder(listing, changed_at, moving=_settling(unsettled))
            folder.remember(times)
            self._touch(listing.folder, changed_at)

    def poll(self, share_of_core: float) -> list[Change]:
        """`share_of_core` is what may go on listing folders that show no sign of change."""
        changes = []
        self._polls += 1
        for rank, path in enumerate(self._ranked()):
            folder = self._folders.get(path)
            if not folder or (rank >= _BUSIEST and not folder.moving and self._polls % _OTHERS_EVERY):
                continue
            try:
                if change := self._poll(folder, rank, share_of_core):
                    changes.append(change)
            except OSError:
                self._folders.pop(path, None)
                self.lost.add(path)
        return changes

    def _ranked(self) -> list[str]:
        return sorted(self._folders, key=lambda path: (self._folders[path].changed_at, path), reverse=True)

    def _touch(self, path: str, changed_at: float) -> None:
        """The folders above an active one are active too: tomorrow's folder appears in them."""
        for above in (path, *parents(path)):
            if above not in self._folders:
                self._folders[above] = _Folder(list_folder(above), changed_at)
            self._folders[above].changed_at = max(self._folders[above].changed_at, changed_at)
            if above == self._root:
                break
        while len(self._folders) > MOST_FOLDERS:
            del self._folders[
                min(self._folders, key=lambda path: (self._folders[path].changed_at, -len(path)))
            ]

    def _poll(self, folder: _Folder, rank: int, share_of_core: float) -> Change | None:
        before, mtime_ns = folder.listing, os.stat(folder.listing.folder).st_mtime_ns
        if time.monotonic() >= folder.relist_at:
            started = time.thread_time()
            listing = list_folder(before.folder)
            # The waits grow so that the shares of all ranks add up to less than the whole.
            wait = (time.thread_time() - started) * 2 * (rank + 1) ** 2 / share_of_core
            folder.relist_at = time.monotonic() + wait
        elif (
            mtime_ns != folder.mtime_ns
            or folder.moving
            or (rank < _FOLDERS_WITH_RECENT_FILES and folder.recent_files_changed())
        ):
            doubted = folder.moving.keys() | folder.recent.keys()
            listing = list_folder(before.folder, {n: v for n, v in before.files.items() if n not in doubted})
        else:
            return None
        folder.listing, folder.mtime_ns = listing, mtime_ns
        if listing == before and not folder.moving:
            return None
        changed = {name for name, version in listing.files.items() if before.files.get(name) != version}
        moving = {name: until for name, until in folder.moving.items() if name in listing.files}
        settled = {name for name, until in moving.items() if until <= time.monotonic()} - changed
        folder.moving = {name: moving[name] for name in moving.keys() - settled} | _settling(changed)
        folder.remember(dict.fromkeys(changed, time.time()))
        subfolders = sorted(set(listing.subfolders) - set(before.subfolders))
        if changed or subfolders:
            self._touch(before.folder, time.time())
        if not settled and listing.day_log == before.day_log:
            return Change(listing, set(), subfolders)
        stems = {name.rpartition(".")[0] for name in settled | folder.recent.keys()}
        related = {name for name in listing.files if name.rpartition(".")[0] in stems}
        return Change(listing, related - folder.moving.keys(), subfolders)


def _settling(names: set[str]) -> dict[str, float]:
    """A video that is still being recorded grows by fits and starts, and is dear to read twice."""
    now = time.monotonic()
    return {name: now + VIDEO_QUIET * (suffix(name) in VIDEO_SUFFIXES) for name in names}
