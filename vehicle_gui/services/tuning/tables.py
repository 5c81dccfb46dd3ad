"""Measurements as rows, for the command line and for exported files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vehicle_gui.domain.verifier import Parameters
from vehicle_gui.learn.rates import Rate
from vehicle_gui.services.export import exporting, write_csv
from vehicle_gui.services.site import Site
from vehicle_gui.services.tuning.measurement import Measurement, steps
from vehicle_gui.store import audit

Row = dict[str, Any]


class Figure(NamedTuple):
    figure: str
    value: float | None  # a share, except for the threshold and the cases per day
    low: float | None = None
    high: float | None = None
    errors: int | None = None
    total: int | None = None


def figures(measurement: Measurement, threshold: float) -> list[Figure]:
    """What the Tuning page shows."""
    reading, traffic = measurement.at(threshold), measurement.traffic
    unjudged = traffic.not_comparable / traffic.passages if traffic.passages else None
    return [
        Figure("threshold", threshold),
        _figure("missed-clones", reading.missed_clones),
        _figure("missed-twins", reading.missed_twins),
        _figure("false-alarms", reading.false_alarms),
        _figure("plates-flagged", reading.plates_flagged),
        Figure("cases-per-day", *reading.cases_per_day or (None, None, None)),
        Figure("not-comparable", unjudged, None, None, traffic.not_comparable, traffic.passages),
        Figure("equal-error", measurement.curve.equal_error_rate),
        Figure("equal-error-wnmf", measurement.wnmf_curve.equal_error_rate),
    ]


def breakdown(measurement: Measurement, threshold: float) -> Iterator[tuple[str, Figure]]:
    """Both rates for each kind of light and each pair of cameras."""
    for group in measurement.groups:
        yield group.name, _figure("missed-clones", group.missed_clones.at(threshold))
        yield group.name, _figure("false-alarms", group.false_alarms.at(threshold))


def _figure(name: str, rate: Rate) -> Figure:
    return (
        Figure(name, rate.value, rate.low, rate.high, rate.errors, rate.total)
        if rate.total
        else Figure(name, None)
    )


def curve_rows(active: Measurement, retrained: Measurement | None = None) -> list[Row]:
    """The numbers behind the plots. The counts of pairs are the histograms: up to the next threshold."""
    rows = []
    for name, measurement in ("active", active), ("retrained", retrained):
        if measurement is None:
            continue
        at, columns = steps(measurement.curve), dict[str, np.ndarray]()
        for title, rate in (
            ("far", measurement.missed_clones),
            ("frr", measurement.false_alarms),
            ("twins_far", measurement.missed_twins),
            ("plates_flagged", measurement.plates_flagged),
        ):
            names = title, f"{title}_low", f"{title}_high"
            values = (rate.share(at), *rate.band(at)) if len(rate.scores) else np.full((3, len(at)), None)
            columns |= dict(zip(names, values, strict=True))
        columns |= {"wnmf_far": measurement.wnmf_curve.far(at), "wnmf_frr": measurement.wnmf_curve.frr(at)}
        for title in "genuine", "impostor":
            scores = getattr(measurement.curve, title)
            columns[f"{title}_pairs"] = np.diff(np.searchsorted(scores, at), append=len(scores))
        rows += [
            {"verifier": name, "threshold": at.item(step)}
            | {key: its.item(step) for key, its in columns.items()}
            for step in range(len(at))
        ]
    return rows


def search_rows(errors: Mapping[Parameters, float]) -> list[Row]:
    cells = sorted(errors, key=lambda cell: (cell.r, cell.alpha, cell.beta))
    return [
        {"r": cell.r, "alpha": cell.alpha, "beta": cell.beta, "far_plus_frr": errors[cell]} for cell in cells
    ]


def export(site: Site, path: Path, content: bytes | Sequence[Row]) -> None:
    """Writes a picture's bytes, or rows as CSV."""
    if isinstance(content, bytes):
        with exporting(path) as partial:
            partial.write_bytes(content)
    else:
        write_csv(path, list(content[0]), (list(row.values()) for row in content))
    with site.db.write() as c:
        audit.record(c, site.operator, "export", {"list": "tuning"})
