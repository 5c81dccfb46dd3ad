"""Stills from a video file."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

# Both are read by OpenCV's FFmpeg. A playlist that is named like a video must not open a connection.
os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = "protocol_whitelist;file|format_whitelist;mov,avi,matroska"
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

import cv2

from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.sources import limits
from vehicle_gui.vision.images import jpeg

STILLS_PER_SECOND = 5
_CUT_SHORT = "The video is damaged, or its upload has not finished."


@dataclass(frozen=True)
class Still:
    index: int  # among all the video's pictures
    seconds: float
    jpeg: bytes


class Video:
    def __init__(self, path: str) -> None:
        with open(path, "rb"):  # OpenCV would not say why a file cannot be opened
            pass
        self._capture = cv2.VideoCapture(os.fsencode(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])  # type: ignore[call-overload]
        get = self._capture.get
        self._rate = get(cv2.CAP_PROP_FPS)
        if not self._capture.isOpened() or not self._rate > 0:
            raise UnreadableError(_CUT_SHORT)
        self.seconds = max(get(cv2.CAP_PROP_FRAME_COUNT), 0) / self._rate
        width, height = get(cv2.CAP_PROP_FRAME_WIDTH), get(cv2.CAP_PROP_FRAME_HEIGHT)
        if width * height > limits.VIDEO_PIXELS:
            limit = limits.VIDEO_PIXELS // 1_000_000
            raise UnreadableError(
                f"The video has {width:.0f} x {height:.0f} pixels; the limit is {limit} megapixels."
            )
        self._refuse_if_too_long(self.seconds)

    def stills(self) -> Iterator[Still]:
        """Raises after the last one if the video ends before its header says."""
        index, seconds, slot = 0, 0.0, -1
        try:
            while self._capture.grab():
                seconds = max(seconds, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 or index / self._rate)
                self._refuse_if_too_long(seconds)
                if (due := int(seconds * STILLS_PER_SECOND + 1e-6)) > slot:
                    slot = due
                    whole, image = self._capture.retrieve()
                    if whole:
                        yield Still(index, seconds, jpeg(image, quality=92))
                index += 1
        finally:
            self._capture.release()
        if index == 0 or seconds + 1 / self._rate < self.seconds - 1:
            raise UnreadableError(_CUT_SHORT)

    @staticmethod
    def _refuse_if_too_long(seconds: float) -> None:
        if seconds > limits.VIDEO_HOURS * 3600:
            raise UnreadableError(f"The video is longer than the limit of {limits.VIDEO_HOURS} hours.")
