"""Derivations scored for a slot in a headline."""
