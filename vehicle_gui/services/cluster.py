"""Runs joblib's calls side by side: on a thread per core, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any
from uuid import uuid4

from joblib import Parallel, parallel_config

from vehicle_gui.domain.errors import CancelledError, UserError

# Takes `joblib.delayed` calls, which it draws on any thread as workers come free. Answers come in order.
Run = Callable[[Iterable[Any]], Generator[Any, None, None]]

PATIENCE = 180.0  # seconds without an answer
_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 30


class WorkersDiedError(UserError):
    """Dask gave up a call, because one worker after another died over it."""


@contextmanager
def parallel(scheduler: str | None = None, patience: float = PATIENCE) -> Iterator[Run]:
    """`scheduler` is the address of a Dask scheduler; without one, the calls run on this machine."""
    options = {"n_jobs": -1, "return_as": "generator", "batch_size": 1}
    with one_thread_each():
        if scheduler:
            with _client(scheduler):
                with parallel_config(backend="dask", wait_for_workers_timeout=_FIRST_WORKER_SECONDS):
                    pool = Parallel(timeout=patience, **options)
                yield partial(_on_cluster, pool)
        else:
            with Parallel(backend="threading", **options) as pool:
                yield partial(_answers, pool)


def _answers(pool: Parallel, calls: Iterable[Any]) -> Generator[Any, None, None]:
    wanted = True
    answers = pool(takewhile(lambda _: wanted, calls))
    try:
        for answer in answers:  # noqa: UP028, as `yield from` would abandon the calls under way
            yield answer
    finally:
        # No thread may still be inside a native library when the caller goes on to exit.
        wanted = False
        with suppress(Exception):
            deque(answers, maxlen=0)


def _on_cluster(pool: Parallel, calls: Iterable[Any]) -> Generator[Any, None, None]:
    with _explained():
        yield from _answers(pool, calls)


def republish(old_name: str | None, value: object) -> str | None:
    """Leaves `value` with the scheduler in place of an older one. Returns its name for `published`."""
    from distributed import get_client

    name = None if value is None else f"vehicle-gui-{uuid4()}"
    with _explained():
        if old_name:
            get_client().unpublish_dataset(old_name)
        if name:
            get_client().publish_dataset(value, name=name)
    return name


@lru_cache(maxsize=2)
def published(name: str | None) -> Any:
    """For calls on a worker."""
    from distributed import get_client

    return name and get_client().get_dataset(name)


@contextmanager
def _explained() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except KilledWorker as error:
        raise WorkersDiedError("The Dask cluster's workers keep dying. Check their memory.") from error
    except (UserError, CancelledError):
        raise
    except Exception as error:
        raise UserError(
            f"The Dask cluster has no workers, or stopped answering ({type(error).__name__})."
            " What was stored is safe; start again to go on."
        ) from error


def _client(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("A cluster needs Dask. Install it with: pip install distributed") from None
    try:
        return Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=True)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {scheduler}.") from error


@contextmanager
def one_thread_each() -> Iterator[None]:
    """Calls run side by side, one to a core; the libraries' own threads would only fight over the cores."""
    import cv2
    from threadpoolctl import threadpool_limits

    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        cv2.setNumThreads(before)
