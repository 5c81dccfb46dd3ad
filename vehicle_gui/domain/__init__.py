"""Frozen dataclasses and plate text. Imports nothing else of ours."""
