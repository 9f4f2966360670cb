"""Numerals, with the units, currencies, hedges and directions that a sentence gives them."""
