"""Trains the outliner: a plate's exact corners from rough ones, and what kind of plate it is.

    python -m training.outliner STEPS [SET TO LEAVE OUT ...]

The meaning of its outputs is given in `vehicle_gui.vision.plate_outline`.
"""

import sys
from random import Random

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.augment import degrade
from training.backbone import convolution
from training.fitting import Losses, fit, pixels
from training.labels import plated_labels
from training.plate_patches import cover, cut_patch, jittered
from training.scenes import pick
from vehicle_gui.vision.plate_crops import SQUARE, context_crop
from vehicle_gui.vision.plate_outline import CORNER_UNIT

PATCHES, CROPS_PER_PATCH = 20, 2


class Outliner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(convolution(3, 16, 3, 2), convolution(16, 32, 3, 2), convolution(32, 32)),
            *(convolution(32, 64, 3, 2), convolution(64, 64), convolution(64, 96, 3, 2), convolution(96, 64)),
            *(nn.Flatten(), nn.Linear(64 * 18, 192), nn.ReLU(), nn.Linear(192, 11)),
        )

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        return self.layers(image / 64 - 2)


def main(steps: str, *without: str) -> None:
    labels, model = plated_labels(without), Outliner()
    # Plates that are really covered are few, so every step sees one.
    covered = [photo for photo in labels if photo.vehicles[0].covered] or labels

    def losses(step: int) -> Losses:
        dice, crops, wanted, weights = Random(step), [], [], []
        for photo in [*pick(labels, dice, PATCHES - 1), dice.choice(covered)]:
            patch = cut_patch(photo, dice, 0.85 if photo.collection == "fronts" else 0.45, 0.14)
            if patch.is_plate and dice.random() < 0.22:
                cover(patch, dice)
            image = degrade(patch.image, dice)
            # Drawn corners are exact, the teacher's are not, and covered ones are a guess.
            trust = patch.is_plate * (1.0 if patch.drawn else 0.5) * (0.4 if patch.covered else 1.0)
            for _ in range(CROPS_PER_PATCH):
                rough = jittered(patch.corners, dice, dice.choice((0.02, 0.045, 0.075)))
                to_square = cv2.getPerspectiveTransform(np.float32(rough), np.float32(SQUARE))
                moves = (cv2.perspectiveTransform(patch.corners[None], to_square)[0] - SQUARE) / CORNER_UNIT
                crops.append(context_crop(image, rough))
                wanted.append([*moves.ravel(), patch.is_plate, patch.two_rows, patch.covered])
                weights.append([*[trust] * 8, 1, patch.is_plate, patch.is_plate])
        output, wanted, weights = (
            model(pixels(crops)).float(),
            torch.tensor(wanted).float(),
            torch.tensor(weights).float(),
        )
        kinds = functional.binary_cross_entropy_with_logits(output[:, 8:], wanted[:, 8:], weights[:, 8:])
        return {"corners": 2 * ((output - wanted).abs() * weights)[:, :8].mean(), "kind": kinds}

    fit("outliner", model, losses, int(steps), 2e-3)


if __name__ == "__main__":
    main(*sys.argv[1:])
