"""Training any of the networks."""
