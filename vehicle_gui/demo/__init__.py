"""Draws the synthetic sample traffic."""
