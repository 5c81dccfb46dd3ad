"""Measuring a verifier's errors, trying other settings, and applying them."""
