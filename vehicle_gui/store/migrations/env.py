"""Run by Alembic, on the connection that `store.migrate` hands it."""

from alembic import context

from vehicle_gui.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True
)
context.run_migrations()
