"""The Models page: teaching make and model, how well it works, and what the verifier looks at."""
