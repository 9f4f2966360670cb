"""A whole story, checked sentence by sentence against its sources."""
