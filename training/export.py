"""Writes trained networks into `resources/`.

python -m training.export [detector] [outliner] [reader] [body]
"""

import sys
from pathlib import Path

from training.body import BodyNetwork
from training.detector import Detector
from training.fitting import save_halved, to_onnx, trained
from training.outliner import Outliner
from training.quantise import quantised
from training.reader import Reader
from training.scenes import HEIGHT, WIDTH
from vehicle_gui.vision.body import BODY_SIZE
from vehicle_gui.vision.plate_crops import CONTEXT_SIZE, LINE_SIZE

RESOURCES = Path(__file__).parent.parent / "resources"
NETWORKS = {
    "detector": (Detector, (WIDTH, HEIGHT), ["vehicles", "plates"]),
    "outliner": (Outliner, CONTEXT_SIZE, ["outline"]),
    "reader": (Reader, LINE_SIZE, ["characters"]),
    "body": (BodyNetwork, BODY_SIZE, ["body"]),
}


def main(names: list[str]) -> None:
    for name in names or NETWORKS:
        kind, size, outputs = NETWORKS[name]
        model = to_onnx(trained(name, kind()), size, outputs, any_size=name == "detector")
        save_halved(quantised(name, model), RESOURCES / f"{name}.onnx")


if __name__ == "__main__":
    main(sys.argv[1:])
