"""One module per use case. The window and the command line call only these."""
