"""Draws one whole car, and says where its face and plate landed."""

from collections.abc import Callable

import cv2
import numpy as np

from vehicle_gui.demo.drawing.body import BONNET_EDGE, LENGTH, SCREEN_TOP, SCUTTLE, SILL, Shell, paint_shell
from vehicle_gui.demo.drawing.canvas import (
    HEIGHT,
    WIDTH,
    Lens,
    clouds,
    fill,
    lay,
    lay_flat,
    oval,
    rounded,
    stroke,
)
from vehicle_gui.demo.drawing.cars import PAINTS, Car
from vehicle_gui.demo.drawing.fascia import fascia, plate_texture
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.vehicles import Detection

Projection = Callable[[np.ndarray], np.ndarray]
_RUBBER = (17, 17, 18)
_WHEEL = 0.32  # radius


def draw_car(
    image: np.ndarray, car: Car, lens: Lens, at: tuple[float, float], rng: np.random.Generator
) -> Detection:
    """`at` is the point of the road under the middle of the bumper."""
    own = np.random.default_rng(car.trim)
    shell = Shell(car.design)
    paint = np.clip(np.array(PAINTS[car.colour]) * own.uniform(0.9, 1.08) + own.normal(0, 1.5, 3), 0, 255)
    heading = rng.normal(0, 0.025)
    turn = np.array([(1, heading, 0), (-heading, 1, 0), (0, 0, 1)])

    def project(points: np.ndarray) -> np.ndarray:
        return lens.project(points @ turn + (*at, 0))

    # The side that the camera sees: where the flank's far end sticks out past its near end.
    near, far = project(np.array([(0, 0, 0.5), (0, LENGTH, 0.5)]))[:, 0]
    side = 1 if far > near else -1
    _shadow(image, shell, project, rng)
    tyres = np.concatenate([_wheels(image, shell, project, each, rims=False) for each in (-1, 1)])
    _mirror(image, shell, project, paint, -side)
    mesh = shell.mesh()
    pixels = project(mesh)
    paint_shell(image, mesh, pixels, paint, rng)
    _flank(image, shell, project, side)
    _bonnet(image, shell, project, paint, car.design.styling)
    screen = shell.front(np.linspace(SCREEN_TOP, SCUTTLE, 5)[:, None], np.linspace(-0.93, 0.93, 9))
    lay(image, _windscreen(own, rng), project(screen))
    _mirror(image, shell, project, paint, side)

    rings = shell.ring_at(np.linspace(car.design.bonnet + 0.01, SILL, 6))[:, None]
    face = project(shell.front(rings, np.linspace(-0.96, 0.96, 11)))
    lay(image, fascia(car.design, own.random() < 0.6, own.random() < 0.7), face)
    z = SILL + (car.design.bonnet - SILL) * 0.37
    plate = project(
        np.array([(x * 0.26, -0.02, z + up * 0.06) for x, up in ((-1, 1), (1, 1), (1, -1), (-1, -1))])
    )
    lay_flat(image, plate_texture(car.plate), plate)

    box = _around(np.concatenate([pixels.reshape(-1, 2), tyres])).within(Box(0, 0, WIDTH, HEIGHT))
    a, b, c, d = ((float(x), float(y)) for x, y in plate)
    (left, _), (right, _) = face[1, 0], face[1, -1]
    face_box = Box.between(left, face[0, :, 1].mean(), right, face[-1, :, 1].mean() - 4)
    return Detection(box, face_box, (a, b, c, d), 1.0, "front", 1.0)


def _around(points: np.ndarray) -> Box:
    return Box.between(*points.min(0), *points.max(0))


def _shadow(image: np.ndarray, shell: Shell, project: Projection, rng: np.random.Generator) -> None:
    shade = np.full((HEIGHT // 8, WIDTH // 8), 255, np.uint8)
    for grow, slide, light in ((0.2, rng.uniform(-0.3, 0.3), 165), (0.02, 0.0, 38)):
        x, front = shell.half_width + grow, 0.08 - 1.6 * grow
        ground = rounded(
            [(slide - x, front), (slide + x, front), (slide + x, LENGTH), (slide - x, LENGTH)], 0.1
        )
        fill(shade, project(np.pad(ground, ((0, 0), (0, 1)))) / 8, (light,))
    soft = cv2.cvtColor(cv2.GaussianBlur(shade, (0, 0), 1.2), cv2.COLOR_GRAY2BGR)
    cv2.multiply(image, cv2.resize(soft, (WIDTH, HEIGHT)), image, 1 / 255)


def _wheels(image: np.ndarray, shell: Shell, project: Projection, side: int, rims: bool) -> np.ndarray:
    """Draws one side's tyres, or their outer faces, and returns the front tyre's outline."""

    def disc(axle: float, radius: float, inset: float) -> np.ndarray:
        return project(
            np.insert(oval(axle, _WHEEL, radius, radius), 0, side * (shell.half_width - inset), axis=1)
        )

    for axle in (LENGTH - 0.75, 0.9):
        tyre = np.concatenate([disc(axle, _WHEEL, 0), disc(axle, _WHEEL, 0.23)]).astype(np.float32)
        if rims:
            fill(image, disc(axle, _WHEEL + 0.01, 0), _RUBBER)
            rim, hub = disc(axle, 0.21, 0), disc(axle, 0.03, 0)
            stroke(image, rim, (120, 118, 116), 1, closed=True)
            for spoke in range(0, len(rim), 4):
                stroke(image, np.stack([rim[spoke], hub[spoke]]), (135, 132, 130), 2)
        else:
            fill(image, cv2.convexHull(tyre)[:, 0], _RUBBER)
    return tyre


def _flank(image: np.ndarray, shell: Shell, project: Projection, side: int) -> None:
    sill, door = project(shell.flank(np.array([2.0, 2.0]), np.array([0.0, 1.0]), side))
    if (door[0] - sill[0]) * side > 0:
        _wheels(image, shell, project, side, rims=True)
    for start, end in ((0.02, 0.36), (0.40, 0.80)):
        low, high = SCUTTLE + 0.25, SCREEN_TOP - 0.15
        pane = rounded([(low, start), (high, start), (high, end), (low, end)], 0.08)
        pixels = project(shell.flank(pane[:, 0], pane[:, 1], side))
        if cv2.contourArea(pixels.astype(np.float32), oriented=True) * side > 0:
            fill(image, pixels, (52, 46, 40))


def _mirror(image: np.ndarray, shell: Shell, project: Projection, paint: np.ndarray, side: int) -> None:
    x, y, z = shell.front(SCUTTLE + 0.3, float(side))
    housing = rounded([(0.03, 0.0), (0.23, 0.0), (0.22, 0.11), (0.04, 0.14)], 0.2)
    stalk = np.array([(-0.04, -0.04), (0.12, -0.02), (0.12, 0.04), (-0.04, 0.04)])
    cap = housing * (0.9, 0.5) + (0.012, 0.062)
    for outline, colour in ((stalk, _RUBBER), (housing, paint * 0.5), (cap, paint * 0.8 + 24)):
        points = np.insert(outline * (side, 1), 1, 0.1, axis=1) + np.array([x, y, z])
        fill(image, project(points), tuple(map(float, colour)))


def _bonnet(image: np.ndarray, shell: Shell, project: Projection, paint: np.ndarray, styling: int) -> None:
    rings = np.linspace(BONNET_EDGE + 0.4, SCUTTLE - 0.1, 8)
    start = 0.22 + 0.07 * (styling % 5)
    for side in (-1, 1):
        crease = project(shell.front(rings, side * np.linspace(start, start + 0.24, 8)))
        stroke(image, crease, tuple(paint * 0.76 + 22), 2)
        stroke(image, crease + np.array([2 * side, 0]), tuple(paint * 0.8 + 54), 1)
        stroke(image, project(shell.front(rings, side * np.linspace(0.84, 0.92, 8))), tuple(paint * 0.45), 1)


def _windscreen(own: np.random.Generator, rng: np.random.Generator) -> np.ndarray:
    """The cabin through the glass, under a reflection of the sky."""
    width, height = 240, 90
    cabin = np.full((height, width, 3), (30, 28, 25), np.uint8)
    fill(cabin, rounded([(55, 4), (185, 4), (190, 26), (50, 26)]), (58, 56, 52))
    for x in (68, 172):
        fill(cabin, oval(x, 24, 14, 12), (16, 16, 16))
        fill(cabin, oval(x, 62, 32, 30), (20, 19, 19))
    fill(cabin, oval(170, 58, 29, 22), tuple(own.uniform(25, 80) + own.uniform(-10, 10, 3)))
    fill(cabin, oval(170, 27, 10, 13), tuple(np.array([70, 88, 118]) * own.uniform(0.55, 1.1)))
    fill(cabin, oval(120, 92, 150, 27), (22, 21, 20))
    stroke(cabin, oval(172, 72, 24, 17), (10, 10, 10), 3, closed=True)
    fill(cabin, oval(120, 12, 16, 6), (8, 8, 8))
    sky = np.linspace(0.34, 0.06, height)[:, None] * (1 + 0.4 * clouds(rng, width, height, 45))
    sky = (sky * rng.uniform(0.5, 1.4) + 0.02 * clouds(rng, width, height, 9)).clip(0, 1)[..., None]
    seen = cv2.GaussianBlur(cabin, (0, 0), 1.2) * (1 - sky) + sky * (235, 215, 190)
    glass = cv2.cvtColor(seen.astype(np.uint8), cv2.COLOR_BGR2BGRA)
    outline = rounded([(2, 2), (width - 2, 2), (width - 2, height - 1), (2, height - 1)], 0.05)
    stroke(glass, outline, (12, 12, 12, 255), 4, closed=True)
    for x in (50, 135):
        stroke(glass, np.array([(x, 87), (x + 25, 80), (x + 75, 79)]), (8, 8, 8, 255), 2)
    alpha = np.zeros((height, width), np.uint8)
    fill(alpha, outline, (255,))
    glass[..., 3] = alpha
    return glass
