"""The site's rotating log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.store.database import StoreError

LOG_BYTES = 2_000_000
OLD_LOGS = 4

_log = logging.getLogger("vehicle_gui")


def log_file(folder: Path) -> Path:
    return folder / "logs" / "vehicle-gui.log"


class _SiteLog(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk, or another process that holds the file, must not stop the work."""


@contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    """While this is open, the package's loggers write to the site's log, with any fault that ends it."""
    path = log_file(folder)
    path.parent.mkdir(exist_ok=True)
    handler = _SiteLog(
        path,
        maxBytes=LOG_BYTES,
        backupCount=OLD_LOGS,
        encoding="utf-8",
        errors="backslashreplace",
        delay=True,
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    _log.setLevel(logging.INFO)
    _log.addHandler(handler)
    try:
        yield
    except StoreError as error:
        _log.error("%s", error)
        raise
    except (UserError, CancelledError, BrokenPipeError):
        raise
    except Exception as error:
        if not hasattr(error, "exit_code"):  # the command line's own way to stop
            _log.exception("Stopped by an unexpected error")
        raise
    finally:
        _log.removeHandler(handler)
        with suppress(OSError):  # its last lines may find no room either
            handler.close()


def scrub(folder: Path, change: Callable[[str], str]) -> None:
    """Rewrites the logs in place, since a running program may be appending to one."""
    for path in log_file(folder).parent.glob(f"{log_file(folder).name}*"):
        text = path.read_text("utf-8", errors="replace")
        if (scrubbed := change(text)) != text:
            path.write_text(scrubbed, "utf-8")
