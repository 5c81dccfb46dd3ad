"""Cameras, frames, plates, sightings and settings."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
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

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

cameras = Table(
    "cameras",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("folder", Text, nullable=False),
    Column("time_zone", Text, nullable=False),
    Column("latitude", Float),
    Column("longitude", Float),
    Column("name_template", Text),
    Column("plate_formats", JSON, nullable=False, default=list),
    Column("ignore_zones", JSON, nullable=False, default=list),
    Column("paused", Boolean, nullable=False, default=False),
    Column("removed", Boolean, nullable=False, default=False),
    sqlite_autoincrement=True,
)

frames = Table(
    "frames",
    metadata,
    Column("id", Id, primary_key=True),
    Column("camera_id", ForeignKey("cameras.id"), nullable=False),
    Column("sha256", Text, nullable=False),  # of the image, or of a video's still
    Column("picture_index", Integer, nullable=False),  # 0 for an image
    Column("file", Text, nullable=False),  # empty once the frame's sightings are deleted
    Column("time", UtcTime, nullable=False),
    Column("time_source", Text, nullable=False),
    Column("time_ambiguous", Boolean, nullable=False),
    Column("width", Integer, nullable=False),
    Column("height", Integer, nullable=False),
    Column("infrared", Boolean, nullable=False),
    Column("brightness", Float, nullable=False),
    UniqueConstraint("sha256", "camera_id", "picture_index"),
    Index(None, "camera_id", "time"),
    sqlite_autoincrement=True,
)

plates = Table(
    "plates",
    metadata,
    Column("id", Id, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("look_alike_key", Text, nullable=False, index=True),
    Column("text", Text, nullable=False),
    # Counts changes since the rules last looked.
    Column("pending", Integer, nullable=False, default=0, index=True),
    sqlite_autoincrement=True,
)

sightings = Table(
    "sightings",
    metadata,
    Column("id", Id, primary_key=True),
    Column("frame_id", ForeignKey("frames.id"), nullable=False, index=True),
    Column("camera_id", ForeignKey("cameras.id"), nullable=False),
    Column("time", UtcTime, nullable=False, index=True),
    Column("box", JSON, nullable=False),
    Column("face_box", JSON, nullable=False),
    Column("plate_corners", JSON),
    Column("confidence", Float, nullable=False),
    Column("view", Text, nullable=False),
    Column("view_confidence", Float, nullable=False),
    Column("plate_id", ForeignKey("plates.id")),
    Column("plate", Text),
    Column("read", Text),
    Column("read_confidences", JSON),
    Column("read_partial", Boolean, nullable=False),
    Column("camera_read", Text),
    # Set where the camera read another plate, so that a search for either finds the sighting.
    Column("camera_plate_id", ForeignKey("plates.id", ondelete="SET NULL"), index=True),
    Column("doubtful", Boolean, nullable=False),
    Column("colour", Text),
    Column("colour_confidence", Float, nullable=False),
    Column("quality", Float, nullable=False),
    Column("make_model", Text),
    Column("make_model_confidence", Float),
    Column("make_model_top", JSON),
    Column("make_model_version", Integer),
    Column("passage_id", Id, index=True),
    Index(None, "plate_id", "time"),
    Index(None, "plate_id", "passage_id"),
    Index(None, "camera_id", "time"),
    Index(None, "make_model", "time"),
    Index(None, "colour", "time"),
    Index(None, "view", "time"),
    sqlite_autoincrement=True,
)

# Apart from `sightings`, so that lists and searches read small rows.
signatures = Table(
    "signatures",
    metadata,
    Column("sighting_id", ForeignKey("sightings.id", ondelete="CASCADE"), primary_key=True),
    Column("extractor", Integer, nullable=False),
    Column("vectors", LargeBinary, nullable=False),
)

crops = Table(
    "crops",
    metadata,
    Column("sighting_id", ForeignKey("sightings.id", ondelete="CASCADE"), primary_key=True),
    Column("face", LargeBinary, nullable=False),
    Column("plate", LargeBinary),
)

kept_frames = Table(
    "kept_frames",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("size", Id, nullable=False),
    Column("time", UtcTime, nullable=False),  # of the frame
    # With `size` in it, the budget is summed from the index alone.
    Index(None, "time", "size"),
)

# Plates erased on request, as hashes: frames taken before `time` do not bring them back.
erasures = Table(
    "erasures",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    Column("time", UtcTime, nullable=False),
)
