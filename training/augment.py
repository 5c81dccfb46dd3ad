"""What cameras and weather do to a picture."""

from random import Random

import cv2
import numpy as np

_NOISE = np.random.default_rng(0).normal(size=(768, 768, 3)).astype(np.float32)


def degrade(image: np.ndarray, dice: Random, keep_colour: bool = False) -> np.ndarray:
    """Changes the light, then blurs, adds noise and compresses."""
    height, width = image.shape[:2]
    if not keep_colour:
        if dice.random() < 0.12:
            image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        elif dice.random() < 0.4:
            image = cv2.addWeighted(image, share := dice.uniform(0.5, 1), np.roll(image, 1, 2), 1 - share, 0)
    reach = 0.4 if keep_colour else 1.0
    gamma, gain = np.exp(reach * dice.uniform(-0.5, 0.6)), np.exp(reach * dice.triangular(-0.9, 0.5, 0.1))
    haze, tint = (
        reach * max(0, dice.uniform(-0.4, 0.35)),
        [1 + reach * dice.uniform(-0.12, 0.12) for _ in "bgr"],
    )
    curve = np.linspace(0, 1, 256)[:, None] ** gamma * gain * tint * (1 - haze) + haze * dice.uniform(
        0.3, 0.9
    )
    image = cv2.LUT(image, np.clip(255 * curve, 0, 255).astype(np.uint8)[:, None])
    if dice.random() < 0.3:  # shadows and glare
        patches = np.float32([[dice.uniform(0.6, 1.3) for _ in range(4)] for _ in range(3)])
        image = cv2.convertScaleAbs(image * cv2.resize(patches, (width, height))[..., None])
    if dice.random() < 0.25:
        image = cv2.GaussianBlur(image, (5, 5), dice.uniform(0.4, 1.2), sigmaY=dice.uniform(0.4, 1.2))
    if dice.random() < 0.3:
        y, x = dice.randrange(768 - height), dice.randrange(768 - width)
        image = cv2.add(image, _NOISE[y : y + height, x : x + width] * dice.uniform(2, 9), dtype=cv2.CV_8U)
    if dice.random() < 0.3:
        squeezed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(30, 85)])[1]
        image = cv2.imdecode(squeezed, cv2.IMREAD_COLOR)
    return image


def tilt(dice: Random) -> np.ndarray:
    """A 2 x 2 matrix: mostly a slight turn and slant, now and then up to 30 degrees."""
    angle = np.radians(dice.uniform(-32, 32) if dice.random() < 0.2 else dice.gauss(0, 4))
    squeeze = np.exp(dice.gauss(0, 0.08))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return turn @ np.array([[squeeze, dice.gauss(0, 0.05)], [dice.gauss(0, 0.07), 1 / squeeze]])
