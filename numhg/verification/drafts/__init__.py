"""Checking a whole story, sentence by sentence, against its sources."""
