"""What the scanner knows of camera folders: uploads seen, problems, health."""

from sqlalchemy import JSON, BigInteger, Column, Float, ForeignKey, Integer, Table, Text

from vehicle_gui.store.tables.base import UtcTime, metadata

# File names hold plates, so these rows hold only their digests; see `sources.uploads`.
uploads = Table(
    "uploads",
    metadata,
    Column("camera_id", ForeignKey("cameras.id"), primary_key=True),
    Column("folder_key", BigInteger, primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("stamp", BigInteger, nullable=False),
    Column("role", Integer),  # of the event's picture that gave its sightings
    sqlite_with_rowid=False,
)

# A row lasts only as long as its file is in the camera's folder.
problems = Table(
    "problems",
    metadata,
    Column("camera_id", ForeignKey("cameras.id"), primary_key=True),
    Column("folder_key", BigInteger, primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("file", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("time", UtcTime, nullable=False),  # in the future while the upload may still be finished
)

camera_states = Table(
    "camera_states",
    metadata,
    Column("camera_id", ForeignKey("cameras.id"), primary_key=True),
    Column("offline_reason", Text),
    Column("offline_since", UtcTime),
    Column("folder_identity", Text),  # device and inode, when the folder last held files
    Column("backlog", Integer, nullable=False, default=0),
    Column("heartbeat", UtcTime),  # of the watch that holds the camera; cleared when it stops in order
    Column("last_upload", UtcTime),  # by our clock
    Column("clock_samples", JSON, nullable=False, default=list),
    Column("clock_offset", Float),
    Column("retries", Integer, nullable=False, default=0),  # tells a running watch to look again
)
