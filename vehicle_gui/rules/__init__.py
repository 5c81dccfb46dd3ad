"""Pure functions from passages to findings."""
