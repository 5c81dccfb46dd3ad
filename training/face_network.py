"""Fine-tunes the face network to tell vehicles apart, whatever the light, the viewpoint and the cut.

    python -m training.face_network --without gate

The shipped network never sees `gate`. Its visits then show the shipped calibration how a stranger's
vehicles score, where those that were trained on would score too well.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random

import cv2
import torch
from torch import nn
from torch.nn import functional

from training.backbone import Backbone
from training.faces import TrainFace, another_visit, repainted, train_faces
from training.fitting import Losses, fit, pixels, save_halved, to_onnx, trained
from vehicle_gui.domain.signature import NETWORK_CELLS
from vehicle_gui.vision.signature import NETWORK_SIZE

CHANNELS, EMBEDDING = 112, 192
PAIRS, NEIGHBOURS = 16, 4  # vehicles in a batch, and in each of its groups of look-alikes
REPAINTED = 3
TEMPERATURE, MARGIN = 0.08, 0.1
CELLS = NETWORK_CELLS[0] * NETWORK_CELLS[1]


class FaceNetwork(nn.Module):
    """Pixels -> the signature's cells. A learned gate mutes road, blanks and whatever hides the vehicle."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.backbone.stages = self.backbone.stages[:2]
        self.centre = nn.BatchNorm2d(CHANNELS, affine=False)
        self.gate = nn.Sequential(nn.Conv2d(CHANNELS, 32, 1), nn.ReLU(), nn.Conv2d(32, 1, 1), nn.Sigmoid())
        # Stands in, during training only, for the linear map that calibration fits.
        self.head = nn.Linear(CELLS * CHANNELS, EMBEDDING, bias=False)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        features = self.centre(self.backbone(image)[1])
        cells = functional.avg_pool2d(features * self.gate(features), (4, 3), (2, 3))
        return cells.permute(0, 2, 3, 1).flatten(1)

    def views(self, signatures: torch.Tensor) -> dict[str, torch.Tensor]:
        """Three unit vectors that should each tell the vehicle. `pooled` outlasts a change of viewpoint."""
        pooled = signatures.unflatten(1, (CELLS, CHANNELS)).mean(1)
        found = {
            "cells": signatures,
            "pooled": pooled,
            "head": self.head(functional.dropout(signatures, 0.2)),
        }
        return {name: functional.normalize(vectors.float()) for name, vectors in found.items()}


def contrast(model: FaceNetwork, faces: list[TrainFace]) -> Callable[[int], Losses]:
    """Two visits of a vehicle must be more alike than either is to the vehicles that look most like it."""
    grouped = defaultdict(list)
    for face in faces:
        grouped[face.vehicle].append(face)
    vehicles = list(grouped.values())
    # Real visits differ in ways that no augmentation draws, so vehicles with several come up more often.
    weights = torch.tensor([min(len({face.visit for face in its}), 4) ** 1.2 for its in vehicles])
    # Only the background tells two cars of one model apart reliably, and that must not be learnt.
    kinds = [its[0].make_model or its[0].plate for its in vehicles]
    kind = torch.tensor([kinds.index(name) for name in kinds])
    last_seen = torch.zeros(len(vehicles), EMBEDDING)

    def batch() -> torch.Tensor:
        seeds = torch.multinomial(weights, PAIRS // NEIGHBOURS)
        near = (last_seen[seeds] @ last_seen.T).float().mul(8).softmax(1) * (kind[seeds, None] != kind)
        return torch.cat([seeds, torch.multinomial(near * weights, NEIGHBOURS - 1).flatten()])

    def losses(step: int) -> Losses:
        dice, chosen = Random(step), batch()
        pairs = [dice.sample(vehicles[at] * (2 if len(vehicles[at]) == 1 else 1), 2) for at in chosen]
        own, found = kind[chosen], {}
        # A repainted copy shares its light and surroundings with the original, and yet is a stranger.
        copies = [[repainted(face, Random(step + at)) for face in pairs[at]] for at in range(REPAINTED)]
        pairs, own = pairs + copies, torch.cat([own, -1 - torch.arange(REPAINTED)]).repeat(2)
        images = [
            cv2.resize(another_visit(pair[side], dice), NETWORK_SIZE) for side in (0, 1) for pair in pairs
        ]
        views = model.views(model(pixels(images)))
        last_seen[chosen] = views["head"][:PAIRS].detach()
        for name, vectors in views.items():
            with torch.autocast("cpu", enabled=False):
                same = (vectors * vectors.roll(len(pairs), 0)).sum(1, keepdim=True) - MARGIN
                others = (vectors @ vectors.T).masked_fill(own[:, None] == own, -1)
                found[name] = -(torch.cat([same, others], 1) / TEMPERATURE).log_softmax(1)[:, 0].mean()
        found["pooled"] /= 2
        return found

    return losses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1400)
    parser.add_argument("--without", nargs="*", default=[], help="sets to leave out")
    parser.add_argument("--out", type=Path, default=Path("resources/face.onnx"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    model = FaceNetwork()
    losses = contrast(model, train_faces(options.without))
    name = "-".join(["face", *options.without])
    fit(name, model, losses, options.steps, rate=2e-3)
    save_halved(to_onnx(trained(name, model), NETWORK_SIZE, ["features"]), options.out)


if __name__ == "__main__":
    main()
