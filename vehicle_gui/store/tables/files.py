"""What the scanner knows of camera folders: files seen, problems, health."""
