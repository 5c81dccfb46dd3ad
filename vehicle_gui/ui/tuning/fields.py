"""Number fields that speak only when typing has ended."""

from PySide6.QtWidgets import QDoubleSpinBox


def number_field(
    name: str, least: float, most: float, step: float, decimals: int, width: int
) -> QDoubleSpinBox:
    field = QDoubleSpinBox(decimals=decimals, minimum=least, maximum=most, singleStep=step)
    field.setKeyboardTracking(False)
    field.setAccessibleName(name)
    field.setFixedWidth(width)
    return field
