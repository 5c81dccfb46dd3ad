"""Loads the shipped ONNX networks, once each."""

import os
import threading
from functools import cache
from importlib.resources import files

# Read when onnxruntime is imported; its wheels would otherwise open a connection.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

from vehicle_gui.domain.errors import UserError

GPU_PROVIDERS = ("CUDAExecutionProvider", "DmlExecutionProvider")
_loading = threading.Lock()


def network(name: str) -> onnxruntime.InferenceSession:
    """The network in `resources/<name>.onnx`. Threads may share it."""
    with _loading:
        return _loaded(name)


@cache
def _loaded(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Frames run side by side, one to a core; more threads would only fight over the cores.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    gpus = [provider for provider in GPU_PROVIDERS if provider in onnxruntime.get_available_providers()]
    file = files("vehicle_gui.resources") / f"{name}.onnx"
    try:
        return onnxruntime.InferenceSession(file.read_bytes(), options, [*gpus, "CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors have no base class of their own
        raise UserError(f"The network {file} is missing or damaged. Install vehicle-gui again.") from error


def run(name: str, image: np.ndarray) -> list[np.ndarray]:
    """The outputs of a network for one picture."""
    return [output[0] for output in network(name).run(None, {"image": image[None]})]


def chance(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def shares(logits: np.ndarray) -> np.ndarray:
    """Softmax over the last axis."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
