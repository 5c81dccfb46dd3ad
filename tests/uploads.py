"""Small camera files that say in a comment what they show, and an analysis that believes them.

With these, tests of scanning run every step but the networks.
"""

import io
import json
import os
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from PIL import Image

from tests import factories
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.vehicles import FrameAnalysis, MakeModel
from vehicle_gui.services import analysis
from vehicle_gui.store import sightings
from vehicle_gui.vision.images import decode

LONG_AGO = factories.START.timestamp()
_BLANK = Image.new("RGB", (64, 36), "gray")
_vehicle = lru_cache(256)(factories.make_vehicle)


def picture(plate="AB12CDE", vehicle=0, mark=0, trouble=None, **options):
    """`vehicle=None` is an empty road. `trouble` is "crash", "hang" or "error"."""
    return factories.encoded(_BLANK, comment=json.dumps([plate, vehicle, mark, trouble]), **options)


def pretend_analysis(data, settings, classifier, cropped=False):
    height, width = decode(data).shape[:2]
    plate, vehicle, _, trouble = json.loads(Image.open(io.BytesIO(data)).info["comment"])
    if trouble == "crash":
        os._exit(70)
    if trouble == "hang":
        time.sleep(600)
    if trouble == "error":
        raise ZeroDivisionError
    return FrameAnalysis(width, height, False, 0.5, () if vehicle is None else (_vehicle(plate, vehicle),))


class NamesByColour:
    """Stands in for a make and model classifier."""

    def label(self, analysis):
        named = (
            replace(one, make_model=MakeModel(f"{one.colour} car", 1, (), 1)) for one in analysis.vehicles
        )
        return replace(analysis, vehicles=tuple(named))


def pretend_command_line():
    """`vehicle-gui` with the pretended analysis, for a process of its own."""
    from vehicle_gui.cli.app import main

    analysis.analyse = pretend_analysis
    main()


PRETEND = ["-c", "from tests.uploads import pretend_command_line; pretend_command_line()"]


def put(camera, name, content, modified=LONG_AGO):
    """`modified=None` leaves the file as just written."""
    path = Path(camera.folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    if modified is not None:
        os.utime(path, (modified, modified))
    return path


def stored(site):
    with site.db.read() as c:
        return sorted(sightings.fetch(c, sightings.SIGHTINGS), key=lambda sighting: sighting.id)


def names(records):
    return sorted(Path(record.file).name for record in records)


def eventually(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


@contextmanager
def watching(site):
    """Gives the list of what the watch has reported."""
    from vehicle_gui.services.watch import watch

    stop, news = threading.Event(), []
    thread = threading.Thread(target=watch, args=(site, Progress(cancelled=stop.is_set), news.append))
    thread.start()
    try:
        yield news
    finally:
        stop.set()
        thread.join()
