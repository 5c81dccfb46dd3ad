"""Synthetic traffic, and the sample site that is built from it."""

from pathlib import Path

# The demo's cameras upload to this folder of its site.
UPLOADS = "synthetic-traffic"


def is_demo(site_folder: Path) -> bool:
    return (site_folder / UPLOADS).is_dir()
