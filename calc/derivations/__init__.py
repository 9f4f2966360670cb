"""What can be worked out from an article, and whether a claim agrees with it."""
