"""Searching for a T5's outputs."""
