"""Scripts that make the shipped networks and calibration. Users never install these."""
