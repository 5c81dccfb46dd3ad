"""Trains the detector: where vehicles, faces and plates are in a frame.

    python -m training.detector STEPS [SET TO LEAVE OUT ...]

The meaning of its output channels is given in `vehicle_gui.vision.detector`.
"""

import sys
from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.backbone import Backbone, convolution
from training.fitting import Losses, fit, pixels
from training.labels import load_labels
from training.scenes import HEIGHT, WIDTH, Scene, draw_scene, pick
from vehicle_gui.vision.detector import PLATE_STRIDE, PLATE_UNIT, VEHICLE_STRIDE, VEHICLE_UNIT

BATCH = 8
PLATE_CHANNELS, VEHICLE_CHANNELS = 7, 10


def separable(channels: int, dilation: int = 1) -> nn.Module:
    spread = convolution(channels, channels, 3, groups=channels, dilation=dilation)
    return nn.Sequential(spread, convolution(channels, channels, 1))


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.coarse = nn.Sequential(convolution(160, 96, 1), convolution(96, 96))
        self.middle_in, self.middle = convolution(112, 96, 1), nn.Sequential(separable(96), separable(96))
        self.fine_in, self.fine_from_middle = convolution(40, 48, 1), convolution(96, 48, 1)
        self.vehicles = nn.Sequential(separable(96), nn.Conv2d(96, VEHICLE_CHANNELS, 1))
        self.plates = nn.Sequential(convolution(48, 32), separable(32), nn.Conv2d(32, PLATE_CHANNELS, 1))
        for head in self.vehicles[-1], self.plates[-1]:
            head.weight.data *= 0.1
            head.bias.data.zero_()[0] = -4

    def forward(self, image: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        fine, middle, coarse = self.backbone(image)
        middle = self.middle(
            self.middle_in(middle) + functional.interpolate(self.coarse(coarse), scale_factor=2)
        )
        fine = self.fine_in(fine) + functional.interpolate(self.fine_from_middle(middle), scale_factor=2)
        return self.vehicles(middle), self.plates(fine)


class Targets:
    """What one output map should hold, and how much each of its values counts."""

    def __init__(self, channels: int, stride: int) -> None:
        self.stride = stride
        self.y, self.x = (np.mgrid[: HEIGHT // stride, : WIDTH // stride] + 0.5) * stride
        self.values = np.zeros((channels, *self.x.shape), np.float32)
        self.weights = np.zeros_like(self.values)
        self.weights[0] = 1

    def ignore(self, sides: np.ndarray) -> None:
        self.weights[
            0, (self.x > sides[0]) & (self.y > sides[1]) & (self.x < sides[2]) & (self.y < sides[3])
        ] = 0

    def bump(self, centre: np.ndarray, size: np.ndarray) -> np.ndarray:
        spread = np.maximum(size / 6, 0.55 * self.stride)
        bump = np.exp(
            -0.5 * (((self.x - centre[0]) / spread[0]) ** 2 + ((self.y - centre[1]) / spread[1]) ** 2)
        )
        return bump / max(bump.max(), 1e-9)

    def add(self, heat: np.ndarray, share: np.ndarray, values: list[np.ndarray | float | None]) -> None:
        self.values[0] = np.maximum(self.values[0], heat)
        # A large vehicle covers many cells, and must not outvote a small one.
        self.weights[0, heat > 0.05] = min(1.0, 4 / heat.sum()) ** 0.5
        cells = share > 0.15
        for channel, value in enumerate(values, 1):
            if value is not None:
                self.values[channel][cells] = np.broadcast_to(value, cells.shape)[cells]
                self.weights[channel][cells] = share[cells] / share[cells].sum()


def targets(scene: Scene) -> tuple[Targets, Targets]:
    vehicles, plates = Targets(VEHICLE_CHANNELS, VEHICLE_STRIDE), Targets(PLATE_CHANNELS, PLATE_STRIDE)
    limits = np.array([WIDTH, HEIGHT] * 2)
    for sides in scene.unlabelled:
        vehicles.ignore(sides)
        plates.ignore(sides)
    for vehicle in scene.vehicles:
        seen, at_plate = np.clip(vehicle.seen, 0, limits), 0.0
        if (corners := vehicle.corners) is not None:
            centre = corners.mean(0)
            along, down = (corners[[1, 3]] + corners[2] - corners[0] - corners[[3, 1]]) / 2
            width, height = np.linalg.norm(along), np.linalg.norm(down)
            if np.all(centre > 0) and np.all(centre < limits[:2]) and width > 10:
                heat, size = plates.bump(centre, np.array([width, height])), np.sqrt(width * height)
                offsets = (centre[0] - plates.x) / size, (centre[1] - plates.y) / size
                sizes = np.log(width / PLATE_UNIT), np.log(height / PLATE_UNIT)
                plates.add(heat, heat, [*offsets, *sizes, along[1] / width, down[0] / height])
                at_plate = vehicles.bump(centre, np.zeros(2))
            else:
                plates.ignore(np.concatenate([corners.min(0) - 6, corners.max(0) + 6]))
        size = vehicle.face[2:] - vehicle.face[:2]
        if np.prod(seen[2:] - seen[:2]) < 0.25 * np.prod(vehicle.seen[2:] - vehicle.seen[:2]) + 1:
            vehicles.ignore(seen if vehicle.box is None else vehicle.box)
            continue
        heat = vehicles.bump((seen[:2] + seen[2:]) / 2, seen[2:] - seen[:2])
        cell, centre = (vehicles.x, vehicles.y), (vehicle.face[:2] + vehicle.face[2:]) / 2
        face = [*((centre[i] - cell[i]) / size[0] * 4 for i in (0, 1)), *np.log(size / VEHICLE_UNIT)]
        box = [None] * 4
        if vehicle.box is not None:
            box = [(side - cell[i % 2]) / size[0] for i, side in enumerate(np.clip(vehicle.box, 0, limits))]
        rear = vehicle.view and float(vehicle.view == "rear")
        vehicles.add(heat, np.maximum(heat, at_plate), [*face, *box, rear])
    return vehicles, plates


def map_losses(name: str, output: torch.Tensor, wanted: tuple[Targets, ...]) -> Losses:
    values, weights = (
        torch.from_numpy(np.stack([getattr(t, key) for t in wanted])) for key in ("values", "weights")
    )
    output, count = output.float(), weights[:, 1].sum().clamp(min=4)
    entropy = functional.binary_cross_entropy_with_logits
    # Quality focal loss: the heat is a soft target, since a face has no exact centre.
    miss = (output[:, 0].sigmoid() - values[:, 0]).square()
    losses = {
        f"{name} heat": 2
        * (entropy(output[:, 0], values[:, 0], reduction="none") * miss * weights[:, 0]).sum()
    }
    losses[f"{name} shape"] = ((output - values).abs() * weights)[:, 1:9].sum() * 0.7
    if output.shape[1] > 9:
        losses["view"] = entropy(output[:, 9], values[:, 9], weights[:, 9], reduction="sum")
    return {key: loss / count for key, loss in losses.items()}


def main(steps: str, *without: str) -> None:
    labels, model = load_labels(without), Detector()

    def losses(step: int) -> Losses:
        dice = Random(step)
        photos = pick(labels, dice, 2 * BATCH)
        scenes = [draw_scene(photos[index::BATCH], dice) for index in range(BATCH)]
        wanted = zip(*map(targets, scenes), strict=True)
        vehicles, plates = model(pixels([scene.image for scene in scenes]))
        return map_losses("vehicle", vehicles, next(wanted)) | map_losses("plate", plates, next(wanted))

    fit("detector", model, losses, int(steps), 2e-3)


if __name__ == "__main__":
    main(*sys.argv[1:])
