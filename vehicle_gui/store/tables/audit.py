"""The audit log, and the notes that it refers to."""

from sqlalchemy import DDL, JSON, Column, ForeignKey, Table, Text, event

from vehicle_gui.store.tables.base import Id, UtcTime, metadata

notes = Table(
    "notes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("plate_id", ForeignKey("plates.id", ondelete="CASCADE"), index=True),
    Column("text", Text, nullable=False),
    sqlite_autoincrement=True,
)

# No foreign keys: a row outlives its plate and note unchanged, and their ids are never reused.
audit = Table(
    "audit",
    metadata,
    Column("id", Id, primary_key=True),
    Column("time", UtcTime, nullable=False, index=True),
    Column("user", Text, nullable=False, index=True),
    Column("action", Text, nullable=False, index=True),
    Column("detail", JSON, nullable=False),
    Column("plate_id", Id, index=True),
    Column("note_id", Id),
    sqlite_autoincrement=True,
)

APPEND_ONLY = {
    "sqlite": [
        f"CREATE TRIGGER audit_no_{change.lower()} BEFORE {change} ON audit"
        " BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END"
        for change in ("UPDATE", "DELETE")
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql"
        " AS $$BEGIN RAISE 'the audit log is append-only'; END$$",
        "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit"
        " EXECUTE FUNCTION audit_refuse()",
    ],
}
for dialect, statements in APPEND_ONLY.items():
    for statement in statements:
        event.listen(audit, "after_create", DDL(statement).execute_if(dialect=dialect))
