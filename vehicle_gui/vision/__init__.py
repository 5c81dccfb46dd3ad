"""Pixels to arrays: detector, plate reader, face, signature."""
