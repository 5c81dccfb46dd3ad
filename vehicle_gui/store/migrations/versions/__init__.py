"""One module per format, numbered in order. A released revision never changes."""
