"""The `watchlist` finding: a listed plate has passed."""

from collections.abc import Sequence

from vehicle_gui.domain.cases import Finding, Passage, WatchlistEntry


def watchlist_hit(passages: Sequence[Passage], entry: WatchlistEntry | None) -> Passage | None:
    """The newest sure passage from before the entry expired."""
    if entry is None:
        return None
    hits = [p for p in passages if not p.doubtful and (entry.expires is None or p.start < entry.expires)]
    return max(hits, key=lambda passage: passage.start, default=None)


def watchlist_finding(hit: Passage, entry: WatchlistEntry) -> Finding:
    reason = f" Reason: {entry.reason}" if entry.reason else ""
    text = f"The plate is on the watchlist, and passed {hit.best.camera}.{reason}"
    return Finding("watchlist", (hit.best.id,), 1.0, text)
