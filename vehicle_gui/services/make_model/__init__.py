"""Make and model: teaching, training, and naming sightings.

What is exported here is called by every scan, so it imports nothing heavy until a site has been taught.
"""

from vehicle_gui.services.make_model.active import active_classifier, class_names, top_three
from vehicle_gui.services.make_model.labels import correct_label
from vehicle_gui.services.make_model.schedule import ready_classifier, train_if_due

__all__ = [
    "active_classifier",
    "class_names",
    "correct_label",
    "ready_classifier",
    "top_three",
    "train_if_due",
]
