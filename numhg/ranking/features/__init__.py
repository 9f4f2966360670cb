"""What the trees are told about each derivation."""
