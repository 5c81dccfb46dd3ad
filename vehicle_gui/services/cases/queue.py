"""The lists of cases."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from vehicle_gui.domain.cases import Case, CaseCounts, CaseFilter
from vehicle_gui.services.export import write_csv
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, cases

_FIELDS = (
    "id",
    "plate",
    "reasons",
    "sightings",
    "strength",
    "time",
    "maybe_misread",
    "waiting",
    "verdict",
    "taken_by",
)


class ReviewSettings(BaseModel):
    """The queue, and the `travel` rule."""

    cases_per_day: int = Field(
        0,
        ge=0,
        le=100_000,
        title="Cases a day",
        description="The queue holds this many of each day's strongest cases; the rest wait. 0 queues all.",
    )
    top_speed: int = Field(
        200,
        ge=30,
        le=500,
        title="Top speed (km/h)",
        description="No vehicle covers the straight line between two cameras faster than this.",
    )
    clock_error: int = Field(
        120,
        ge=0,
        le=7200,
        title="Clock error (s)",
        description="Added to every trip's time. A camera that is further off gives no travel finding.",
    )


def set_review_settings(site: Site, values: ReviewSettings) -> None:
    """`update_cases` then applies a change to the `travel` rule."""
    with site.db.write() as c:
        if values != site.settings(ReviewSettings):
            site.save_settings(values)
            audit.record(c, site.operator, "settings", values.model_dump())


def list_cases(site: Site, wanted: CaseFilter, limit: int | None = None) -> list[Case]:
    per_day = site.settings(ReviewSettings).cases_per_day
    with site.db.read() as c:
        return cases.listed(c, wanted, per_day, limit)


def open_cases(site: Site, limit: int | None = None) -> list[Case]:
    """Strongest first, those that wait too."""
    return list_cases(site, CaseFilter(), limit)


def case_counts(site: Site, wanted: CaseFilter | None = None) -> CaseCounts:
    per_day = site.settings(ReviewSettings).cases_per_day
    with site.db.read() as c:
        return cases.counts(c, wanted or CaseFilter(), per_day)


def find_case(site: Site, case_id: int) -> Case | None:
    with site.db.read() as c:
        return cases.get(c, case_id)


def case_row(case: Case) -> dict[str, Any]:
    """The case as lists and exports give it."""
    return {name: getattr(case, name) for name in _FIELDS}


def export_cases(site: Site, wanted: CaseFilter, path: Path) -> int:
    """Write the list as CSV, and return its length."""
    rows = (
        [
            " ".join(map(str, value)) if isinstance(value, tuple) else value
            for value in case_row(case).values()
        ]
        for case in list_cases(site, wanted)
    )
    count = write_csv(path, _FIELDS, rows)
    with site.db.write() as c:
        audit.record(c, site.operator, "export", {"list": "cases", "status": wanted.status, "rows": count})
    return count
