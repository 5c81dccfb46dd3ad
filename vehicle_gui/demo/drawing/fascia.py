"""The front of a car as a texture: grille, lamps, bumper and badge, and its plate."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from vehicle_gui.demo.drawing.canvas import clouds, fill, font, oval, rounded, stroke
from vehicle_gui.demo.drawing.cars import Design

# The right half is drawn and mirrored: x runs from the middle to the wing, y from the bonnet down.
_HALF, _HEIGHT = 300, 240
_BLACK, _PLASTIC = (9, 9, 9, 255), (38, 37, 36, 255)
_CHROME, _STEEL, _LIGHT = (218, 212, 205, 255), (112, 108, 104, 255), (255, 250, 240, 255)


@lru_cache(maxsize=64)
def fascia(design: Design, fog_lamps: bool, bright_trim: bool) -> np.ndarray:
    """BGRA; clear where the paint shows."""
    rng = np.random.default_rng(design.styling)
    half = np.zeros((_HEIGHT, _HALF, 4), np.uint8)
    trim = _CHROME if bright_trim else _STEEL
    reach = rng.uniform(125, 165)
    _bumper(half, rng, fog_lamps, trim)
    middle = _grille(half, rng, design.grille, reach, trim)
    _lamp(half, rng, design.lamps, reach + rng.uniform(8, 22))
    whole = np.hstack([half[:, ::-1], half])
    badge = oval(_HALF, middle, 21, 18, design.badge or 24)
    fill(whole, badge, _PLASTIC)
    stroke(whole, badge, _CHROME, 4, closed=True)
    fill(whole, oval(_HALF, middle, 8, 7, design.badge or 4), _CHROME)
    # Uneven light, so that chrome and glass glint and the two sides differ.
    glint = 0.92 + 0.13 * clouds(rng, 2 * _HALF, _HEIGHT, 22)
    whole[..., :3] = np.clip(whole[..., :3] * glint[..., None], 0, 255)
    recess = cv2.GaussianBlur(whole[..., 3], (0, 0), 4)
    whole[..., 3] = np.maximum(whole[..., 3], recess)
    return cv2.resize(whole, None, fx=0.8, fy=0.8, interpolation=cv2.INTER_AREA)


def _vent(half: np.ndarray, outline: np.ndarray, pattern: str, pitch: int, colour: tuple[int, ...]) -> None:
    inside = np.full_like(half, _BLACK)
    for at in range(-_HEIGHT, _HALF + _HEIGHT, pitch):
        lines: dict[str, list[ArrayLike]] = {
            "bars": [((0, at), (_HALF, at - 10))],
            "slats": [((at, 0), (at * 0.92, _HEIGHT))],
            "mesh": [((at * 2, 0), (at * 2 + lean, _HEIGHT)) for lean in (-400, 400)],
        }
        for line in lines[pattern]:
            stroke(inside, np.array(line), colour, 2 if pattern == "mesh" else pitch // 4)
    mask = np.zeros(half.shape[:2], np.uint8)
    fill(mask, outline, (255,))
    cv2.copyTo(inside, mask, half)


def _grille(
    half: np.ndarray, rng: np.random.Generator, style: str, reach: float, trim: tuple[int, ...]
) -> float:
    """Returns the height of the badge."""
    top = rng.uniform(20, 32)
    depth = {"slot": 30, "shield": 160}.get(style, rng.uniform(62, 84))
    taper = rng.uniform(0.62, 0.95)
    start = 26 if style == "split" else -60
    corners = [(start, top), (reach, top), (reach * taper, top + depth), (start, top + depth)]
    if style == "shield":
        corners[1:2] = [(reach * 0.85, top), (reach + 6, top + 55)]
    outline = rounded(corners, rng.uniform(0.06, 0.2))
    pattern = {"slot": "bars", "shield": "mesh", "split": "slats"}.get(style, style)
    _vent(half, outline, pattern, int(rng.integers(12, 20)), (74, 72, 70, 255) if pattern == "mesh" else trim)
    stroke(half, outline, trim, int(rng.integers(2, 6)), closed=True)
    return top + min(depth / 2, 36)


def _lamp(half: np.ndarray, rng: np.random.Generator, style: str, inner: float) -> None:
    outer, top = 292, rng.uniform(16, 26)
    height = {"slim": 30, "swept": 46, "square": 54, "round": 62}[style] * rng.uniform(0.9, 1.1)
    rise = {"slim": 12, "swept": 20}.get(style, 2)
    corners = [(inner, top + rise), (outer, top - rise / 2), (outer - 4, top + height - rise / 2)]
    outline = rounded([*corners, (inner + rise, top + height + 4)], 0.1)
    y = top + height / 2 + 2
    centres = [inner + (outer - inner) * share for share in (0.36, 0.72)]
    if style == "round":
        centres = [(inner + outer) / 2 + 6]
        outline = oval(centres[0], y, height * 0.66, height * 0.56)
    glass = np.full_like(half, 255)
    facets = rng.uniform(85, 150) + 42 * clouds(rng, _HALF, _HEIGHT, 6)
    glass[..., :3] = np.clip(facets[..., None] + (10, 4, 0), 0, 255)
    mask = np.zeros(half.shape[:2], np.uint8)
    fill(mask, outline, (255,))
    for x in centres:
        for share, colour in ((0.40, _PLASTIC), (0.34, _CHROME), (0.24, (80, 66, 56, 255))):
            fill(glass, oval(x, y, height * share * 1.1, height * share), colour)
        fill(glass, oval(x - 2, y - 3, 5, 4), _LIGHT)
    fill(glass, oval(outer, y, 13, height / 3), (30, 130, 215, 255))
    cv2.copyTo(glass, mask, half)
    stroke(half, outline, _BLACK, 3, closed=True)
    running = (outline - outline.mean(0)) * 0.84 + outline.mean(0)
    stroke(half, np.roll(running, int(rng.integers(16)), axis=0)[:7], _LIGHT, 3)


def _bumper(half: np.ndarray, rng: np.random.Generator, fog_lamps: bool, trim: tuple[int, ...]) -> None:
    stroke(half, np.array([(0, 12), (170, 11), (260, 4)]), (0, 0, 0, 170), 1)
    stroke(half, np.array([(0, 124), (190, 120), (296, 96)]), (0, 0, 0, 46), 7)
    stroke(half, np.array([(0, 116), (190, 112), (296, 88)]), (255, 255, 255, 36), 4)
    top, reach, flare = rng.uniform(152, 176), rng.uniform(115, 165), rng.uniform(-28, 28)
    intake = rounded([(-60, top), (reach, top), (reach + flare, 216), (-60, 216)], 0.1)
    _vent(half, intake, str(rng.choice(["bars", "mesh"])), 13, (56, 55, 54, 255))
    high, low = rng.uniform(120, 165), rng.uniform(196, 210)
    pocket = rounded(
        [(205, rng.uniform(high, 175)), (280, high), (276, low), (200, low)], rng.uniform(0.08, 0.25)
    )
    _vent(half, pocket, "bars", 11, _PLASTIC)
    if fog_lamps:
        fill(half, oval(244, low - 20, 16, 14), trim)
        fill(half, oval(244, low - 20, 10, 9), _LIGHT)
    fill(
        half,
        np.array([(0, 229), (230, 228), (_HALF, 220), (_HALF, _HEIGHT), (0, _HEIGHT)]),
        (22, 22, 22, 255),
    )


@lru_cache(maxsize=256)
def plate_texture(text: str) -> np.ndarray:
    """BGRA, in the proportions of a 520 by 120 mm plate."""
    plate = Image.new("RGBA", (416, 96), (20, 20, 20, 255))
    pen = ImageDraw.Draw(plate)
    pen.rounded_rectangle((3, 3, 412, 92), 8, (232, 236, 236, 255))
    cells = [*text[:4], "", *text[4:]]
    x = 40.0
    for character in cells:
        # Each character is fitted to its cell, as on a pressed plate.
        if character:
            glyph = _glyph(character)
            plate.paste((18, 16, 16, 255), (round(x - glyph.width / 2), 0), glyph)
        x += 53 if character else 18
    return cv2.resize(np.asarray(plate), (156, 36), interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=64)
def _glyph(character: str) -> Image.Image:
    glyph = Image.new("L", (110, 96))
    ImageDraw.Draw(glyph).text((55, 79), character, 255, font(88), "ms", stroke_width=1)
    left, _, right, _ = glyph.getbbox() or (0, 0, 1, 0)
    return glyph.crop((left, 0, right, 96)).resize((min(44, round((right - left) * 0.88)), 96))
