"""Lists camera folders. Nothing here writes to one."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from vehicle_gui.sources.sidecars import SIDECAR_SUFFIXES, day_log_of

IMAGE_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff"})
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".avi", ".mkv"})
# Pictures and video that we cannot read. They are listed as problems, so that nobody waits for them.
FOREIGN_SUFFIXES = frozenset({".heic", ".heif", ".jxl", ".dav", ".h264", ".264", ".h265", ".265", ".ts"})
_WANTED = IMAGE_SUFFIXES | VIDEO_SUFFIXES | FOREIGN_SUFFIXES | SIDECAR_SUFFIXES
# Thumbnails, snapshots and waste baskets of file servers.
_SERVERS_OWN = frozenset(
    {"@eaDir", "@Recycle", "#recycle", "#snapshot", "$RECYCLE.BIN", "System Volume Information", "lost+found"}
)

Version = tuple[int, int]  # a file's size, and its time in nanoseconds


@dataclass
class Listing:
    folder: str
    files: dict[str, Version] = field(default_factory=dict)
    subfolders: list[str] = field(default_factory=list)  # paths
    day_log: Version | None = None


def suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def version_of(path: str) -> Version | None:
    """None for a file that is gone."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


def list_folder(folder: str, trusted: dict[str, Version] | None = None) -> Listing:
    """The pictures, videos and sidecars in one folder. Those in `trusted` are taken to be unchanged."""
    listing, trusted = Listing(folder), trusted or {}
    with os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            if name in trusted:
                listing.files[name] = trusted[name]
            elif name.startswith(".") or name in _SERVERS_OWN:
                continue
            elif _is_subfolder(entry):
                listing.subfolders.append(entry.path)
            elif suffix(name) in _WANTED and (version := _file_version(entry)):
                listing.files[name] = version
    if log := day_log_of(folder):
        listing.day_log = version_of(log)
    listing.subfolders.sort()
    return listing


def _is_subfolder(entry: os.DirEntry[str]) -> bool:
    """Links are followed, unless they lead back to a folder on the way here."""
    if not entry.is_symlink():
        return entry.is_dir()
    if not os.path.isdir(entry.path):
        return False
    target = os.path.join(os.path.realpath(entry.path), "")
    return not any(
        os.path.join(os.path.realpath(above), "").startswith(target) for above in parents(entry.path)
    )


def _file_version(entry: os.DirEntry[str]) -> Version | None:
    if entry.is_symlink() and not os.path.exists(entry.path):
        return None
    try:
        status = entry.stat()
    except FileNotFoundError:
        return None
    # Reading a pipe or a device would never end.
    return (status.st_size, status.st_mtime_ns) if entry.is_file() else None


def parents(path: str) -> Iterator[str]:
    while (above := os.path.dirname(path)) != path:
        yield (path := above)


def newest_listings(folder: str, most: int = 200) -> Iterator[Listing]:
    """For previews: a folder, then its subfolders from the last name back, which suits dated folders."""
    waiting = [folder]
    for _ in range(most):
        if not waiting:
            return
        with suppress(OSError):
            listing = list_folder(waiting.pop())
            waiting += listing.subfolders
            yield listing
