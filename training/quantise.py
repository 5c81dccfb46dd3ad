"""Turns the reader's heavy layers to 8 bits, which nearly halves its time.

The other networks spend their time in depthwise layers, and gain nothing.
"""

from collections.abc import Iterable
from pathlib import Path
from random import Random

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from training.labels import plated_labels
from training.reader import draw_lines

SAMPLES = 200


class _Samples(CalibrationDataReader):
    def __init__(self, images: Iterable[np.ndarray]) -> None:
        self.feeds = ({"image": image[None]} for image in images)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.feeds, None)


def quantised_reader(model: onnx.ModelProto, scratch: Path) -> onnx.ModelProto:
    # Only the layers that mix channels: rounding the rest costs accuracy and saves little.
    heavy = [node.name for node in model.graph.node if node.op_type == "Conv" and "/mix/" in node.name]
    quantize_static(
        model,
        scratch,
        _Samples(draw_lines(plated_labels(), Random(-1), SAMPLES)[0]),
        nodes_to_quantize=heavy,
        per_channel=True,
        activation_type=QuantType.QUInt8,
        reduce_range=True,  # full weights overflow on processors without VNNI
        extra_options={"CalibMovingAverage": True},
    )
    return onnx.load(scratch)
