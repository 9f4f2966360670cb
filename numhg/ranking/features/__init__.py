"""The features that describe each derivation to the trees."""
