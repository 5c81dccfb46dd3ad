"""Everything that the pixels of one frame say. Touches neither Qt nor the store."""

from dataclasses import replace

import cv2
import numpy as np

from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.vehicles import FrameAnalysis, Vehicle
from vehicle_gui.vision.body import is_colourless, look_at_body
from vehicle_gui.vision.detector import Found, find_vehicles
from vehicle_gui.vision.face import cut_face, whole_face
from vehicle_gui.vision.images import decode, jpeg
from vehicle_gui.vision.plate_crops import portrait
from vehicle_gui.vision.plate_reader import read_plate
from vehicle_gui.vision.signature import describe

DEFAULTS = VisionSettings()
# The detector has seen the vehicle from afar, the body network from close by.
DETECTORS_SAY = 0.5


def analyse_frame(data: bytes, settings: VisionSettings = DEFAULTS, cropped: bool = False) -> FrameAnalysis:
    return analyse_image(decode(data), settings, cropped)


def analyse_image(
    image: np.ndarray, settings: VisionSettings = DEFAULTS, cropped: bool = False
) -> FrameAnalysis:
    """`cropped` says that the image is already a face."""
    height, width = image.shape[:2]
    found = [_ready_cut(image)] if cropped else find_vehicles(image)
    thumbnail = cv2.resize(image, (48, 32))
    infrared = is_colourless(thumbnail)
    vehicles = tuple(
        _vehicle(image, one, settings, infrared, cropped)
        for one in found
        if not _ignored(one, image, settings)
    )
    return FrameAnalysis(width, height, infrared, float(thumbnail.mean()) / 255, vehicles)


def _ready_cut(image: np.ndarray) -> Found:
    whole = Box(0, 0, image.shape[1], image.shape[0])
    plated = next((found for found in find_vehicles(image) if found.plate), None)
    return Found(whole, whole, plated.rear_logit if plated else 0.0, 1.0, plated.plate if plated else None)


def _ignored(found: Found, image: np.ndarray, settings: VisionSettings) -> bool:
    """A vehicle stands where its plate does, or its face if it has none."""
    x, y = found.face.centre if found.plate is None else found.plate.corners.mean(0)
    spot = np.clip([x / image.shape[1], y / image.shape[0]], 0, 1)
    return any(zone.contains((spot[0], spot[1])) for zone in settings.ignore_zones)


def _vehicle(
    image: np.ndarray, found: Found, settings: VisionSettings, infrared: bool, cropped: bool
) -> Vehicle:
    body = look_at_body(image, found.face)
    detection = replace(found, rear_logit=DETECTORS_SAY * found.rear_logit + body.rear_logit).detection
    face = whole_face(image, detection.plate_corners) if cropped else cut_face(image, detection)
    return Vehicle(
        detection=detection,
        plate=read_plate(image, found.plate, settings.plate_formats) if found.plate else None,
        colour=None if infrared else body.colour,
        colour_confidence=0.0 if infrared else body.colour_confidence,
        quality=face.quality,
        signature=describe(face),
        face_jpeg=jpeg(face.image),
        plate_jpeg=jpeg(portrait(image, found.plate.corners)) if found.plate else None,
    )
