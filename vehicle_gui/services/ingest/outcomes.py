"""What becomes of an upload."""

import logging
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from vehicle_gui.domain.errors import CancelledError, UnreadableError, UserError
from vehicle_gui.domain.sightings import NewFrame
from vehicle_gui.domain.vehicles import FrameAnalysis
from vehicle_gui.services.analysis import cannot_open
from vehicle_gui.sources.sidecars import Sidecar
from vehicle_gui.sources.times import FrameTime
from vehicle_gui.sources.uploads import Upload, printable

log = logging.getLogger(__name__)

# Some disks keep times in steps of two seconds, so a file this new may be finished without seeming to change.
CLOCK_STEP = timedelta(seconds=3)


@dataclass
class Picture:
    frame: NewFrame
    data: bytes
    analysis: FrameAnalysis | None = None  # None for a frame that the site already has


@dataclass
class Outcome:
    upload: Upload
    arrived: datetime | None
    role: int | None = None  # of the event's picture that gave its sightings earlier
    sidecar: Sidecar = field(default_factory=Sidecar)
    pictures: list[Picture] = field(default_factory=list)
    problem: tuple[str, str] | None = None  # a file, and the reason
    final: bool = True  # False has it tried again even if it does not change
    finished: bool = True  # False for the earlier parts of a video, and for a file that is gone
    gone: bool = False

    @property
    def camera_read(self) -> str | None:
        """A video may show many vehicles, so the plate that it is named after is not used."""
        return None if self.upload.is_video else self.sidecar.plate or self.upload.name.plate

    def read_sidecar(self) -> None:
        """The picture is still read when its sidecar cannot be."""
        try:
            self.sidecar = self.upload.sidecar()
        except FileNotFoundError:
            self.final = False
        except (UnreadableError, OSError) as error:
            self.fail(error, self.upload.sidecar_path)

    def frame(self, sha256: str, time: FrameTime, index: int = 0, seconds: float = 0) -> NewFrame:
        taken, file = time.utc + timedelta(seconds=seconds), printable(self.upload.path)
        return NewFrame(self.upload.camera.id, sha256, file, taken, time.source, time.ambiguous, index)

    def fail(self, error: Exception, path: str | None = None) -> None:
        """Lists the file as a problem, or raises what is no fault of the file's."""
        if isinstance(error, FileNotFoundError) and error.filename == self.upload.path:
            self.finished, self.gone = False, True  # recycled, or its share has gone
            return
        if isinstance(error, UnreadableError):
            reason = str(error)
            self.final &= abs(datetime.now(UTC) - self.upload.modified) > CLOCK_STEP
        elif isinstance(error, UserError | CancelledError):
            raise error
        elif isinstance(error, OSError):
            reason, self.final = cannot_open(error), False
        elif isinstance(error, MemoryError):
            reason, self.final = "There was not enough memory to read it.", False
        else:
            log.error("A file of camera %s could not be analysed", self.upload.camera.name, exc_info=error)
            reason, self.final = f"Its analysis failed ({type(error).__name__}); the log says more.", False
        self.problem = printable(path or self.upload.path), reason
