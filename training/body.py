"""Trains the body network: front or rear, and colour, from a vehicle's face and bonnet.

python -m training.body STEPS [SET TO LEAVE OUT ...]
"""

import sys
from random import Random

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.augment import degrade, tilt
from training.backbone import Backbone, convolution
from training.drawn_plates import draw_plate, mount, paint_out
from training.fitting import Losses, fit, pixels
from training.labels import PhotoLabel, load_labels
from training.scenes import photograph, pick
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.vehicles import COLOURS
from vehicle_gui.vision.body import BODY_SIZE, body_corners
from vehicle_gui.vision.plate_crops import rectified

VIEW_BATCH, COLOUR_BATCH = 16, 8
UNKNOWN = -100  # PyTorch's mark for a label that does not count
CHANNELS = ("blue", "green", "red")


class BodyNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.shape = nn.Sequential(
            convolution(160, 256, 1), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(0.2)
        )
        # The backbone has learnt to disregard paint, so colour also gets a path of its own.
        self.paint = nn.Sequential(
            nn.AvgPool2d(4), convolution(3, 32, 1), convolution(32, 32, 1), nn.AvgPool2d(4)
        )
        self.painted = nn.Conv2d(112, 1, 1)
        self.view, self.colour = nn.Linear(256, 1), nn.Linear(256, len(COLOURS))
        self.paint_colour = nn.Sequential(nn.Linear(32, 64), nn.ReLU(), nn.Linear(64, len(COLOURS)))

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        _, middle, coarse = self.backbone(image)
        shape = self.shape(coarse)
        where = self.painted(middle).flatten(2).softmax(-1)
        paint = (self.paint(image / 64 - 2).flatten(2) * where).sum(-1)
        return torch.cat([self.view(shape), self.colour(shape) + self.paint_colour(paint)], 1)


def sample(photo: PhotoLabel, dice: Random, for_colour: bool) -> tuple[np.ndarray, str | None, int]:
    vehicle = dice.choice(photo.vehicles)
    corners = body_corners(Box.between(*vehicle.face))
    centre, width = corners.mean(0), np.ptp(corners[:, 0])
    moved = centre + width * np.array([dice.gauss(0, 0.06), dice.gauss(0, 0.06)])
    corners = (moved + (corners - centre) @ tilt(dice).T * np.exp(dice.gauss(0, 0.16)))[
        dice.choice(([0, 1, 2, 3], [1, 0, 3, 2]))
    ]
    image = rectified(photograph(photo.path), corners, BODY_SIZE)
    # A plate's style gives the set away, and with it the view; so it is often changed.
    if vehicle.corners and (chance := dice.random()) < 0.6:
        frame = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.float32(BODY_SIZE)
        plate = cv2.perspectiveTransform(
            np.array([vehicle.corners]), cv2.getPerspectiveTransform(np.float32(corners), frame)
        )[0]
        plate = plate[[1, 0, 3, 2]] if plate[0, 0] > plate[1, 0] else plate
        if chance < 0.1:
            paint_out(image, plate)
        else:
            mount(image, draw_plate(dice), plate, dice)
    if dice.random() < 0.3:  # cut off by the frame, as in a close-up
        rows, columns = dice.randint(0, 45), dice.randint(1, 36)
        image[:rows] = image[:, : dice.randint(0, 36)] = image[:, -columns:] = 128
    colour = vehicle.colour if for_colour else None
    if colour in CHANNELS and dice.random() < 0.3:
        turn = dice.choice((1, 2))
        image, colour = np.roll(image, turn, 2), CHANNELS[(CHANNELS.index(colour) + turn) % 3]
    return (
        degrade(image, dice, keep_colour=for_colour),
        vehicle.view,
        COLOURS.index(colour) if colour else UNKNOWN,
    )


def main(steps: str, *without: str) -> None:
    labels, model = load_labels(without), BodyNetwork()
    by_view = [[p for p in labels if any(v.view == view for v in p.vehicles)] for view in ("front", "rear")]
    coloured = [photo for photo in labels if photo.vehicles[0].colour]
    rarity = [{"gate": 0.3, "drawn": 0.2}.get(photo.collection, 1) for photo in coloured]

    def losses(step: int) -> Losses:
        dice = Random(step)
        photos = pick(by_view[0], dice, VIEW_BATCH * 3 // 8) + pick(by_view[1], dice, VIEW_BATCH * 5 // 8)
        batch = [sample(photo, dice, False) for photo in photos]
        batch += [sample(photo, dice, True) for photo in dice.choices(coloured, rarity, k=COLOUR_BATCH)]
        images, views, colours = zip(*batch, strict=True)
        output = model(pixels(list(images))).float()
        rear = torch.tensor([0.98 if view == "rear" else 0.02 for view in views])
        known = torch.tensor([float(view is not None) for view in views])
        return {
            "view": functional.binary_cross_entropy_with_logits(output[:, 0], rear, known),
            "colour": 0.5
            * functional.cross_entropy(output[:, 1:], torch.tensor(colours), label_smoothing=0.03),
        }

    fit("body", model, losses, int(steps), 1e-3)


if __name__ == "__main__":
    main(*sys.argv[1:])
