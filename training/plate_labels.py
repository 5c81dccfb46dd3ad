"""A plate's corners, from its upright box and the text teacher's lines."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import permutations
from typing import Any

import cv2
import numpy as np

from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plates import plate_key, plate_text

UNIT_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
# Sets without plate text are trusted only where the teacher reads a whole Chinese plate.
CHINESE_PLATE = re.compile(r"[\u4e00-\u9fff][A-Z][A-Z0-9]{5}")


@dataclass
class Plate:
    corners: np.ndarray
    text: str | None
    two_rows: bool
    covered: bool = False


@dataclass
class Writing:
    """One line of text, or two above each other."""

    points: np.ndarray
    text: str
    score: float
    angle: float
    two_rows: bool


def writings(lines: list[Any]) -> list[Writing]:
    singles = []
    for line in lines:
        points = np.array(line["corners"])
        along = points[1] - points[0] + points[2] - points[3]
        angle = float(np.arctan2(along[1], along[0]))
        singles.append(Writing(points, plate_text(line["text"]), line["score"], angle, False))
    doubles = []
    for upper, lower in permutations(singles, 2):
        heights = [np.linalg.norm(line.points[3] - line.points[0]) for line in (upper, lower)]
        across, down = (lower.points.mean(0) - upper.points.mean(0)) @ turn(lower.angle)
        if min(heights) > 0.6 * max(heights) and 0.4 < down / max(heights) < 1.3 and abs(across) < down:
            points = np.vstack([upper.points, lower.points])
            doubles.append(Writing(points, upper.text + lower.text, lower.score, lower.angle, True))
    return singles + doubles


def turn(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def likeness(writing: Writing, text: str) -> float:
    return SequenceMatcher(None, plate_key(writing.text), plate_key(text)).ratio()


def falls_short(writing: Writing, text: str | None) -> bool:
    """The teacher clearly reads one end of the plate and not the other, so something hides that."""
    seen, whole = plate_key(writing.text), plate_key(text or "")
    part = len(whole) > len(seen) >= 5 and (whole.startswith(seen) or whole.endswith(seen))
    return part and whole.isascii() and writing.score > 0.9


def text_axes(image: np.ndarray, writing: Writing) -> tuple[np.ndarray, np.ndarray]:
    """The writing's centre, and its sides as two columns, slanted as its upright strokes are."""
    rotation = turn(writing.angle)
    level = writing.points @ rotation
    centre, (width, height) = rotation @ (level.min(0) + level.max(0)) / 2, np.ptp(level, axis=0)
    grey, size = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.array([round(48 * width / height), 48])

    def axes(slant: float) -> np.ndarray:
        return rotation @ np.array([[width, slant * height], [0, height]])

    def uprightness(slant: float) -> float:
        scaled = axes(slant) / size
        to_image = np.column_stack([scaled, centre - scaled @ size / 2])
        crop = cv2.warpAffine(grey, to_image, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return float((cv2.Sobel(crop[5:-5], cv2.CV_32F, 1, 0).sum(0) ** 2).sum())

    return centre, axes(max(np.linspace(-0.5, 0.5, 21), key=uprightness))


def boxed_plate(image: np.ndarray, box: Box, lines: list[Any], text: str | None) -> Plate:
    inside = [writing for writing in writings(lines) if box.contains(tuple(writing.points.mean(0)))]
    two_rows = text is None  # only the motorbikes have boxes without text
    corners = box.centre + UNIT_SQUARE * (box.w, box.h)
    if not inside:
        return Plate(corners, text, two_rows)
    best = max(inside, key=lambda w: (likeness(w, text), not w.two_rows) if text else (w.two_rows, w.score))
    if text is None:
        text = best.text if best.two_rows and best.score > 0.97 and 8 <= len(best.text) <= 9 else None
    else:
        two_rows = best.two_rows and likeness(best, text) > 0.8 and box.w < 2.4 * box.h
    _, axes = text_axes(image, best)
    directions = axes / np.linalg.norm(axes, axis=0)
    if text and CHINESE_PLATE.match(text):  # EasyPR's boxes give the plate's own sides
        size = np.array([box.w, box.h])
    else:  # the others enclose the tilted plate
        size = np.maximum(np.linalg.solve(np.abs(directions), [box.w, box.h]), (0.7 * box.w, 0.5 * box.h))
    return Plate(
        box.centre + (UNIT_SQUARE * size) @ directions.T,
        text,
        two_rows,
        not two_rows and falls_short(best, text),
    )


def unboxed_plate(image: np.ndarray, lines: list[Any], text: str | None) -> Plate | None:
    if text:
        best = max(writings(lines), key=lambda w: (likeness(w, text), not w.two_rows), default=None)
        if best is None or likeness(best, text) < 0.8:
            return None
    else:
        low = [
            writing
            for writing in writings(lines)
            if not writing.two_rows
            and re.search(r"[A-Z0-9]{5}$", writing.text)
            and len(writing.text) <= 8
            and writing.points[:, 1].mean() > 0.65 * image.shape[0]
        ]
        if (best := max(low, key=lambda w: w.points[:, 1].mean(), default=None)) is None:
            return None
        text = best.text if CHINESE_PLATE.fullmatch(best.text) and best.score > 0.93 else None
    centre, axes = text_axes(image, best)
    # The teacher pads its lines by about a plate's own margin.
    return Plate(centre + (UNIT_SQUARE * (1.0, 0.95)) @ axes.T, text, best.two_rows)


def greyed_plate(image: np.ndarray, face: Box) -> Plate | None:
    """The flat rectangle that was painted over the plate."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    flat = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) <= 4
    _, _, stats, _ = cv2.connectedComponentsWithStats((flat & (grey > 100) & (grey < 200)).astype(np.uint8))
    for x, y, w, h, area in sorted(stats[1:].tolist(), key=lambda stat: -stat[4]):
        box = Box(x - 4, y - 4, w + 8, h + 8)
        centred = abs(box.centre[0] - face.centre[0]) < 0.2 * face.w and box.y > face.y
        if centred and area > 0.7 * w * h and 0.2 < box.w / face.w < 0.5 and 2.5 < box.w / box.h < 7:
            return Plate(box.centre + UNIT_SQUARE * (box.w, box.h), None, False)
    return None
