"""The uploads that wait to be taken in."""

import heapq
import os
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from vehicle_gui.services.ingest.survey import place_of
from vehicle_gui.sources.uploads import Upload
from vehicle_gui.store.uploads import Place

# Looking for more files waits at this many, which bounds the memory that a large archive takes.
FULL = 50_000


class Waiting(NamedTuple):
    rank: tuple[int, int]
    upload: Upload
    arrived: datetime | None  # by our clock, if a watch saw it come


class Backlog:
    """The latest arrivals go first, then old files in the order they were found. Thread-safe."""

    def __init__(self) -> None:
        self.filled = threading.Event()  # set while anything waits
        self._lock = threading.Lock()
        self._waiting: dict[Place, Waiting] = {}
        self._order: list[tuple[tuple[int, int], Place]] = []
        self._counts: Counter[int] = Counter()
        self._serial = count(1)
        self._missed: defaultdict[int, set[str]] = defaultdict(set)

    def __len__(self) -> int:
        return len(self._waiting)

    def of_camera(self, camera_id: int) -> int:
        return self._counts[camera_id]

    def add(self, uploads: Iterable[Upload], just_arrived: bool = False) -> None:
        with self._lock:
            group, arrived = (-next(self._serial), datetime.now(UTC)) if just_arrived else (0, None)
            for upload in uploads:
                earlier = self._waiting.get(place_of(upload))
                if earlier and (not just_arrived or earlier.upload.stamp == upload.stamp):
                    self._waiting[place_of(upload)] = earlier._replace(upload=upload)
                else:
                    self._put(Waiting((group, next(self._serial)), upload, arrived))

    def put_back(self, waiting: Waiting) -> None:
        """In its old place, unless a newer version of it has come."""
        with self._lock:
            if place_of(waiting.upload) not in self._waiting:
                self._put(waiting)

    def pop(self) -> Waiting | None:
        with self._lock:
            while self._order:
                rank, place = heapq.heappop(self._order)
                if (waiting := self._waiting.get(place)) and waiting.rank == rank:
                    del self._waiting[place]
                    self._counts[place.camera_id] -= 1
                    return waiting
            self.filled.clear()
            return None

    def miss(self, uploads: Iterable[Upload]) -> None:
        """Notes uploads that were gone when their turn came: their share may only have blinked."""
        with self._lock:
            for upload in uploads:
                self._missed[upload.camera.id].add(os.path.dirname(upload.path))

    def take_missed_folders(self, camera_id: int) -> set[str]:
        with self._lock:
            return self._missed.pop(camera_id, set())

    def drop(self, camera_id: int) -> None:
        with self._lock:
            self._waiting = {
                place: one for place, one in self._waiting.items() if place.camera_id != camera_id
            }
            self._order = sorted((one.rank, place) for place, one in self._waiting.items())
            del self._counts[camera_id]

    def _put(self, waiting: Waiting) -> None:
        place = place_of(waiting.upload)
        self._counts[place.camera_id] += place not in self._waiting
        self._waiting[place] = waiting
        heapq.heappush(self._order, (waiting.rank, place))
        self.filled.set()
