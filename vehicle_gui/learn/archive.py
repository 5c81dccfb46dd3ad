"""A calibration and its evidence as named arrays and JSON, and back."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from vehicle_gui.domain.verifier import HogSettings, Parameters
from vehicle_gui.learn.calibration import Calibration
from vehicle_gui.learn.thresholds import Evidence
from vehicle_gui.learn.verifier import Bases, Verifier
from vehicle_gui.learn.whitening import Scatter, Space, Whitening

# Nothing else is ever built from a file.
_CLASSES = (Bases, Calibration, Evidence, HogSettings, Parameters, Scatter, Space, Verifier, Whitening)
_BY_NAME = {kind.__name__: kind for kind in _CLASSES}


def pack(calibration: Calibration, evidence: Evidence) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """An array that several folds share is kept once."""
    arrays: dict[str, np.ndarray] = {}
    names: dict[int, str] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := names.setdefault(id(value), f"a{len(names)}")] = value
            return {"array": name}
        if is_dataclass(value):
            return {"class": type(value).__name__} | {
                f.name: plain(getattr(value, f.name)) for f in fields(value)
            }
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        return [plain(item) for item in value] if isinstance(value, tuple) else value

    return arrays, plain({"calibration": calibration, "evidence": evidence})


def unpack(arrays: Mapping[str, np.ndarray], meta: dict[str, Any]) -> tuple[Calibration, Evidence]:
    widened = {
        name: array.astype(np.float32) if array.dtype == np.float16 else array
        for name, array in arrays.items()
    }

    def built(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(built, value))
        if not isinstance(value, dict):
            return value
        if "array" in value:
            return widened[value["array"]]
        members = {key: built(item) for key, item in value.items() if key != "class"}
        return _BY_NAME[value["class"]](**members) if "class" in value else members

    return built(meta["calibration"]), built(meta["evidence"])
