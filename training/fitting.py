"""The training loop and the ONNX export that all our networks share."""

import copy
import io
import math
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import nn

from training.photographs import work_folder

Losses = dict[str, torch.Tensor]


def pixels(images: list[np.ndarray]) -> torch.Tensor:
    return torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2).float()


def fit(name: str, model: nn.Module, losses: Callable[[int], Losses], steps: int, rate: float) -> None:
    """Trains on `losses(step)`, keeping a running average of the weights. Resumes from its checkpoint."""
    torch.set_num_threads(1)  # on a busy machine one thread beats several
    cv2.setNumThreads(0)
    model.to(memory_format=torch.channels_last).train()
    pretrained = {id(p) for key, p in model.named_parameters() if key.startswith("backbone.")}
    groups = [
        {
            "params": [p for p in model.parameters() if p.requires_grad and (id(p) in pretrained) == old],
            "share": share,
        }
        for old, share in ((False, 1.0), (True, 0.4))
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    average, checkpoint, first = copy.deepcopy(model), work_folder() / f"{name}.pt", 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(state["model"])
        average.load_state_dict(state["average"])
        optimiser.load_state_dict(state["optimiser"])
        first = state["step"]
    history, saved = [], time.monotonic()
    for step in range(first, steps):
        for group in optimiser.param_groups:
            fall = min(1, 0.02 + math.sin(math.pi / 2 * min(1, 1.6 * (1 - step / steps))) ** 2)
            group["lr"] = rate * group["share"] * min(1, (step + 1) / 60) * fall
        with torch.autocast("cpu", torch.bfloat16):
            parts = losses(step)
        optimiser.zero_grad()
        sum(parts.values()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5.0, foreach=True)
        optimiser.step()
        history.append([part.item() for part in parts.values()])
        if step % 4 == 0:
            for kept, now in zip(average.state_dict().values(), model.state_dict().values(), strict=True):
                if kept.is_floating_point():
                    kept.lerp_(now, max(0.03, 40 / (step + 40)))
        if time.monotonic() - saved > 60 or step == steps - 1:
            state = {"model": model.state_dict(), "average": average.state_dict(), "step": step + 1}
            torch.save(state | {"optimiser": optimiser.state_dict()}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            means = ", ".join(
                f"{key} {mean:.3f}" for key, mean in zip(parts, np.mean(history, 0), strict=True)
            )
            print(f"{name} {step + 1}/{steps}: {means}", flush=True)
            history, saved = [], time.monotonic()


def trained(name: str, model: nn.Module) -> nn.Module:
    """`model` with the averaged weights of its latest checkpoint."""
    model.load_state_dict(torch.load(work_folder() / f"{name}.pt", weights_only=True)["average"])
    return model.eval()


class _FromImage(nn.Module):
    """Takes OpenCV's bytes as they are, which spares the app a conversion in Python."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        return self.model(image.permute(0, 3, 1, 2).float())


def to_onnx(
    model: nn.Module, size: tuple[int, int], outputs: list[str], any_size: bool = False, channels: int = 3
) -> onnx.ModelProto:
    """The input is `image`: one picture of width and height `size`, as (1, h, w, channels) bytes."""
    file = io.BytesIO()
    torch.onnx.export(
        _FromImage(model).eval(),
        (torch.zeros(1, size[1], size[0], channels, dtype=torch.uint8),),
        file,
        input_names=["image"],
        output_names=outputs,
        dynamic_axes={"image": {1: "height", 2: "width"}} if any_size else None,
        opset_version=20,
        dynamo=False,
    )
    return onnx.load_from_string(file.getvalue())


def save_halved(model: onnx.ModelProto, path: Path) -> None:
    """Stores the weights in 16 bits. onnxruntime widens them once, when it loads the file."""
    for weight in model.graph.initializer:
        values = onnx.numpy_helper.to_array(weight)
        if values.dtype == np.float32 and values.size > 1024:
            name = weight.name
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(
                0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            )
    onnx.save(model, path.with_suffix(".part"), format="protobuf")
    path.with_suffix(".part").replace(path)
