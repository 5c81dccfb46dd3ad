"""The Review page: the queue, and one case with its evidence."""
