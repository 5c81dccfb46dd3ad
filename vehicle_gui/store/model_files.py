"""A site's trained models: arrays and JSON in one `.npz` file each, never pickles."""

from __future__ import annotations

import json
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vehicle_gui.domain.errors import UserError
from vehicle_gui.store.disk import replacing

if TYPE_CHECKING:
    import numpy as np

_META = "__meta__"


class DamagedModelError(UserError):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path, self.name = path, path.stem

    def __str__(self) -> str:
        return (
            f"The model file {self.path} is {'damaged' if self.path.exists() else 'missing'}."
            " `vehicle-gui doctor --repair` replaces it."
        )


class ModelFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.npz"

    def save(self, name: str, arrays: dict[str, np.ndarray], meta: dict[str, Any]) -> None:
        import numpy as np

        self.folder.mkdir(exist_ok=True)
        text = np.frombuffer(json.dumps(meta, ensure_ascii=False).encode(), np.uint8)
        with replacing(self.path(name)) as partial, partial.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays, **{_META: text})

    def load(self, name: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """The arrays and the JSON. The archive's checksums catch a damaged file."""
        import numpy as np

        try:
            with zipfile.ZipFile(self.path(name)) as archive:
                arrays = {}
                for member in archive.namelist():
                    with archive.open(member) as file:
                        arrays[member.removesuffix(".npy")] = np.lib.format.read_array(file)
            return arrays, json.loads(arrays.pop(_META).tobytes())
        except (
            OSError,
            ValueError,
            KeyError,
            EOFError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise DamagedModelError(self.path(name)) from error

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.npz"))

    def remove(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)
