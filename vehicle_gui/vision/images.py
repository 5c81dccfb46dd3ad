"""Bytes to pictures, and back."""

import io
from datetime import datetime

import cv2
import numpy as np
from PIL import ExifTags, Image

from vehicle_gui.domain.errors import UnreadableError

MAX_MEGAPIXELS = 100
FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF")
# Our own limit is checked on the header, with a message that an operator can act on.
Image.MAX_IMAGE_PIXELS = None
# OpenCV would print its own complaint about each broken file.
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
CUT_SHORT = "The image is damaged, or its upload has not finished."


def _header(data: bytes) -> Image.Image:
    if not data:
        raise UnreadableError("The file is empty.")
    try:
        return Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.UnidentifiedImageError:
        raise UnreadableError("The file is not a JPEG, PNG, BMP, WebP or TIFF image.") from None
    except (OSError, ValueError) as error:
        raise UnreadableError(CUT_SHORT) from error


def decode(data: bytes) -> np.ndarray:
    """The picture, upright, as BGR bytes."""
    width, height = _header(data).size
    if width * height > MAX_MEGAPIXELS * 1_000_000:
        raise UnreadableError(
            f"The image has {width} x {height} pixels; the limit is {MAX_MEGAPIXELS} megapixels."
        )
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error as error:
        raise UnreadableError(CUT_SHORT) from error
    if image is None:
        raise UnreadableError(CUT_SHORT)
    return image


def jpeg(image: np.ndarray, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def exif_time(data: bytes) -> datetime | None:
    """When the picture was taken; naive unless the camera wrote its offset from UTC."""
    header = _header(data)
    if "exif" not in header.info:
        return None
    try:
        exif = header.getexif()
        details = exif.get_ifd(ExifTags.IFD.Exif)
        taken = details.get(ExifTags.Base.DateTimeOriginal) or exif.get(ExifTags.Base.DateTime)
        offset = str(details.get(ExifTags.Base.OffsetTimeOriginal, "")).strip(" :\0")
        return datetime.fromisoformat(str(taken).strip(" \0").replace(":", "-", 2) + offset)
    except (OSError, SyntaxError, ValueError):  # Pillow reports a damaged block as a SyntaxError
        return None


def halved(image: np.ndarray) -> np.ndarray:
    """Exact halving is many times quicker than averaging by any other factor."""
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def shrunk(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resizes without aliasing."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = halved(image)
    return cv2.resize(image, size)
