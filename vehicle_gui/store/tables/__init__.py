"""The schema, a module per area. Importing this package puts every table in `metadata`."""

from vehicle_gui.store.tables import audit, cases, core, files, lists, verifier
from vehicle_gui.store.tables.base import metadata

__all__ = ["audit", "cases", "core", "files", "lists", "metadata", "verifier"]
