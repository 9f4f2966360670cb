"""Writing a headline."""
