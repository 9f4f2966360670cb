"""One T5: its folder, its text, its layers, and what it finds likely."""
