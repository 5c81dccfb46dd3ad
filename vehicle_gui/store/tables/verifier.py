"""Verifier versions."""
