"""A folder of pictures that its subfolders label."""

from collections.abc import Iterator
from pathlib import Path

from vehicle_gui.domain.errors import UserError
from vehicle_gui.sources.folders import FOREIGN_SUFFIXES, IMAGE_SUFFIXES, list_folder, suffix


def labelled_pictures(folder: Path) -> dict[str, list[Path]]:
    """By subfolder's name, each with the pictures anywhere below it. Both are in order of name."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder.")
    found = {Path(one).name: list(_pictures(one)) for one in list_folder(str(folder)).subfolders}
    if not any(found.values()):
        raise UserError(
            f"{folder} has no subfolders with pictures. Each subfolder's name labels its pictures."
        )
    return {name: paths for name, paths in found.items() if paths}


def _pictures(folder: str) -> Iterator[Path]:
    listing = list_folder(folder)
    # Kinds that cannot be read are listed too, so that they are reported rather than passed over.
    yield from (
        Path(folder, name)
        for name in sorted(listing.files)
        if suffix(name) in IMAGE_SUFFIXES | FOREIGN_SUFFIXES
    )
    for subfolder in listing.subfolders:
        yield from _pictures(subfolder)
