"""A headline that might be printed: its spelling, its length, its names and its faults."""
