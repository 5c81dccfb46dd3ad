"""Verifier versions. Each one's arrays are in the model file `verifier-<version>`."""

from sqlalchemy import JSON, Column, Float, Integer, Table, Text

from vehicle_gui.store.tables.base import Id, UtcTime, metadata

verifier_versions = Table(
    "verifier_versions",
    metadata,
    Column("version", Id, primary_key=True),
    Column("time", UtcTime, nullable=False),
    Column("why", Text, nullable=False),
    Column("plates", Integer, nullable=False),
    Column("faces", Integer, nullable=False),
    Column("equal_error_rate", Float, nullable=False),
    Column("parameters", JSON, nullable=False),
    Column("extractor", Integer, nullable=False),
    sqlite_autoincrement=True,
)
