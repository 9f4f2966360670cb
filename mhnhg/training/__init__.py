"""Teaching any of the networks."""
