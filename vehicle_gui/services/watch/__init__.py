"""Keeps taking frames in as they arrive.

The `crew` keeps a `lookout` on each camera, the lookouts fill the backlog, the `loop` empties it,
and the `learner` recalibrates and retrains beside them.
"""

from vehicle_gui.services.watch.loop import watch

__all__ = ["watch"]
