"""The registry, make and model labels, and classifier versions."""
