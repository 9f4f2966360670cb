"""Text as T5 reads it: its tokens, its spelling, and what fits in its window."""
