"""Training the ranker and the planner, which are gradient-boosted trees."""
