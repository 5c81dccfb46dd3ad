"""Evidence reports and exported plots, drawn offscreen."""
