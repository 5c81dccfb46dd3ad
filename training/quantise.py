"""Turns the layers that mix many channels to 8 bits. Rounding the others costs accuracy and saves little."""

import re
from collections.abc import Iterable
from random import Random

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from training import body, reader, scenes
from training.labels import load_labels, plated_labels
from training.photographs import work_folder

SAMPLES = 200
_LATE_BACKBONE = r"stages\.[12]/.*conv_pw"
HEAVY_LAYERS = {"detector": _LATE_BACKBONE, "body": _LATE_BACKBONE, "reader": "/mix/"}


class _Samples(CalibrationDataReader):
    def __init__(self, images: Iterable[np.ndarray]) -> None:
        self.feeds = ({"image": image[None]} for image in images)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.feeds, None)


def _inputs(name: str) -> list[np.ndarray]:
    """Training pictures, which show how far each layer's values range."""
    dice = Random(-1)
    if name == "reader":
        return reader.draw_lines(plated_labels(), dice, SAMPLES)[0]
    photos = scenes.pick(load_labels(), dice, SAMPLES)
    if name == "body":
        return [body.sample(photo, dice, for_colour=True)[0] for photo in photos]
    return [scenes.draw_scene([photo, dice.choice(photos)], dice).image for photo in photos]


def quantised(name: str, model: onnx.ModelProto) -> onnx.ModelProto:
    if name not in HEAVY_LAYERS:
        return model
    path = work_folder() / f"{name}-8-bit.onnx"
    layers = (node.name for node in model.graph.node if node.op_type == "Conv")
    quantize_static(
        model,
        path,
        _Samples(_inputs(name)),
        nodes_to_quantize=[layer for layer in layers if re.search(HEAVY_LAYERS[name], layer)],
        per_channel=True,
        activation_type=QuantType.QUInt8,
        reduce_range=True,  # full weights overflow on processors without VNNI
        extra_options={"CalibMovingAverage": True},
    )
    return onnx.load(path)
