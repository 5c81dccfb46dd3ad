"""Fine-tunes PP-OCRv6's small recogniser on plates, with its output cut to the plate alphabet.

python -m training.reader STEPS [SET TO LEAVE OUT ...]
"""

import sys
from importlib.resources import files
from random import Random

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from training.augment import degrade
from training.fitting import Losses, fit, pixels
from training.labels import PhotoLabel, plated_labels
from training.plate_patches import cut_patch, jittered
from training.scenes import pick
from vehicle_gui.domain.plates import ALPHABET
from vehicle_gui.vision.plate_crops import line_crop

BATCH = 16
FROZEN_BLOCKS = 3
# Channels in and out, and whether the block weighs its channels first.
BLOCKS = (
    *((96, 96, True), (96, 96, False), (96, 96, False), (96, 192, False)),
    *((192, 192, True), (192, 192, False)) * 3,
    *((192, 384, False), (384, 384, True), (384, 384, False)),
)


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, weighs: bool, hidden: int) -> None:
        super().__init__()
        self.keeps_shape = inputs == outputs
        self.spread = nn.Conv2d(inputs, inputs, 3, 1, 1, groups=inputs).requires_grad_(False)
        squeeze = nn.Conv2d(inputs, inputs // 4, 1), nn.ReLU(), nn.Conv2d(inputs // 4, inputs, 1)
        self.weigh = nn.Sequential(nn.AdaptiveAvgPool2d(1), *squeeze, nn.Hardsigmoid()) if weighs else None
        self.mix = nn.Sequential(nn.Conv2d(inputs, hidden, 1), nn.GELU(), nn.Conv2d(hidden, outputs, 1))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        features = self.spread(features)
        if self.weigh:
            features = features * self.weigh(features)
        return features + self.mix(features) if self.keeps_shape else self.mix(features[:, :, ::2])


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(120), nn.Linear(120, 360))
        self.answer = nn.Linear(120, 120)
        self.mix = nn.Sequential(nn.LayerNorm(120), nn.Linear(120, 240), nn.SiLU(), nn.Linear(240, 120))

    def forward(self, steps: torch.Tensor) -> torch.Tensor:
        heads = self.ask(steps).reshape(-1, steps.shape[1], 3, 8, 15).permute(2, 0, 3, 1, 4)
        steps = steps + self.answer(
            functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
        )
        return steps + self.mix(steps)


def normed(layer: nn.Conv2d) -> nn.Module:
    return nn.Sequential(layer, nn.BatchNorm2d(120), nn.SiLU())


class Reader(nn.Module):
    """A line of text -> logits (n, steps, blank and `ALPHABET`). Layers are declared in PP-OCRv6's order."""

    def __init__(self, narrow: bool = True) -> None:
        super().__init__()
        widths = [
            inputs * (1 if narrow and at >= FROZEN_BLOCKS else 2) for at, (inputs, *_) in enumerate(BLOCKS)
        ]
        pad = nn.ZeroPad2d((0, 1, 0, 1))
        self.first = nn.Sequential(nn.Conv2d(3, 48, 3, 2, 1), nn.ReLU(), pad)
        self.branch = nn.Sequential(nn.Conv2d(48, 24, 2), nn.ReLU(), pad, nn.Conv2d(24, 48, 2), nn.ReLU())
        self.blocks = nn.Sequential(
            nn.Sequential(nn.Conv2d(96, 48, 3, 2, 1), nn.ReLU(), nn.Conv2d(48, 96, 1), nn.ReLU()),
            *(Block(*block, hidden) for block, hidden in zip(BLOCKS, widths, strict=True)),
        )
        self.skip, self.reduce = (normed(nn.Conv2d(384, 120, 1, bias=False)) for _ in range(2))
        self.local = normed(nn.Conv2d(120, 120, (1, 7), padding=(0, 3), groups=120, bias=False))
        self.attend = nn.Sequential(Attention(), Attention(), nn.LayerNorm(120, 1e-6))
        self.characters = nn.Linear(120, 1 + len(ALPHABET))
        for frozen in self.first, self.branch, self.blocks[: 1 + FROZEN_BLOCKS]:
            frozen.requires_grad_(False)

    def train(self, mode: bool = True) -> "Reader":
        return super().train(False)  # batches are too small to keep statistics of their own

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        first = self.first(image / 127.5 - 1)
        features = self.blocks(torch.cat([functional.max_pool2d(first, 2, 1), self.branch(first)], 1))
        features = functional.avg_pool2d(features, (3, 2))
        reduced = self.reduce(features)
        steps = self.attend((reduced + self.local(reduced)).flatten(2).transpose(1, 2))
        return self.characters(steps + self.skip(features).flatten(2).transpose(1, 2))


def pretrained() -> Reader:
    """PP-OCRv6's weights, as the rapidocr package carries them."""
    source = onnx.load(str(files("rapidocr") / "models/PP-OCRv6_rec_small.onnx"))
    stored = {
        tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in source.graph.initializer
    }
    for node in source.graph.node:
        if node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]]
    weights = [
        stored[name].T if node.op_type == "MatMul" else stored[name]
        for node in source.graph.node
        for name in node.input
        if node.op_type != "Identity" and name in stored and stored[name].numel() >= 24
    ]
    known = next(entry.value for entry in source.metadata_props if entry.key == "character").split("\n")
    kept = [0, *(1 + known.index(character) for character in ALPHABET)]
    weights[-2:] = [weight[kept] for weight in weights[-2:]]
    model = Reader(narrow=False)
    places = [place for key, place in model.state_dict().items() if "num_batches" not in key]
    for place, weight in zip(places, weights, strict=True):
        place.copy_(weight.reshape(place.shape))
    return model


@torch.no_grad()
def narrowed(wide: Reader, lines: torch.Tensor) -> Reader:
    """Plates need less than all the world's print. So the later blocks keep the half of their hidden
    channels that counts most on `lines`, and least squares has those stand in for the others."""
    seen = []
    for block in wide.blocks[1 + FROZEN_BLOCKS :]:
        first, activation, last = block.mix
        hook = activation.register_forward_hook(lambda _, __, output: seen.append(output))
        wide(lines)
        hook.remove()
        hidden, weight = seen.pop().transpose(0, 1).flatten(1).T, last.weight.flatten(1)
        kept = (hidden.std(0) * weight.norm(dim=0)).topk(first.in_channels).indices
        given = functional.pad(hidden[:, kept], (0, 1), value=1).double()
        products = given.T @ given + 1e-3 * torch.eye(given.shape[1])
        fitted = torch.linalg.solve(products, given.T @ (hidden @ weight.T + last.bias).double()).float()
        first.weight.data, first.bias.data = first.weight[kept], first.bias[kept]
        last.weight.data, last.bias.data = fitted[:-1].T[..., None, None].contiguous(), fitted[-1]
    model = Reader()
    model.load_state_dict(wide.state_dict())
    return model


def draw_lines(
    labels: list[PhotoLabel], dice: Random, count: int
) -> tuple[list[np.ndarray], list[list[int]]]:
    """Lines as the app cuts them, and their characters' places among the reader's outputs."""
    lines, texts = [], []
    for photo in pick(labels, dice, 3 * count):
        patch = cut_patch(photo, dice, 0.95 if photo.collection == "fronts" else 0.58, 0.02)
        if patch.text is not None and set(patch.text) <= set(ALPHABET):
            corners = jittered(patch.corners, dice, 0.015)
            lines.append(line_crop(degrade(patch.image, dice), corners, patch.two_rows))
            texts.append([1 + ALPHABET.index(character) for character in patch.text])
        if len(lines) == count:
            break
    return lines, texts


def main(steps: str, *without: str) -> None:
    labels = plated_labels(without)
    model = narrowed(pretrained().eval(), pixels(draw_lines(labels, Random(-1), 160)[0]))

    def losses(step: int) -> Losses:
        lines, texts = draw_lines(labels, Random(step), BATCH)
        chances = model(pixels(lines)).float().log_softmax(-1).transpose(0, 1)
        wanted = torch.tensor([index for text in texts for index in text])
        lengths = [len(chances)] * len(texts), [len(text) for text in texts]
        each = functional.ctc_loss(chances, wanted, *lengths, reduction="none", zero_infinity=True)
        # Some lines are past reading, and some labels are wrong: neither may rule the step.
        return {"text": (4 * torch.log1p(each / 4)).mean()}

    fit("reader", model, losses, int(steps), 1.5e-4)


if __name__ == "__main__":
    main(*sys.argv[1:])
