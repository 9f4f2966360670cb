"""Checking the numerals in a headline against its article."""
