"""The window. Thin: pages call services, on worker threads."""
