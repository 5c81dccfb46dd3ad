"""How large a camera's files may be, and reading within that."""

import os

from vehicle_gui.domain.errors import UnreadableError

MB = 1_000_000
IMAGE_BYTES = 400 * MB
SIDECAR_BYTES = 10 * MB
DAY_LOG_BYTES = 100 * MB
VIDEO_PIXELS = 36_000_000  # above 8K
VIDEO_HOURS = 24


def read_within(path: str, limit: int) -> bytes:
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size > limit:
            raise UnreadableError(f"The file has {size / MB:,.1f} MB; the limit is {limit // MB} MB.")
        return file.read(size)
