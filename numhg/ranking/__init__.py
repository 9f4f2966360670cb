"""Ranking an article's derivations for a blank in a headline."""
