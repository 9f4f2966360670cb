"""Filling the number into a masked headline."""
