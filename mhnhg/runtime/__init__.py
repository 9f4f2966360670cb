"""T5 as it runs: its layers, int8, and what it finds likely."""
