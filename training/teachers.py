"""Ask two large models for the labels that the photographs lack.

    python -m training.teachers vehicles    # DETR: a box for every vehicle
    python -m training.teachers text        # RapidOCR: every line of text, with its corners

Answers are appended to a JSON-lines file, so a stopped run resumes.
"""

import json
import os
import sys
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from training.photographs import Photograph, labelled_box, photographs, work_folder

Teacher = Callable[[Photograph], list[dict[str, Any]]]
VEHICLE_CLASSES = {"car", "motorcycle", "bus", "truck"}


def vehicle_teacher() -> Teacher:
    import torch
    from transformers import DetrForObjectDetection

    torch.set_num_threads(1)
    model = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50").eval()
    model = model.to(memory_format=torch.channels_last)
    classes = [index for index, name in model.config.id2label.items() if name in VEHICLE_CLASSES]
    mean, spread = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])

    def label(photo: Photograph) -> list[dict[str, Any]]:
        image = cv2.imread(str(photo.path))
        height, width = image.shape[:2]
        scale = (608 if max(height, width) > 700 else 416) / max(height, width)
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        pixels = torch.from_numpy((small[..., ::-1] / np.float32(255) - mean) / spread)
        with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16):
            answer = model(pixel_values=pixels.permute(2, 0, 1)[None])
        scores = answer.logits[0].float().softmax(-1)[:, classes].sum(-1).numpy()
        boxes = answer.pred_boxes[0].float().numpy() * (width, height, width, height)
        return [
            {"score": float(score), "box": [x - w / 2, y - h / 2, x + w / 2, y + h / 2]}
            for score, (x, y, w, h) in zip(scores, boxes.tolist(), strict=True)
            if score > 0.2
        ]

    return label


def text_teacher() -> Teacher:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    reader = RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.text_score": 0.3,
            "Det.limit_side_len": 32,
            "Det.limit_type": "min",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )

    def lines(image: np.ndarray, origin: np.ndarray, scale: float) -> list[dict[str, Any]]:
        answer = reader(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))
        if answer.boxes is None:
            return []
        return [
            {"corners": (corners / scale + origin).tolist(), "text": text, "score": float(score)}
            for corners, text, score in zip(answer.boxes, answer.txts, answer.scores, strict=True)
        ]

    def label(photo: Photograph) -> list[dict[str, Any]]:
        if "make_model" in photo.rows[0]:  # their plates are greyed out
            return []
        image = cv2.imread(str(photo.path))
        boxes = [box for row in photo.rows if (box := labelled_box(row))]
        if not boxes:
            return lines(image, np.zeros(2), 512 / max(image.shape))
        found = []
        for left, top, right, bottom in boxes:
            width = right - left
            x, y = max(0, int(left - 0.4 * width)), max(0, int(top - 0.4 * width))
            crop = image[y : int(bottom + 0.4 * width), x : int(right + 0.4 * width)]
            found += lines(crop, np.array([x, y]), 150 / width)
        return found

    return label


def answers(name: str) -> dict[str, list[dict[str, Any]]]:
    """What the teacher `name` has said so far, by photograph key."""
    path = work_folder() / f"teacher-{name}.jsonl"
    return dict(map(json.loads, path.read_text().splitlines())) if path.exists() else {}


def main(name: str) -> None:
    teacher, done = {"vehicles": vehicle_teacher, "text": text_teacher}[name](), answers(name)
    with (work_folder() / f"teacher-{name}.jsonl").open("a") as file:
        for photo in photographs("train"):
            if photo.key not in done:
                print(json.dumps([photo.key, teacher(photo)]), file=file, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
