"""Schema, migrations, queries, model and image files. SQL is written only here."""
