"""The theme's colours, as plots take them."""

from vehicle_gui.reports.plots import Inks
from vehicle_gui.ui import theme


def inks() -> Inks:
    colours = theme.colours()
    genuine, impostor, retrained, twins, *_ = colours.series
    return Inks(colours.surface, colours.text, colours.muted, genuine, impostor, twins, retrained)
