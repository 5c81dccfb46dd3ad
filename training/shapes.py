"""Trains the network that describes a face's shapes, for make and model.

    python -m training.shapes

It is taught no model's name, and never sees `fronts` or `gate`, on which make and model is measured.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random

import torch
from torch import nn
from torch.nn import functional

from training.backbone import convolution
from training.faces import TrainFace, train_faces
from training.fitting import Losses, fit, pixels, save_halved, to_onnx, trained
from training.halves import Source, design, half
from vehicle_gui.vision.make_model.shapes import HALF_WIDTH, PATCH, SIZE

WITHOUT = ("fronts", "gate")
FILTERS, FINE, COARSE = 16, 48, 96  # channels of the three layers
PATCH_VALUES, CELL_VALUES = 32, 16
PAIRS, BENT_ALIKE = 64, 8  # in a batch; and in each run of pairs that the bending alone cannot tell apart
TEMPERATURE, PATCH_TEMPERATURE = 0.06, 0.15
WINDOW = 3  # cells


def _head(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs, affine=False))


class ShapeNetwork(nn.Module):
    """Built like a HOG that learns: edge strengths of either sign, pooled, over their local contrast."""

    def __init__(self) -> None:
        super().__init__()
        self.filters = nn.Parameter(0.1 * torch.randn(FILTERS, 1, 5, 5))
        self.fine, self.coarse = convolution(FILTERS, FINE), convolution(FINE, COARSE, stride=2)
        self.patches, self.cells = _head(FINE, PATCH_VALUES), _head(COARSE, CELL_VALUES)
        self.gate = nn.Conv2d(COARSE, 1, 1)  # mutes reflections and background

    def describe(self, halves: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """(n, light and seen, h, w) -> the cells and the patches."""
        light = functional.pad(halves[:, :1] - 140, (2,) * 4, "replicate")
        filters = (self.filters - self.filters.mean((2, 3), keepdim=True)) / 50
        edges = functional.conv2d(light, filters, stride=2).abs()
        edges = functional.avg_pool2d(edges * halves[:, 1:, ::2, ::2].to(edges.dtype), PATCH // 2).float()
        fine = self.fine(edges / (functional.avg_pool2d(edges.mean(1, keepdim=True), 3, 1, 1) + 0.02))
        coarse = self.coarse(fine)
        cells = functional.normalize(self.cells(coarse).float()) * self.gate(coarse).float().sigmoid()
        return cells, self.patches(fine).float()

    def forward(self, face: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """One whole face -> the fields of `Shapes`."""
        cells, patches = self.describe(torch.cat([face[..., :HALF_WIDTH], face[..., -HALF_WIDTH:].flip(3)]))
        return cells.sum(0).view(1, -1), patches.permute(0, 2, 3, 1)[None]


def contrast(model: ShapeNetwork, faces: list[TrainFace]) -> Callable[[int], Losses]:
    """The two halves of a pair must be more alike than any others: as wholes, in windows and in patches."""
    sources, grouped = [Source.of(face) for face in faces], defaultdict(list)
    for at, face in enumerate(faces):
        grouped[face.vehicle].append(at)
    vehicles = list(grouped.values())
    # Close-ups show little of the face, and rears are not what is named.
    weights = [
        (0.4 if face.collection == "street" else 1) * (0.4 if face.view == "rear" else 1)
        for face in (faces[its[0]] for its in vehicles)
    ]

    def losses(step: int) -> Losses:
        dice = Random(step)
        chosen, pairs = dice.choices(range(len(vehicles)), weights, k=PAIRS), []
        for number, vehicle in enumerate(chosen):
            bent, side = design(Random(step * PAIRS + number // BENT_ALIKE)), dice.choice((-1, 1))
            first, second = dice.choices(vehicles[vehicle], k=2)
            head_on = faces[first].collection == "checkpoint" or first != second
            sides = (first, side), (second, -side if head_on and dice.random() < 0.8 else side)
            pairs.append([half(sources[at], bent, its, dice.choice(sources), dice) for at, its in sides])
        cells, patches = model.describe(pixels([pair[which] for which in (0, 1) for pair in pairs]))
        with torch.autocast("cpu", enabled=False):
            return _mismatch(cells, patches, torch.tensor(chosen))

    return losses


def _mismatch(cells: torch.Tensor, patches: torch.Tensor, vehicles: torch.Tensor) -> Losses:
    """Both maps are (2 x PAIRS, values, rows, columns): the first of every pair, then the second."""
    twice = (vehicles[:, None] == vehicles) & ~torch.eye(PAIRS, dtype=torch.bool)

    def within(areas: torch.Tensor, maps: torch.Tensor, temperature: float) -> torch.Tensor:
        """Each row of `areas` marks the places that are compared together."""
        places = maps.flatten(2).permute(2, 0, 1)
        dots = torch.tensordot(areas, places[:, :PAIRS] @ places[:, PAIRS:].mT, 1)
        squares = areas @ places.square().sum(2)
        cosines = dots / (squares[:, :PAIRS, None] * squares[:, None, PAIRS:] + 1e-4).sqrt()
        scores = (cosines / temperature).masked_fill(twice, -1e3)
        return -(scores.log_softmax(1) + scores.log_softmax(2)).diagonal(0, 1, 2).mean() / 2

    each, some = torch.eye(cells[0, 0].numel()), patches[:, :, 4::2, 1::2]  # the top rows are mostly bonnet
    windows = functional.max_pool2d(each.unflatten(1, cells.shape[2:]), WINDOW, 2).flatten(1).T
    return {
        "whole": within(each.sum(0, keepdim=True), cells, TEMPERATURE),
        "windows": 5 * within(windows, cells, TEMPERATURE),
        "patches": 2 * within(torch.eye(some[0, 0].numel()), some, PATCH_TEMPERATURE),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--out", type=Path, default=Path("resources/shapes.onnx"))
    options = parser.parse_args()
    torch.manual_seed(0)
    model = ShapeNetwork()
    fit("shapes", model, contrast(model, train_faces(WITHOUT)), options.steps, rate=4e-3)
    save_halved(to_onnx(trained("shapes", model), SIZE, ["cells", "patches"], channels=2), options.out)


if __name__ == "__main__":
    main()
