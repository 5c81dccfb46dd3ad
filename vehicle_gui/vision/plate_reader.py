"""Reads a rectified plate, with a confidence for each character."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np

from vehicle_gui.domain.plate_formats import SYMBOLS, layouts
from vehicle_gui.domain.plates import ALPHABET, PlateRead, plate_key
from vehicle_gui.vision.networks import run, shares
from vehicle_gui.vision.plate_crops import SQUARE, in_frame, line_crop, plate_size
from vehicle_gui.vision.plate_outline import Outline

SHORTEST, SHORTEST_WHOLE = 3, 4
# Below this mean confidence the reader is guessing, and no text is better than invented text.
LEGIBLE = 0.6
# A format may overrule the reader only in favour of a reading that it found at least this likely.
PLAUSIBLE = 0.02
# A read this unsure is tried again in slightly other cuts, which then vote.
SECOND_LOOK = 0.98
OTHER_CUTS = ((1.07, 1.12), (1.0, 0.9))
# The reader is too sure of plates with few pixels. By the root of their area, their confidences are
# raised to these powers, so that the smallest must be read at 99% to count as sure.
SMALL_SIDES, SMALL_POWERS = (27, 33), (20, 1)

# True where two characters are one shape on a plate, such as O and 0.
_SAME_SHAPE = np.array([[plate_key(a) == plate_key(b) for b in ALPHABET] for a in ALPHABET], np.float32)


@cache
def _allowed(layout: str) -> np.ndarray:
    return np.array([[character in SYMBOLS[symbol] for character in ALPHABET] for symbol in layout])


def characters(chances: np.ndarray) -> np.ndarray:
    """From the reader's steps (steps, blank and alphabet) to a row of chances for each character."""
    shapes = np.column_stack([chances[:, 0], chances[:, 1:] @ _SAME_SHAPE])
    best = shapes.argmax(1)
    rows = [
        chances[max(steps, key=lambda step: shapes[step, index]), 1:]
        for index, steps in groupby(range(len(best)), key=lambda step: best[step])
        if index
    ]
    return np.array(rows).reshape(-1, len(ALPHABET))


def spell(rows: np.ndarray, formats: tuple[str, ...] = ()) -> PlateRead | None:
    """The likeliest text that a format allows. A foreign plate fits none, and is read as it stands."""
    if len(rows) < SHORTEST:
        return None
    shapes = rows @ _SAME_SHAPE
    # Of two characters with one shape, the reader's own preference breaks the tie.
    ranks = shapes + 1e-3 * rows
    if not ALPHABET[ranks[0].argmax()].isascii():  # a Chinese plate says its own format
        formats = (*formats, "China")
    fitting = [ranks * _allowed(layout) for layout in sorted(layouts(formats)) if len(layout) == len(rows)]
    best = max(fitting, key=lambda allowed: allowed.max(1).prod(), default=ranks)
    if best.max(1).prod() < PLAUSIBLE * ranks.max(1).prod():
        best = ranks
    chosen = best.argmax(1)
    # What a format rules out no longer counts against the character.
    ruled_out = (rows * ((best > 0) @ _SAME_SHAPE == 0)).sum(1)
    confidences = np.minimum(1, shapes[np.arange(len(rows)), chosen] / np.maximum(1e-6, 1 - ruled_out))
    if confidences.mean() < LEGIBLE:
        return None
    text = "".join(ALPHABET[index] for index in chosen)
    return PlateRead(text, tuple(round(float(value), 3) for value in confidences), len(text) < SHORTEST_WHOLE)


def agreed(reads: list[PlateRead]) -> PlateRead:
    """The text with the most weight behind it. Where the reads differ, it is no surer than its share."""
    weights: dict[str, float] = defaultdict(float)
    for read in reads:
        weights[plate_key(read.text)] += math.prod(read.confidences)
    best = max(reads, key=lambda read: (weights[plate_key(read.text)], math.prod(read.confidences)))
    key = plate_key(best.text)
    share = round(weights[key] / sum(weights.values()), 3)
    confidences = tuple(
        sure
        if all(len(other) == len(key) and other[place] == key[place] for other in weights)
        else min(sure, share)
        for place, sure in enumerate(best.confidences)
    )
    return replace(best, confidences=confidences)


def read_plate(image: np.ndarray, plate: Outline, formats: tuple[str, ...] = ()) -> PlateRead | None:
    def look(corners: np.ndarray) -> np.ndarray:
        return shares(run("reader", line_crop(image, corners, plate.two_rows))[0])

    read = spell(characters(look(plate.corners)), formats)
    if read is None:
        return None
    if min(read.confidences) < SECOND_LOOK:
        others = (
            spell(characters(look(in_frame(plate.corners, SQUARE * cut))), formats) for cut in OTHER_CUTS
        )
        read = agreed([read, *filter(None, others)])
    # A plate that ends right at the frame's side may well go on beyond it.
    ends = in_frame(plate.corners, SQUARE * (1.06, 0.6))
    cut_off = bool(np.any(ends < 0) or np.any(ends > image.shape[1::-1]))
    power = float(np.interp(math.sqrt(math.prod(plate_size(plate.corners))), SMALL_SIDES, SMALL_POWERS))
    confidences = tuple(round(sure**power, 3) for sure in read.confidences)
    return PlateRead(read.text, confidences, read.partial or cut_off or plate.covered)
