"""Numerals, formulas, exact evaluation and derivations. No torch, no files."""
