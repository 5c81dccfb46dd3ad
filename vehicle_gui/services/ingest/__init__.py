"""Takes frames in from camera folders.

`survey` finds new uploads, `backlog` orders them, `intake` reads them and hands them to `workers`,
and `writer` stores what comes back. `scan` does that once; `services.watch` keeps doing it.
"""

from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.services.ingest.one_pass import scan

__all__ = ["ScanSummary", "scan"]
