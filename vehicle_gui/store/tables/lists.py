"""The registry, make and model labels, and classifier versions."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Integer, LargeBinary, Table, Text

from vehicle_gui.store.tables.base import Id, UtcTime, metadata

# The last row describes the registry that is in force.
registry_imports = Table(
    "registry_imports",
    metadata,
    Column("id", Id, primary_key=True),
    Column("time", UtcTime, nullable=False),
    Column("file", Text, nullable=False),
    Column("plates", Integer, nullable=False),
    Column("unused", Integer, nullable=False),
    Column("makes", JSON, nullable=False),  # make -> plates
    sqlite_autoincrement=True,
)

# Each distinct make, model and colour, once.
registry_kinds = Table(
    "registry_kinds",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("make", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("colour", Text, nullable=False),
)

# Plates as packed hashes; `store.registry` says why.
registry_blocks = Table(
    "registry_blocks",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("hashes", LargeBinary, nullable=False),
    Column("kinds", LargeBinary, nullable=False),
)

# What an operator said a sighting is. Without a name: none of the models, whatever the classifier says.
make_model_labels = Table(
    "make_model_labels",
    metadata,
    Column("sighting_id", ForeignKey("sightings.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, index=True),
)

# Faces taught from a folder, kept so that retraining does not need the folder.
make_model_examples = Table(
    "make_model_examples",
    metadata,
    Column("id", Id, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False, index=True),
    Column("vehicle", BigInteger, nullable=False),  # a hash of its plate, else of the picture
    Column("face", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

# The last row is the classifier in use. Its arrays are among the site's model files.
classifiers = Table(
    "classifiers",
    metadata,
    Column("id", Id, primary_key=True),
    Column("time", UtcTime, nullable=False),
    Column("file", Text),  # none when there was too little to learn from
    Column("classes", JSON, nullable=False),
    Column("basis", JSON, nullable=False),  # what it was trained on, to tell when it is out of date
    sqlite_autoincrement=True,
)
