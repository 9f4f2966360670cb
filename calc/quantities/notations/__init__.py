"""Numbers in a notation of their own: times of day, decades and scores."""
