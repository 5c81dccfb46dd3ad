"""The parts that pages are built from."""

from vehicle_gui.ui.widgets.cards import Card, EmptyState, Figure, Glyph, Logo, OrEmpty
from vehicle_gui.ui.widgets.controls import (
    button,
    choice,
    icon_button,
    search_field,
    select,
    set_options,
    show_progress,
    suggest,
    typed_choice,
)
from vehicle_gui.ui.widgets.dialogs import Dialog, choose_file, choose_folder, confirm, export_csv, save_file
from vehicle_gui.ui.widgets.frame_view import FrameView, Mark, sighting_marks
from vehicle_gui.ui.widgets.gallery import FaceGallery
from vehicle_gui.ui.widgets.layouts import STRETCH, clear, column, form, panel, row, scrolled, splitter
from vehicle_gui.ui.widgets.period import PeriodChoice
from vehicle_gui.ui.widgets.pictures import Picture, crop_image, frame_image, paint_picture, to_qimage
from vehicle_gui.ui.widgets.plates import PlateView, paint_plate, plate_confidences
from vehicle_gui.ui.widgets.tables import Column, RowModel, RowTable
from vehicle_gui.ui.widgets.text import ElidedLabel, label, set_role, shortened, tooltip
from vehicle_gui.ui.widgets.wording import (
    format_age,
    format_bytes,
    format_confidence,
    format_count,
    format_date,
    format_time,
    make_model_text,
    time_source_text,
)

__all__ = [
    "STRETCH",
    "Card",
    "Column",
    "Dialog",
    "ElidedLabel",
    "EmptyState",
    "FaceGallery",
    "Figure",
    "FrameView",
    "Glyph",
    "Logo",
    "Mark",
    "OrEmpty",
    "PeriodChoice",
    "Picture",
    "PlateView",
    "RowModel",
    "RowTable",
    "button",
    "choice",
    "choose_file",
    "choose_folder",
    "clear",
    "column",
    "confirm",
    "crop_image",
    "export_csv",
    "form",
    "format_age",
    "format_bytes",
    "format_confidence",
    "format_count",
    "format_date",
    "format_time",
    "frame_image",
    "icon_button",
    "label",
    "make_model_text",
    "paint_picture",
    "paint_plate",
    "panel",
    "plate_confidences",
    "row",
    "save_file",
    "scrolled",
    "search_field",
    "select",
    "set_options",
    "set_role",
    "shortened",
    "show_progress",
    "sighting_marks",
    "splitter",
    "suggest",
    "time_source_text",
    "to_qimage",
    "tooltip",
    "typed_choice",
]
