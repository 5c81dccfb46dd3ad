"""Heat drawn over a face, the same in the window and on paper."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

_FULL_COVER = 0.6  # the heat at which nothing of the face shows through at full opacity


@cache
def _colours() -> NDArray:
    """256 RGBA rows. Inferno brightens steadily, so it reads without colour vision and in grey print."""
    heat = np.linspace(0, 1, 256)
    # Its ends are nearly black and nearly white, which would vanish on most cars.
    levels = np.interp(heat, (0, 1), (60, 232)).astype(np.uint8)
    rgb = cv2.applyColorMap(levels[None], cv2.COLORMAP_INFERNO)[0, :, ::-1]
    return np.column_stack([rgb, 255 * np.minimum(heat / _FULL_COVER, 1)]).astype(np.uint8)


def _coloured(heat: NDArray) -> QImage:
    pixels = _colours()[(np.clip(heat, 0, 1) * 255).astype(np.uint8)]
    height, width = heat.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def overlay(face: QImage, heat: NDArray, opacity: float) -> QImage:
    """The face with `heat` (2-D, 0 to 1, any size) stretched over it. Cold regions stay clear."""
    picture = face.convertToFormat(QImage.Format.Format_RGB32)
    if picture.isNull():
        return picture
    smooth = cv2.resize(heat.astype(np.float32), (face.width(), face.height()), interpolation=cv2.INTER_CUBIC)
    with QPainter(picture) as painter:
        painter.setOpacity(opacity)
        painter.drawImage(QRectF(0, 0, *picture.deviceIndependentSize().toTuple()), _coloured(smooth))
    return picture


def heat_scale(width: int = 256, height: int = 12) -> QImage:
    """The legend's bar, from clear on the left to hottest on the right."""
    return _coloured(np.tile(np.linspace(0, 1, width), (height, 1)))
