"""Passages, cases, findings, verdicts, alerts and the watchlist."""
