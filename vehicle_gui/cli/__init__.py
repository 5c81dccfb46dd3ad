"""The command line. Thin: each command imports its service when it runs."""
