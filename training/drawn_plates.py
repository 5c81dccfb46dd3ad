"""Draws made-up plates in the manner of many countries, with the clutter that real ones carry."""

import string
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vehicle_gui.domain.plates import PROVINCES

FONT_FOLDER = Path("/usr/share/fonts")
# Debian's packages of these are listed in docs/model-card.md.
LATIN_FONTS = (
    *("OSP-DIN.*", "osifont*") * 3,
    *(
        "BebasNeue-[BR][oe][lg]*",
        "B612Mono-Bold.*",
        "OCRB.*",
        "Play-*.ttf",
        "Dosis-SemiBold.*",
        "Dosis-Medium.*",
    ),
    *("RobotoCondensed-Bold.*", "RobotoCondensed-Regular.*", "LiberationSansNarrow-Bold.*"),
    *("DejaVuSansMono-Bold.*", "DejaVuSansCondensed.*"),
)
CHINESE_FONTS = ("NotoSansCJK-Regular.*", "NotoSansCJK-Bold.*", "wqy-zenhei.*")
# L is a letter, D a digit, X either; "|" parts two rows.
PATTERNS = (
    *(
        "LL-DDDLL",
        "LLDD LLL",
        "LLL-DDDD",
        "LLL DDDD",
        "LLLDLDD",
        "DLLLDDD",
        "LLL DDD",
        "DDD LLL",
        "L LL DDDD",
    ),
    *(
        "LL-DDD-LL",
        "DDDD LLL",
        "DD-LLL-D",
        "LL DDDDD",
        "DLL DDDD",
        "DDL-DDD.DD",
        "LL DD LL DDDD",
        "DD-DDD-DD",
    ),
    *("LDDDLL DD", "XXX XXX", "XXXXXXX", "XX XXXX", "XXXXX", "LL DDD LL", "DD LL DDD", "LLL LDD", "XXXX"),
)
TWO_ROW_PATTERNS = ("DDL|DDD.DD", "DD-LD|DDDD", "LLL|DDDD", "LLDD|LLL", "LL|DDDLL", "L LL|DDDD", "XXX|XXXX")
WHITE, BLACK, BLUE, YELLOW = (235, 235, 235), (25, 25, 25), (170, 70, 15), (30, 190, 235)
PAINTS = (
    *[(WHITE, BLACK)] * 7,
    *[((165, 165, 165), BLACK), (YELLOW, BLACK), (WHITE, (110, 40, 20))] * 2,
    *((WHITE, (30, 30, 170)), (BLACK, WHITE), ((40, 40, 190), WHITE), (BLUE, WHITE), (WHITE, (50, 110, 30))),
)
GREEN = 150, 220, 120
CHINESE_PAINTS = (
    *[(BLUE, WHITE)] * 14,
    *[(YELLOW, BLACK), (GREEN, BLACK)] * 2,
    (BLACK, WHITE),
    (WHITE, BLACK),
)


@dataclass
class DrawnPlate:
    image: np.ndarray
    text: str
    two_rows: bool


@cache
def fonts(patterns: tuple[str, ...]) -> list[Path]:
    found = [path for pattern in patterns for path in sorted(FONT_FOLDER.rglob(pattern))]
    return [path for path in found if path.suffix in (".ttf", ".otf", ".ttc")]


@cache
def glyph(font: Path, character: str) -> np.ndarray:
    """The character's ink, cut to its own outline."""
    sheet = Image.new("L", (110, 130))
    ImageDraw.Draw(sheet).text((15, 5), character, 255, ImageFont.truetype(font, 72))
    return np.asarray(sheet.crop(sheet.getbbox()))


def spell(pattern: str, dice: Random) -> str:
    letters, digits = string.ascii_uppercase, string.digits
    pools = {"L": letters, "D": digits, "X": letters + digits * 2}
    return "".join(dice.choice(pools.get(symbol, symbol)) for symbol in pattern)


def emblem(dice: Random) -> np.ndarray:
    """Seals, a sticker or the outline of a state, such as stand in the gaps of many plates."""
    ink = np.zeros((64, dice.randint(20, 36)), np.uint8)
    middle, shade = ink.shape[1] // 2, dice.randint(60, 255)
    if (kind := dice.random()) < 0.45:
        radius, thickness = dice.randint(6, middle), dice.choice((-1, 2, 4))
        for y in 17, 47:
            cv2.circle(ink, (middle, y), min(radius, 13), min(shade, dice.randint(60, 200)), thickness)
    elif kind < 0.7:
        half = dice.randint(8, 17)
        cv2.rectangle(ink, (3, 32 - half), (ink.shape[1] - 3, 32 + half), shade, dice.choice((-1, -1, 4)))
    else:
        spikes = [(dice.randint(2, ink.shape[1] - 2), dice.randint(16, 48)) for _ in range(7)]
        cv2.fillPoly(ink, [np.array(spikes)], shade)
        cv2.circle(ink, (middle, 32), dice.randint(3, 9), shade, -1)
    return ink


def text_row(text: str, dice: Random, font: Path, emblems: bool = False) -> np.ndarray:
    """Ink for one row, 64 pixels high."""
    gap, cell, fixed_pitch = dice.randint(3, 10), dice.randint(30, 38), dice.random() < 0.6
    weight, pieces = dice.choice((0, 0, 0, 2, 3, -2)), []
    for character in text:
        if character.isalnum():
            ink = glyph(font if character.isascii() else dice.choice(fonts(CHINESE_FONTS)), character)
            natural = ink.shape[1] / ink.shape[0] / (glyph(font, "H").shape[1] / glyph(font, "H").shape[0])
            narrow = character in "I1" or (character.isascii() and not fixed_pitch)
            width = max(5, min(round(cell * natural), round(1.3 * cell))) if narrow else cell
            ink = cv2.resize(ink, (width, 64), interpolation=cv2.INTER_AREA)
            side = max(0, cell - width) // 2 if fixed_pitch else 0
            ink = cv2.copyMakeBorder(ink, 0, 0, side + gap // 2 + 1, side + gap // 2, cv2.BORDER_CONSTANT)
            if weight and character.isascii():
                ink = (cv2.dilate if weight > 0 else cv2.erode)(ink, np.ones((abs(weight),) * 2, np.uint8))
        else:
            ink = np.zeros((64, dice.randint(12, 32)), np.uint8)
            middle = ink.shape[1] // 2
            if emblems and character != ".":
                ink = emblem(dice)
            elif character != " ":
                y = 58 if character == "." else 32
                cv2.line(ink, (middle - 3, y), (middle + 3, y), 255, 6)
        pieces.append(ink)
    return np.hstack(pieces)


def stamp(image: np.ndarray, ink: np.ndarray, sides: tuple[float, ...], colour: tuple[int, ...]) -> None:
    """Paints `ink` between left, top, right and bottom, given in shares of the image."""
    height, width = image.shape[:2]
    left, top, right, bottom = (round(v) for v in np.clip(sides, 0, 1) * (width, height, width, height))
    if right > left and bottom > top:
        area = image[top:bottom, left:right]
        cover = cv2.resize(ink, area.shape[1::-1], interpolation=cv2.INTER_AREA).astype(np.float32) / 255
        area[:] = cv2.blendLinear(np.full_like(area, colour), area, cover, 1 - cover)


def any_colour(dice: Random, low: int = 0, high: int = 255) -> tuple[int, ...]:
    return tuple(dice.randint(low, high) for _ in range(3))


def lettering(dice: Random) -> np.ndarray:
    """Ink that is no plate: a name, a date, a phone number."""
    pattern = dice.choice(
        ("LLLLLLLL", "LL-LLLLLLLLL", "LLLLL LLLLLL", "DD-DD-DDDD DD.DD", "DDDD DDDDDD", "LLLDD")
    )
    return text_row(spell(pattern, dice), dice, dice.choice(fonts(LATIN_FONTS)))


def small_print(image: np.ndarray, dice: Random, top: float, bottom: float, ink: tuple[int, ...]) -> None:
    half = dice.uniform(0.15, 0.4)
    stamp(image, lettering(dice), (0.5 - half, top, 0.5 + half, bottom), dice.choice((ink, any_colour(dice))))


def badge(image: np.ndarray, dice: Random, left: float, right: float, ink: tuple[int, ...]) -> None:
    """A flag, a coat of arms or stacked letters before the text, which is easily taken for a province."""
    top, bottom = dice.uniform(0.12, 0.35), dice.uniform(0.7, 0.9)
    middle = (top + bottom) / 2
    for upper, lower in dice.choice((((top, bottom),), ((top, middle - 0.03), (middle + 0.03, bottom)))):
        letters = lower - upper < 0.3 and dice.random() < 0.5
        shape = (
            text_row(spell("LL", dice), dice, dice.choice(fonts(LATIN_FONTS))) if letters else emblem(dice)
        )
        stamp(image, shape, (left, upper, right, lower), dice.choice((ink, any_colour(dice))))


def chinese_text(dice: Random, electric: bool) -> str:
    serials = ("LDDDDD", "DDDDDL") if electric else ("DDDDD", "XXDDD", "DXXDX", "XDDXX", "LDDDD", "XXXXX")
    serial = spell(dice.choice(serials), dice)
    serial = serial.replace("O", "0").replace("I", "1")
    return f"{dice.choice(PROVINCES)}{dice.choice('AAABB' + 'ABCDEFGHJKLMNPQRSTUVWXYZ')}-{serial}"


def draw_plate(dice: Random, style: str | None = None) -> DrawnPlate:
    """`style` is one of long, banner (small print above), square (North American), chinese and two-row."""
    style = style or dice.choice(
        ("long", "long", "banner", "square", "square", "chinese", "chinese", "two-row")
    )
    aspect = {"long": 4.4, "banner": 3.1, "square": 2.0, "chinese": 3.14, "two-row": 1.55}[style]
    height = 96 if aspect < 2.5 else 64
    ground, ink = dice.choice(CHINESE_PAINTS if style == "chinese" else PAINTS)
    image = np.full((height, round(height * aspect * dice.uniform(0.9, 1.1)), 3), ground, np.uint8)
    font, solid = dice.choice(fonts(LATIN_FONTS)), np.full((2, 2), 255, np.uint8)
    left, right = dice.uniform(0.02, 0.07), 1 - dice.uniform(0.02, 0.07)
    top, bottom = dice.uniform(0.08, 0.18), 1 - dice.uniform(0.08, 0.18)
    text = spell(dice.choice(TWO_ROW_PATTERNS if style == "two-row" else PATTERNS), dice)
    if style == "chinese":
        text, top, bottom = (
            chinese_text(dice, ground == GREEN),
            dice.uniform(0.14, 0.2),
            dice.uniform(0.8, 0.86),
        )
    elif style == "long" and dice.random() < 0.55:
        band = dice.uniform(0.06, 0.1)
        stamp(image, solid, (0, 0, band, 1), dice.choice((BLUE, BLUE, BLUE, ground)))
        stamp(
            image, text_row(spell("LL", dice), dice, font), (0.01, 0.62, band - 0.01, 0.88), any_colour(dice)
        )
        cv2.circle(image, (round(band * image.shape[1] / 2), 20), 8, YELLOW, 1)
        left += band
        if dice.random() < 0.2:
            stamp(image, solid, (1 - band, 0, 1, 1), BLUE)
            right -= band
    elif style in ("banner", "square"):
        top = dice.uniform(0.26, 0.38)
        bottom = dice.uniform(0.84, 0.93) if style == "banner" else dice.uniform(0.74, 0.86)
        if style == "square" and dice.random() < 0.5:  # a landscape or a seal behind the text
            picture = cv2.resize(
                np.uint8([[any_colour(dice) for _ in range(4)] for _ in range(3)]), image.shape[1::-1]
            )
            image = cv2.addWeighted(image, 0.7, picture, 0.3, 0)
        if dice.random() < 0.3:
            stamp(image, solid, (0, 0, 1, top - 0.06), dice.choice((BLUE, any_colour(dice))))
        small_print(image, dice, dice.uniform(0.05, 0.12), top - 0.06, ink)
        if style == "square":
            small_print(image, dice, bottom + 0.03, 0.97, ink)
            stamp(image, solid, (0.82, 0.06, 0.96, 0.22), any_colour(dice))
    if style in ("long", "banner", "square") and left < 0.07 and dice.random() < 0.3:
        badge(image, dice, left, left := left + dice.uniform(0.07, 0.12), ink)
    rows = text.split("|")
    parting = dice.uniform(0.42, 0.52)
    bands = [(top, bottom)] if len(rows) == 1 else [(0.07, parting - 0.03), (parting + 0.03, 0.93)]
    for row, (upper, lower) in zip(rows, bands, strict=True):
        unused = (
            max(0.0, 1 - len(row) / max(6.5 if len(rows) == 1 else 0, *map(len, rows))) * (right - left) / 2
        )
        row_ink = text_row(row, dice, font, emblems=style != "chinese" and dice.random() < 0.45)
        stamp(image, row_ink, (left + unused, upper, right - unused, lower), ink)
    if dice.random() < 0.75:
        rim = dice.choice((ink, ink, BLACK))
        cv2.rectangle(image, (1, 1), (image.shape[1] - 2, height - 2), rim, dice.randint(1, 3))
    for _ in range(dice.choice((0, 2, 4))):  # bolts and dirt
        spot = dice.randrange(image.shape[1]), round(height * dice.choice((0.1, 0.9, dice.random())))
        cv2.circle(image, spot, dice.randint(2, 4), (dice.randint(30, 220),) * 3, -1)
    return DrawnPlate(image, "".join(filter(str.isalnum, text)), style == "two-row")


def mount(image: np.ndarray, plate: DrawnPlate, corners: np.ndarray, dice: Random) -> np.ndarray:
    """Paints `plate` over the one at `corners`, hiding it whole, and returns the new corners."""
    centre, along, down = corners.mean(0), corners[1] - corners[0], corners[3] - corners[0]
    height, width = plate.image.shape[:2]
    stretch = width / height / (np.linalg.norm(along) / np.linalg.norm(down)) * dice.uniform(0.8, 1.1)
    square = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
    placed = centre + square * (stretch**0.6, stretch**-0.4) @ np.array([along, down])
    paint_out(image, corners)
    if dice.random() < 0.4:  # a dealer's frame
        frame = centre + (placed - centre) * (1.04, dice.uniform(1.1, 1.35))
        cv2.fillConvexPoly(
            image, frame.round().astype(np.int32), (dice.choice((20, 40, 170)),) * 3, cv2.LINE_AA
        )
    left, top = np.maximum(placed.min(0).astype(int) - 2, 0)
    area = image[top : max(0, int(placed[:, 1].max()) + 3), left : max(0, int(placed[:, 0].max()) + 3)]
    if area.size:
        shrink = min(1.0, 1.3 * np.linalg.norm(placed[1] - placed[0]) / width)
        size = max(2, round(width * shrink)), max(2, round(height * shrink))
        light = np.clip(np.percentile(area, 90) / 255 + dice.uniform(0.2, 0.8), 0.4, 1.1)
        small = cv2.convertScaleAbs(cv2.resize(plate.image, size, interpolation=cv2.INTER_AREA), alpha=light)
        warp = cv2.getPerspectiveTransform(
            np.float32((square + 0.5) * size - 0.5), np.float32(placed - (left, top))
        )
        cover = cv2.warpPerspective(np.ones(size[::-1], np.float32), warp, area.shape[1::-1])
        paint = cv2.warpPerspective(small, warp, area.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        area[:] = cv2.blendLinear(paint, area, cover, 1 - cover)
    return placed


def paint_out(image: np.ndarray, corners: np.ndarray) -> None:
    """Fills the plate in from the bodywork to its left and right."""
    left, top = np.maximum((corners.min(0) - 0.08 * np.ptp(corners, axis=0)).astype(int) - 1, 0)
    right, bottom = np.maximum((corners.max(0) + 0.08 * np.ptp(corners, axis=0)).astype(int) + 2, 0)
    area = image[top:bottom, left:right]
    if area.size:
        area[:] = cv2.resize(area[:, [0, -1]], area.shape[1::-1])
