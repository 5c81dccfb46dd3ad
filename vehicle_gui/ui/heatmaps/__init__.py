"""Heat over faces: where a pair disagrees, and where the verifier looks."""

from vehicle_gui.reports.heat import overlay
from vehicle_gui.ui.heatmaps.key_regions import KeyRegionsPanel
from vehicle_gui.ui.heatmaps.legend import HeatLegend, PartsBar

__all__ = ["HeatLegend", "KeyRegionsPanel", "PartsBar", "overlay"]
