"""The trained classifier. It runs without scikit-learn, and is saved as arrays and JSON."""

from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, Self

import numpy as np

from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.domain.vehicles import FrameAnalysis, MakeModel, Vehicle
from vehicle_gui.learn.boe.coded_svm import CodedSvm
from vehicle_gui.learn.boe.expressions import Dictionary
from vehicle_gui.learn.boe.open_set import NAMED_FROM, Examples, Namer
from vehicle_gui.vision.make_model.features import Encoder
from vehicle_gui.vision.make_model.look import Framing

FOLDS = 4


def vehicle_id(text: str) -> int:
    """A plate, or whatever else tells a vehicle, as a positive number. Models hold no plate text."""
    return int.from_bytes(blake2b(plate_key(text).encode(), digest_size=8).digest()) >> 1


def _stated(confidence: float) -> float:
    """Only an operator's label is certain."""
    return min(round(float(confidence), 4), 0.99)


@dataclass(frozen=True, eq=False)
class Classifier:
    encoder: Encoder
    names: tuple[str, ...]
    models: Namer
    # A registry also teaches makes, which are named where the model cannot be.
    make_names: tuple[str, ...]
    makes: Namer | None
    # (examples,) True where the label came from the plate's registry row, which must not vouch for itself.
    registered: np.ndarray
    # Under the paper's codes SVMs choose the model: one for each fold of vehicles, then one that saw all.
    svms: tuple[CodedSvm, ...] = ()
    version: int = 0

    @property
    def vehicles(self) -> dict[str, int]:
        """How many taught each name that can be given."""
        of_makes = zip(self.make_names, self.makes.vehicles.tolist(), strict=True) if self.makes else ()
        return dict(of_makes) | dict(zip(self.names, self.models.vehicles.tolist(), strict=True))

    def label(self, analysis: FrameAnalysis) -> FrameAnalysis:
        def named(one: Vehicle) -> Vehicle:
            plate = one.plate.text if one.plate else None
            return replace(one, make_model=self.name(one.face_jpeg, plate))

        return replace(analysis, vehicles=tuple(map(named, analysis.vehicles)))

    def encode(self, jpeg: bytes) -> np.ndarray:
        return self.encoder.short(self.encoder.look(jpeg))

    def _encode_for_namers(self, jpeg: bytes) -> np.ndarray:
        """Gives the same answers as `encode` where nothing is left out, and reads far less memory."""
        basis, axes = self._shortcut
        return basis @ (axes @ self.encoder.long(self.encoder.look(jpeg)))

    @cached_property
    def _shortcut(self) -> tuple[np.ndarray, np.ndarray]:
        basis = np.linalg.qr(np.hstack([one.directions for one in (self.models, self.makes) if one]))[0]
        return basis, basis.T @ self.encoder.axes

    def name(self, jpeg: bytes, plate: str | None = None) -> MakeModel:
        """What the registry taught through `plate` is left out of the answer."""
        vehicle = vehicle_id(plate) if plate else 0
        own = self.registered & (self.models.examples.vehicles == vehicle)
        row = (self.encode(jpeg) if self.svms or own.any() else self._encode_for_namers(jpeg))[None]
        confidences = self.models.confidences(self.models.evidence(row, np.flatnonzero(own)))[0]
        ranking = (
            self.svms[vehicle % FOLDS if own.any() else FOLDS].posteriors(row)[0]
            if self.svms
            else confidences
        )
        top = tuple((self.names[at], _stated(confidences[at])) for at in np.argsort(-ranking)[:3])
        name, confidence = top[0]
        if self.makes is not None and confidence < NAMED_FROM:
            evidence = self.makes.evidence(row, np.flatnonzero(own[self.registered]))
            (by_make,) = self.makes.confidences(evidence)
            if by_make.max() >= NAMED_FROM:
                name, confidence = self.make_names[by_make.argmax()], _stated(by_make.max())
        return MakeModel(name if confidence >= NAMED_FROM else None, confidence, top, self.version)

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        encoder, examples = self.encoder, self.models.examples
        arrays = {
            **{field.name: getattr(examples, field.name) for field in fields(Examples)},
            **{field.name: getattr(encoder.dictionary, field.name) for field in fields(Dictionary)},
            "mean": encoder.mean,
            "spread": encoder.spread,
            "axes": encoder.axes.astype(np.float16),
            "registered": self.registered,
        }
        for name, namer in ("models", self.models), ("makes", self.makes):
            if namer is not None:
                arrays |= {f"{name}_labels": namer.labels, f"{name}_coefficients": namer.coefficients}
        if self.svms:
            arrays |= {"code": self.svms[0].code, "svms": np.stack([svm.weights for svm in self.svms])}
        return arrays, {
            "recipe": asdict(encoder.recipe),
            "framing": asdict(encoder.framing),
            "names": self.names,
            "makes": self.make_names,
        }

    @classmethod
    def restore(cls, arrays: dict[str, np.ndarray], meta: dict[str, Any], version: int) -> Self:
        dictionary = Dictionary(*(arrays[field.name] for field in fields(Dictionary)))
        examples = Examples(*(arrays[field.name] for field in fields(Examples)))
        axes = arrays["axes"].astype(np.float32)

        def namer(name: str, examples: Examples) -> Namer:
            return Namer(examples, arrays[f"{name}_labels"], arrays[f"{name}_coefficients"])

        return cls(
            Encoder(
                Recipe(**meta["recipe"]),
                dictionary,
                arrays["mean"],
                arrays["spread"],
                axes,
                Framing(**meta["framing"]),
            ),
            tuple(meta["names"]),
            namer("models", examples),
            tuple(meta["makes"]),
            namer("makes", examples.among(np.flatnonzero(arrays["registered"]))) if meta["makes"] else None,
            arrays["registered"],
            tuple(CodedSvm(arrays["code"], weights) for weights in arrays.get("svms", ())),
            version,
        )
