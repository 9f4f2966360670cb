"""The calculator: numerals, formulas and derivations. It needs no torch, and opens no files."""
