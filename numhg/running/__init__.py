"""Files through jobs."""
