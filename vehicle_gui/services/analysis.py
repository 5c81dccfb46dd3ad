"""Analyses pictures, without storing anything."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.vehicles import FrameAnalysis
from vehicle_gui.sources import limits

if TYPE_CHECKING:
    from vehicle_gui.services.site import Site
    from vehicle_gui.vision.make_model.classifier import Classifier


def analyse(
    data: bytes, settings: VisionSettings, classifier: Classifier | None, cropped: bool = False
) -> FrameAnalysis:
    """All the work on one frame. It touches neither the store nor Qt, so any thread or machine can do it."""
    from vehicle_gui.vision.analyse import analyse_frame

    analysis = analyse_frame(data, settings, cropped)
    return classifier.label(analysis) if classifier else analysis


def analyse_file(site: Site, path: Path, cropped: bool = False) -> FrameAnalysis:
    from vehicle_gui.services.make_model import ready_classifier

    analysis = _analysis_or_reason(path, VisionSettings(), ready_classifier(site), cropped)
    if isinstance(analysis, str):
        raise UnreadableError(f"{path}: {analysis}")
    return analysis


def analyse_files(
    site: Site,
    paths: Sequence[Path],
    settings: VisionSettings,
    cropped: bool = False,
    progress: Progress = SILENT,
    named: bool = True,
) -> Iterator[FrameAnalysis | str]:
    """In order, on every core. A file that cannot be read gives its reason.

    Without `named`, make and model are left out, and the site's classifier is not even loaded.
    """
    from joblib import delayed

    from vehicle_gui.services.cluster import parallel
    from vehicle_gui.services.make_model import ready_classifier

    classifier = ready_classifier(site, progress) if named else None
    calls = (delayed(_analysis_or_reason)(path, settings, classifier, cropped) for path in paths)
    with parallel() as run, closing(run(calls)) as answers:
        for done, answer in enumerate(answers, 1):
            progress.step("Analysing", done, len(paths))
            yield answer


def _analysis_or_reason(
    path: Path, settings: VisionSettings, classifier: Classifier | None, cropped: bool
) -> FrameAnalysis | str:
    try:
        return analyse(limits.read_within(str(path), limits.IMAGE_BYTES), settings, classifier, cropped)
    except UnreadableError as error:
        return str(error)
    except OSError as error:
        return cannot_open(error)


def cannot_open(error: OSError) -> str:
    return f"It cannot be opened: {error.strerror or error}."
