"""Heat over faces: where a pair disagrees, and where the verifier looks."""
