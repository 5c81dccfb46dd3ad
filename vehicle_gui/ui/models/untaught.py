"""What a tab says before anything has been taught."""

from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import EmptyState, button


def untaught(context: Context) -> EmptyState:
    text = tr(
        "Import a registry, and the site teaches itself from the plates that it sees."
        " Or name groups of faces on the first tab, or teach from a folder of pictures.",
    )
    lists = button(tr("Import a registry"), lambda: context.show_page("Lists"), "import", "primary")
    return EmptyState("shape-outline", tr("No make or model has been taught yet"), text, lists)
