"""The metrics of the shared task."""
