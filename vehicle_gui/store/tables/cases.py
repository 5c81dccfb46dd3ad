"""Passages, cases, findings, verdicts, alerts and the watchlist."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from vehicle_gui.store.tables.base import Id, UtcTime, metadata


def _part_of(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


passages = Table(
    "passages",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # the lowest id among its sightings
    Column("plate_id", _part_of("plates"), nullable=False),
    Column("camera_id", ForeignKey("cameras.id"), nullable=False),
    Column("start_time", UtcTime, nullable=False),
    Column("end_time", UtcTime, nullable=False),
    Column("best_id", _part_of("sightings"), nullable=False, index=True),
    Column("last_id", Id, nullable=False),
    Column("sighting_count", Integer, nullable=False),
    Column("doubtful", Boolean, nullable=False),
    # How like the plate's other passages it is. Set only on plates with too many to judge them all.
    Column("fit", Float),
    Index(None, "plate_id", "end_time"),
    Index(None, "plate_id", "fit"),
)

# What the rules last made of each plate that has several passages.
plate_gaps = Table(
    "plate_gaps",
    metadata,
    Column("plate_id", _part_of("plates"), primary_key=True),
    Column("basis", Integer, nullable=False, index=True),  # rises with a new verifier or a moved camera
    Column("gap", Float, index=True),  # any threshold above it gives an `appearance` finding
    Column("odd", Boolean, nullable=False, index=True),  # a passage may be a misread of another plate
)

# One plate's trips between two cameras on one day. Many impossible ones mean a wrong clock.
journeys = Table(
    "journeys",
    metadata,
    Column("plate_id", _part_of("plates"), primary_key=True),
    Column("camera_a", ForeignKey("cameras.id"), primary_key=True),
    Column("camera_b", ForeignKey("cameras.id"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("impossible", Boolean, nullable=False),
    Index(None, "camera_a", "camera_b", "day", "impossible"),
)

cases = Table(
    "cases",
    metadata,
    Column("id", Id, primary_key=True),
    Column("plate_id", _part_of("plates"), nullable=False, unique=True),
    Column("status", Text, nullable=False, index=True),
    Column("strength", Float, nullable=False),
    Column("time", UtcTime, nullable=False),
    Column("day", Date, nullable=False, index=True),  # of `time`, at its camera
    Column("reasons", Text, nullable=False),  # finding names, with spaces between
    Column("sightings", JSON, nullable=False),
    Column("maybe_misread", Boolean, nullable=False),
    Column("verdict", Text),
    Column("taken_by", Text),
    Column("taken_until", UtcTime, index=True),
    sqlite_autoincrement=True,
)

verdicts = Table(
    "verdicts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("case_id", _part_of("cases"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("operator", Text, nullable=False),
    Column("time", UtcTime, nullable=False),
    Column("note", Text, nullable=False),
    Column("false_vehicle", Integer),
    Column("corrected", Boolean, nullable=False),
    Column("undone", Boolean, nullable=False, default=False),
    sqlite_autoincrement=True,
)

# In `findings` and `citations`, rows without a verdict are the case as it stands now.
# A verdict has its own copy of what was shown, which never changes.
findings = Table(
    "findings",
    metadata,
    Column("id", Id, primary_key=True),
    Column("case_id", _part_of("cases"), nullable=False, index=True),
    Column("verdict_id", _part_of("verdicts"), index=True),
    Column("kind", Text, nullable=False),
    Column("sightings", JSON, nullable=False),
    Column("strength", Float, nullable=False),
    Column("text", Text, nullable=False),
    Column("score", Float),
    Column("threshold", Float),
    Column("version", Integer),
    Column("misread_of", ForeignKey("plates.id", ondelete="SET NULL"), index=True),
)

citations = Table(
    "citations",
    metadata,
    Column("id", Id, primary_key=True),
    Column("case_id", _part_of("cases"), nullable=False, index=True),
    Column("verdict_id", _part_of("verdicts"), index=True),
    Column("sighting_id", _part_of("sightings"), nullable=False, index=True),
    Column("vehicle", Integer),
)

# The sightings that a `misread` verdict moved to another plate, so that it can be undone.
corrections = Table(
    "corrections",
    metadata,
    Column("verdict_id", _part_of("verdicts"), primary_key=True),
    Column("sighting_id", _part_of("sightings"), primary_key=True, index=True),
    Column("was_doubtful", Boolean, nullable=False),
)

alerts = Table(
    "alerts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("key", Text),  # None once its cause has ended, so that the cause can raise another
    Column("text", Text, nullable=False),
    Column("plate_id", _part_of("plates"), index=True),
    Column("time", UtcTime, nullable=False),
    Column("acknowledged", Boolean, nullable=False, default=False, index=True),
    UniqueConstraint("kind", "key"),
    sqlite_autoincrement=True,
)

watchlist = Table(
    "watchlist",
    metadata,
    Column("plate_id", _part_of("plates"), primary_key=True),
    Column("reason", Text, nullable=False),
    Column("expires", UtcTime),
    Column("added", UtcTime, nullable=False),
    Column("added_by", Text, nullable=False),
)

# Short codes of all faces, for "find this vehicle". In blocks, so that a million are read at once.
face_codes = Table(
    "face_codes",
    metadata,
    Column("block", Id, primary_key=True, autoincrement=False),
    Column("coder", Text, nullable=False),  # codes of different coders cannot be compared
    Column("ids", LargeBinary, nullable=False),
    Column("codes", LargeBinary, nullable=False),
)
