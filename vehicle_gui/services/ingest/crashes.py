"""Keeps a file that crashes a native library from stopping the scan twice.

While a file is worked on, a marker names it. A marker that is still there on the next run means
that the process died meanwhile: by this file, or by an ordinary kill or power cut. So the file is
tried in a process of its own, and only if that one dies while we live is the file to blame.
"""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.store.database import explained

T = TypeVar("T")

PATIENCE = 120.0  # seconds for one picture in a process of its own
_START_SECONDS = 300.0


class Markers:
    def __init__(self, site_folder: Path) -> None:
        self._folder = os.path.join(site_folder, "reading")
        with explained(site_folder):
            os.makedirs(self._folder, exist_ok=True)

    def left(self, name: str) -> bool:
        return os.path.exists(os.path.join(self._folder, name))

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(self._folder, name))

    @contextmanager
    def marked(self, name: str) -> Iterator[None]:
        with explained(self._folder):
            os.close(os.open(os.path.join(self._folder, name), os.O_CREAT | os.O_WRONLY, 0o600))
        try:
            yield
        finally:
            self.remove(name)


def isolated(progress: Progress, seconds: float, function: Callable[..., T], *arguments: Any) -> T:
    """Calls `function` in a new process. Raises UnreadableError if it hangs, or dies there twice."""
    context = get_context("spawn")
    for _ in range(2):
        ours, theirs = context.Pipe()
        child = context.Process(target=_serve, args=(theirs,), daemon=True)
        child.start()
        theirs.close()
        try:
            try:
                _receive(ours, progress, _START_SECONDS)
            except (EOFError, ConnectionError, UnreadableError):
                raise ChildProcessError("a process to read it in did not start") from None
            with suppress(EOFError, ConnectionError):
                ours.send((function, arguments))
                answer = _receive(ours, progress, seconds)
                if isinstance(answer, Exception):
                    raise answer
                return answer
        finally:
            child.kill()
            child.join()
            ours.close()
    raise UnreadableError("Reading the file crashes the program, or takes more memory than there is.")


def _receive(pipe: Connection, progress: Progress, seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    while not pipe.poll(0.1):
        progress.check()
        if time.monotonic() > deadline:
            raise UnreadableError(f"Reading the file took more than {seconds:.0f} seconds.")
    return pipe.recv()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches us too; the parent deals with it
    with suppress(EOFError, ConnectionError):
        pipe.send("ready")
        function, arguments = pipe.recv()
        try:
            answer = function(*arguments)
        except Exception as error:
            answer = error
        pipe.send(answer)
