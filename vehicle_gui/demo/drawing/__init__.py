"""A small renderer of made-up cars on a made-up road. Lengths are metres: x across, y along, z up."""
