"""Made-up cameras, vehicles and sightings, stored without running a network.

A vehicle is a number. Sightings of one number look alike, and those of two do not.
"""

import hashlib
import io
import zlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plates import PlateRead
from vehicle_gui.domain.sightings import NewFrame
from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.vehicles import COLOURS, Detection, FrameAnalysis, MakeModel, Vehicle
from vehicle_gui.store import cameras, frames, sightings

START = datetime(2026, 3, 14, 8, tzinfo=UTC)
FRAME_SIZE = (640, 360)
DETECTION = Detection(
    box=Box(172, 60, 296, 240),
    face_box=Box(192, 120, 256, 160),
    plate_corners=((284.0, 222.0), (356.0, 222.0), (356.0, 242.0), (284.0, 242.0)),
    confidence=0.95,
    view="front",
    view_confidence=0.99,
)


def at(hours=0.0, **more):
    """A time after START."""
    return START + timedelta(hours=hours, **more)


def plate_name(number):
    """Plates that are at least two characters apart, with no look-alikes among them."""
    letters = "ACEFHJKLMNPRTUVWXY"
    digits = [number // len(letters) ** place % len(letters) for place in range(5)]
    text = "".join(letters[digit] for digit in digits)
    return f"{text[:2]}{sum(digits) % len(letters) + 11}{text[2:]}"


def signature(vehicle=0, seed=0, noise=0.1, infrared=False):
    """Scattered around the shipped calibration's mean face, so that strangers score about 0."""
    from vehicle_gui.services.calibrate import shipped_verifier

    looks, light = np.random.default_rng([1, vehicle]), np.random.default_rng([2, vehicle, seed])
    maps = shipped_verifier().general.maps
    hog, colour, network = (
        mean * (1 + 0.3 * (looks.normal(size=len(mean)) + light.normal(0, noise, len(mean))))
        for mean in (maps[part].mean for part in ("wnmf", "colour", "network"))
    )
    return Signature(abs(hog), colour * (not infrared), network)


def encoded(image, kind="JPEG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@cache
def face_image(vehicle):
    dice = np.random.default_rng([3, vehicle])
    image = Image.new("RGB", (256, 160), COLOURS[vehicle % len(COLOURS)])
    draw = ImageDraw.Draw(image)
    lamp, grille, bars = dice.integers((30, 30, 4), (60, 56, 12)).tolist()
    draw.rounded_rectangle((128 - grille, 40, 128 + grille, 88), 8, "#222")
    for y in range(44, 86, bars):
        draw.line((132 - grille, y, 124 + grille, y), "#999", 2)
    for left in 10, 246 - lamp:
        draw.rounded_rectangle((left, 42, left + lamp, 54 + bars), bars, "#eef", "#333")
    draw.rectangle((85, 97, 171, 127), (128, 128, 128))
    return image


@cache
def face_jpeg(vehicle):
    return encoded(face_image(vehicle))


@cache
def plate_jpeg(text):
    image = Image.new("RGB", (192, 48), "white")
    ImageDraw.Draw(image).text((96, 24), text, "black", font_size=34, anchor="mm")
    return encoded(image)


def make_vehicle(
    plate="AB12CDE", vehicle=0, seed=0, view="front", confidence=0.99, make_model=None, noise=0.1, **fields
):
    """`confidence` is that of each character. `fields` replace those of the `Vehicle`."""
    made = Vehicle(
        detection=replace(DETECTION, view=view),
        plate=PlateRead(plate, (confidence,) * len(plate)) if plate else None,
        colour=COLOURS[vehicle % len(COLOURS)],
        colour_confidence=0.9,
        quality=0.9,
        signature=signature(vehicle, seed, noise),
        face_jpeg=face_jpeg(vehicle),
        plate_jpeg=plate_jpeg(plate) if plate else None,
        make_model=MakeModel(make_model, 0.95, ((make_model, 0.95),), 1) if make_model else None,
    )
    return replace(made, **fields)


def add_camera(site, name="gate", **fields):
    """The camera of that name, added if it is new."""
    with site.db.write(durable=False) as c:
        known = {camera.name: camera for camera in cameras.all_cameras(c, removed=True)}
        folder = site.folder.parent / f"camera-{len(known)}"
        if name in known:
            return known[name]
        folder.mkdir(exist_ok=True)
        return cameras.add(c, replace(Camera(0, name, str(folder), "UTC"), **fields))


def frame_bytes(vehicles, mark):
    """A picture of the vehicles; `mark` makes its hash its own."""
    image = Image.new("RGB", FRAME_SIZE, "#667")
    for one in vehicles:
        image.paste(Image.open(io.BytesIO(one.face_jpeg)), one.detection.face_box.rounded()[:2])
    return encoded(image, comment=hashlib.sha256(mark.encode()).hexdigest())


def add_frame(
    site,
    vehicles,
    time=START,
    camera="gate",
    file=None,
    time_source="name",
    time_ambiguous=False,
    infrared=False,
    camera_read=None,
    keep=True,
):
    """Stores one frame, keeps its picture, and returns its sightings. `camera` is a name or a Camera."""
    camera = add_camera(site, camera) if isinstance(camera, str) else camera
    mark = f"{camera.name} {time} {file} {[(one.plate, one.signature.hog[:4]) for one in vehicles]}"
    data = frame_bytes(vehicles, mark) if keep else mark.encode()
    sha256 = hashlib.sha256(data).hexdigest()
    file = f"{camera.folder}/{file or f'{time:%Y%m%d-%H%M%S}_{sha256[:6]}.jpg'}"
    frame = NewFrame(camera.id, sha256, file, time, time_source, time_ambiguous)
    analysis = FrameAnalysis(*FRAME_SIZE, infrared, 0.5, tuple(vehicles))
    with site.db.write(durable=False) as c:
        frame_id = frames.add_frame(c, frame, analysis, camera_read)
        if keep:
            site.kept.keep(c, data)
        return sightings.of_frame(c, frame_id)


def add_sighting(site, plate="AB12CDE", vehicle=0, time=START, **options):
    """One vehicle in a frame of its own. Takes the options of `add_frame` and of `make_vehicle`."""
    of_frame = ("camera", "file", "time_source", "time_ambiguous", "infrared", "camera_read", "keep")
    frame_options = {name: options.pop(name) for name in of_frame if name in options}
    seed = options.setdefault("seed", zlib.crc32(time.isoformat().encode()))
    if frame_options.get("infrared"):
        options = {"colour": None, "signature": signature(vehicle, seed, infrared=True)} | options
    (sighting,) = add_frame(site, [make_vehicle(plate, vehicle, **options)], time, **frame_options)
    return sighting


def add_traffic(site, plates=10, visits=3, clones=0, keep=False):
    """Vehicle `n` wears `plate_name(n)` once a day. The first `clones` plates are then worn by another."""
    with site.db.write(durable=False):
        return [
            add_sighting(
                site, plate_name(n), n if day < visits else 10_000 + n, at(24 * day, minutes=5 * n), keep=keep
            )
            for n in range(plates)
            for day in range(visits + (n < clones))
        ]


def add_case(site, plate="AB12CDE", time=START, **options):
    """Two vehicles under one watchlisted plate, so that a case opens whatever the verifier says."""
    from vehicle_gui.services import watchlist
    from vehicle_gui.services.cases import open_cases, update_cases

    for vehicle in 1, 2:
        add_sighting(site, plate, vehicle, time + timedelta(hours=vehicle), **options)
    watchlist.add(site, plate, "stolen")
    update_cases(site)
    return next(case for case in open_cases(site) if case.plate == plate)
