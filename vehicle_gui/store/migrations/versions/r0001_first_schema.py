"""The first schema. A revision never changes once released, so it imports nothing of ours."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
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


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("id", ID, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("detail", sa.JSON, nullable=False),
        sa.Column("plate_id", ID),
        sa.Column("note_id", ID),
        sa.PrimaryKeyConstraint("id", name="pk_audit"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_audit_action", "audit", ["action"])
    op.create_index("ix_audit_plate_id", "audit", ["plate_id"])
    op.create_index("ix_audit_time", "audit", ["time"])
    op.create_index("ix_audit_user", "audit", ["user"])
    op.create_table(
        "cameras",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("folder", sa.Text, nullable=False),
        sa.Column("time_zone", sa.Text, nullable=False),
        sa.Column("latitude", sa.Float),
        sa.Column("longitude", sa.Float),
        sa.Column("name_template", sa.Text),
        sa.Column("plate_formats", sa.JSON, nullable=False),
        sa.Column("ignore_zones", sa.JSON, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_cameras"),
        sa.UniqueConstraint("name", name="uq_cameras_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "classifiers",
        sa.Column("id", ID, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("file", sa.Text),
        sa.Column("classes", sa.JSON, nullable=False),
        sa.Column("basis", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_classifiers"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "erasures",
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("fingerprint", name="pk_erasures"),
    )
    op.create_table(
        "face_codes",
        sa.Column("block", ID, autoincrement=False, nullable=False),
        sa.Column("coder", sa.Text, nullable=False),
        sa.Column("ids", sa.LargeBinary, nullable=False),
        sa.Column("codes", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("block", name="pk_face_codes"),
    )
    op.create_table(
        "kept_frames",
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("size", ID, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_kept_frames"),
    )
    op.create_index("ix_kept_frames_time_size", "kept_frames", ["time", "size"])
    op.create_table(
        "make_model_examples",
        sa.Column("id", ID, nullable=False),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("vehicle", sa.BigInteger, nullable=False),
        sa.Column("face", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_make_model_examples"),
        sa.UniqueConstraint("sha256", name="uq_make_model_examples_sha256"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_make_model_examples_name", "make_model_examples", ["name"])
    op.create_table(
        "plates",
        sa.Column("id", ID, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("look_alike_key", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("pending", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_plates"),
        sa.UniqueConstraint("key", name="uq_plates_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_plates_look_alike_key", "plates", ["look_alike_key"])
    op.create_index("ix_plates_pending", "plates", ["pending"])
    op.create_table(
        "registry_blocks",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("hashes", sa.LargeBinary, nullable=False),
        sa.Column("kinds", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_registry_blocks"),
    )
    op.create_table(
        "registry_imports",
        sa.Column("id", ID, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("plates", sa.Integer, nullable=False),
        sa.Column("unused", sa.Integer, nullable=False),
        sa.Column("makes", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_registry_imports"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "registry_kinds",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("make", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("colour", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_registry_kinds"),
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("value", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_settings"),
    )
    op.create_table(
        "verifier_versions",
        sa.Column("version", ID, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("why", sa.Text, nullable=False),
        sa.Column("plates", sa.Integer, nullable=False),
        sa.Column("faces", sa.Integer, nullable=False),
        sa.Column("equal_error_rate", sa.Float, nullable=False),
        sa.Column("parameters", sa.JSON, nullable=False),
        sa.Column("extractor", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("version", name="pk_verifier_versions"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "alerts",
        sa.Column("id", ID, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("key", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("plate_id", ID),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("acknowledged", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["plate_id"], ["plates.id"], name="fk_alerts_plate_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_alerts"),
        sa.UniqueConstraint("kind", "key", name="uq_alerts_kind_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_alerts_acknowledged", "alerts", ["acknowledged"])
    op.create_index("ix_alerts_plate_id", "alerts", ["plate_id"])
    op.create_table(
        "camera_states",
        sa.Column("camera_id", ID, nullable=False),
        sa.Column("offline_reason", sa.Text),
        sa.Column("offline_since", sa.DateTime),
        sa.Column("folder_identity", sa.Text),
        sa.Column("backlog", sa.Integer, nullable=False),
        sa.Column("heartbeat", sa.DateTime),
        sa.Column("last_upload", sa.DateTime),
        sa.Column("clock_samples", sa.JSON, nullable=False),
        sa.Column("clock_offset", sa.Float),
        sa.Column("retries", sa.Integer, nullable=False),
        sa.ForeignKeyConstraint(["camera_id"], ["cameras.id"], name="fk_camera_states_camera_id"),
        sa.PrimaryKeyConstraint("camera_id", name="pk_camera_states"),
    )
    op.create_table(
        "cases",
        sa.Column("id", ID, nullable=False),
        sa.Column("plate_id", ID, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("strength", sa.Float, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("reasons", sa.Text, nullable=False),
        sa.Column("sightings", sa.JSON, nullable=False),
        sa.Column("maybe_misread", sa.Boolean, nullable=False),
        sa.Column("verdict", sa.Text),
        sa.Column("taken_by", sa.Text),
        sa.Column("taken_until", sa.DateTime),
        sa.ForeignKeyConstraint(["plate_id"], ["plates.id"], name="fk_cases_plate_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_cases"),
        sa.UniqueConstraint("plate_id", name="uq_cases_plate_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_cases_day", "cases", ["day"])
    op.create_index("ix_cases_status", "cases", ["status"])
    op.create_index("ix_cases_taken_until", "cases", ["taken_until"])
    op.create_table(
        "frames",
        sa.Column("id", ID, nullable=False),
        sa.Column("camera_id", ID, nullable=False),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("picture_index", sa.Integer, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("time_source", sa.Text, nullable=False),
        sa.Column("time_ambiguous", sa.Boolean, nullable=False),
        sa.Column("width", sa.Integer, nullable=False),
        sa.Column("height", sa.Integer, nullable=False),
        sa.Column("infrared", sa.Boolean, nullable=False),
        sa.Column("brightness", sa.Float, nullable=False),
        sa.ForeignKeyConstraint(["camera_id"], ["cameras.id"], name="fk_frames_camera_id"),
        sa.PrimaryKeyConstraint("id", name="pk_frames"),
        sa.UniqueConstraint(
            "sha256", "camera_id", "picture_index", name="uq_frames_sha256_camera_id_picture_index"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_frames_camera_id_time", "frames", ["camera_id", "time"])
    op.create_table(
        "journeys",
        sa.Column("plate_id", ID, nullable=False),
        sa.Column("camera_a", ID, nullable=False),
        sa.Column("camera_b", ID, nullable=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("impossible", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["camera_a"], ["cameras.id"], name="fk_journeys_camera_a"),
        sa.ForeignKeyConstraint(["camera_b"], ["cameras.id"], name="fk_journeys_camera_b"),
        sa.ForeignKeyConstraint(["plate_id"], ["plates.id"], name="fk_journeys_plate_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("plate_id", "camera_a", "camera_b", "day", name="pk_journeys"),
    )
    op.create_index(
        "ix_journeys_camera_a_camera_b_day_impossible",
        "journeys",
        ["camera_a", "camera_b", "day", "impossible"],
    )
    op.create_table(
        "notes",
        sa.Column("id", ID, nullable=False),
        sa.Column("plate_id", ID),
        sa.Column("text", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["plate_id"], ["plates.id"], name="fk_notes_plate_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_notes"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_notes_plate_id", "notes", ["plate_id"])
    op.create_table(
        "plate_gaps",
        sa.Column("plate_id", ID, nullable=False),
        sa.Column("basis", sa.Integer, nullable=False),
        sa.Column("gap", sa.Float),
        sa.Column("odd", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(
            ["plate_id"], ["plates.id"], name="fk_plate_gaps_plate_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("plate_id", name="pk_plate_gaps"),
    )
    op.create_index("ix_plate_gaps_basis", "plate_gaps", ["basis"])
    op.create_index("ix_plate_gaps_gap", "plate_gaps", ["gap"])
    op.create_index("ix_plate_gaps_odd", "plate_gaps", ["odd"])
    op.create_table(
        "problems",
        sa.Column("camera_id", ID, nullable=False),
        sa.Column("folder_key", sa.BigInteger, nullable=False),
        sa.Column("key", sa.BigInteger, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(["camera_id"], ["cameras.id"], name="fk_problems_camera_id"),
        sa.PrimaryKeyConstraint("camera_id", "folder_key", "key", name="pk_problems"),
    )
    op.create_table(
        "uploads",
        sa.Column("camera_id", ID, nullable=False),
        sa.Column("folder_key", sa.BigInteger, nullable=False),
        sa.Column("key", sa.BigInteger, nullable=False),
        sa.Column("stamp", sa.BigInteger, nullable=False),
        sa.Column("role", sa.Integer),
        sa.ForeignKeyConstraint(["camera_id"], ["cameras.id"], name="fk_uploads_camera_id"),
        sa.PrimaryKeyConstraint("camera_id", "folder_key", "key", name="pk_uploads"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "watchlist",
        sa.Column("plate_id", ID, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("expires", sa.DateTime),
        sa.Column("added", sa.DateTime, nullable=False),
        sa.Column("added_by", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["plate_id"], ["plates.id"], name="fk_watchlist_plate_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("plate_id", name="pk_watchlist"),
    )
    op.create_table(
        "sightings",
        sa.Column("id", ID, nullable=False),
        sa.Column("frame_id", ID, nullable=False),
        sa.Column("camera_id", ID, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("box", sa.JSON, nullable=False),
        sa.Column("face_box", sa.JSON, nullable=False),
        sa.Column("plate_corners", sa.JSON),
        sa.Column("confidence", sa.Float, nullable=False),
        sa.Column("view", sa.Text, nullable=False),
        sa.Column("view_confidence", sa.Float, nullable=False),
        sa.Column("plate_id", ID),
        sa.Column("plate", sa.Text),
        sa.Column("read", sa.Text),
        sa.Column("read_confidences", sa.JSON),
        sa.Column("read_partial", sa.Boolean, nullable=False),
        sa.Column("camera_read", sa.Text),
        sa.Column("camera_plate_id", ID),
        sa.Column("doubtful", sa.Boolean, nullable=False),
        sa.Column("colour", sa.Text),
        sa.Column("colour_confidence", sa.Float, nullable=False),
        sa.Column("quality", sa.Float, nullable=False),
        sa.Column("make_model", sa.Text),
        sa.Column("make_model_confidence", sa.Float),
        sa.Column("make_model_top", sa.JSON),
        sa.Column("make_model_version", sa.Integer),
        sa.Column("passage_id", ID),
        sa.ForeignKeyConstraint(["camera_id"], ["cameras.id"], name="fk_sightings_camera_id"),
        sa.ForeignKeyConstraint(
            ["camera_plate_id"], ["plates.id"], name="fk_sightings_camera_plate_id", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["frame_id"], ["frames.id"], name="fk_sightings_frame_id"),
        sa.ForeignKeyConstraint(["plate_id"], ["plates.id"], name="fk_sightings_plate_id"),
        sa.PrimaryKeyConstraint("id", name="pk_sightings"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sightings_camera_id_time", "sightings", ["camera_id", "time"])
    op.create_index("ix_sightings_camera_plate_id", "sightings", ["camera_plate_id"])
    op.create_index("ix_sightings_colour_time", "sightings", ["colour", "time"])
    op.create_index("ix_sightings_frame_id", "sightings", ["frame_id"])
    op.create_index("ix_sightings_make_model_time", "sightings", ["make_model", "time"])
    op.create_index("ix_sightings_passage_id", "sightings", ["passage_id"])
    op.create_index("ix_sightings_plate_id_passage_id", "sightings", ["plate_id", "passage_id"])
    op.create_index("ix_sightings_plate_id_time", "sightings", ["plate_id", "time"])
    op.create_index("ix_sightings_time", "sightings", ["time"])
    op.create_index("ix_sightings_view_time", "sightings", ["view", "time"])
    op.create_table(
        "verdicts",
        sa.Column("id", ID, nullable=False),
        sa.Column("case_id", ID, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("operator", sa.Text, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("false_vehicle", sa.Integer),
        sa.Column("corrected", sa.Boolean, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_verdicts_case_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_verdicts"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_verdicts_case_id", "verdicts", ["case_id"])
    op.create_table(
        "citations",
        sa.Column("id", ID, nullable=False),
        sa.Column("case_id", ID, nullable=False),
        sa.Column("verdict_id", ID),
        sa.Column("sighting_id", ID, nullable=False),
        sa.Column("vehicle", sa.Integer),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_citations_case_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["sighting_id"], ["sightings.id"], name="fk_citations_sighting_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["verdict_id"], ["verdicts.id"], name="fk_citations_verdict_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_citations"),
    )
    op.create_index("ix_citations_case_id", "citations", ["case_id"])
    op.create_index("ix_citations_sighting_id", "citations", ["sighting_id"])
    op.create_index("ix_citations_verdict_id", "citations", ["verdict_id"])
    op.create_table(
        "corrections",
        sa.Column("verdict_id", ID, nullable=False),
        sa.Column("sighting_id", ID, nullable=False),
        sa.Column("was_doubtful", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(
            ["sighting_id"], ["sightings.id"], name="fk_corrections_sighting_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["verdict_id"], ["verdicts.id"], name="fk_corrections_verdict_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("verdict_id", "sighting_id", name="pk_corrections"),
    )
    op.create_index("ix_corrections_sighting_id", "corrections", ["sighting_id"])
    op.create_table(
        "crops",
        sa.Column("sighting_id", ID, nullable=False),
        sa.Column("face", sa.LargeBinary, nullable=False),
        sa.Column("plate", sa.LargeBinary),
        sa.ForeignKeyConstraint(
            ["sighting_id"], ["sightings.id"], name="fk_crops_sighting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sighting_id", name="pk_crops"),
    )
    op.create_table(
        "findings",
        sa.Column("id", ID, nullable=False),
        sa.Column("case_id", ID, nullable=False),
        sa.Column("verdict_id", ID),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("sightings", sa.JSON, nullable=False),
        sa.Column("strength", sa.Float, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("score", sa.Float),
        sa.Column("threshold", sa.Float),
        sa.Column("version", sa.Integer),
        sa.Column("misread_of", ID),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_findings_case_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["misread_of"], ["plates.id"], name="fk_findings_misread_of", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["verdict_id"], ["verdicts.id"], name="fk_findings_verdict_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_findings"),
    )
    op.create_index("ix_findings_case_id", "findings", ["case_id"])
    op.create_index("ix_findings_misread_of", "findings", ["misread_of"])
    op.create_index("ix_findings_verdict_id", "findings", ["verdict_id"])
    op.create_table(
        "make_model_labels",
        sa.Column("sighting_id", ID, nullable=False),
        sa.Column("name", sa.Text),
        sa.ForeignKeyConstraint(
            ["sighting_id"], ["sightings.id"], name="fk_make_model_labels_sighting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sighting_id", name="pk_make_model_labels"),
    )
    op.create_index("ix_make_model_labels_name", "make_model_labels", ["name"])
    op.create_table(
        "passages",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("plate_id", ID, nullable=False),
        sa.Column("camera_id", ID, nullable=False),
        sa.Column("start_time", sa.DateTime, nullable=False),
        sa.Column("end_time", sa.DateTime, nullable=False),
        sa.Column("best_id", ID, nullable=False),
        sa.Column("last_id", ID, nullable=False),
        sa.Column("sighting_count", sa.Integer, nullable=False),
        sa.Column("doubtful", sa.Boolean, nullable=False),
        sa.Column("fit", sa.Float),
        sa.ForeignKeyConstraint(
            ["best_id"], ["sightings.id"], name="fk_passages_best_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["camera_id"], ["cameras.id"], name="fk_passages_camera_id"),
        sa.ForeignKeyConstraint(["plate_id"], ["plates.id"], name="fk_passages_plate_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_passages"),
    )
    op.create_index("ix_passages_best_id", "passages", ["best_id"])
    op.create_index("ix_passages_plate_id_end_time", "passages", ["plate_id", "end_time"])
    op.create_index("ix_passages_plate_id_fit", "passages", ["plate_id", "fit"])
    op.create_table(
        "signatures",
        sa.Column("sighting_id", ID, nullable=False),
        sa.Column("extractor", sa.Integer, nullable=False),
        sa.Column("vectors", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(
            ["sighting_id"], ["sightings.id"], name="fk_signatures_sighting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sighting_id", name="pk_signatures"),
    )
    for statement in APPEND_ONLY[op.get_bind().dialect.name]:
        op.execute(statement)
