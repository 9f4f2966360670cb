"""MH-NHG, the network of A et al. (2023)."""
