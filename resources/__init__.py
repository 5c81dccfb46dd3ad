"""The shipped networks, calibration and artwork."""
