"""The Cameras page, and the dialog that adds or edits a camera."""
