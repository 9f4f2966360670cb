"""Where a system's numbers go wrong, and why."""
