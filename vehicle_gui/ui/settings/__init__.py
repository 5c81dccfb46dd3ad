"""The settings dialog, and what is done to a site as a whole."""
