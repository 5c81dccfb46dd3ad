"""What cameras and registries deliver: folders, names, sidecars, video, tables."""
