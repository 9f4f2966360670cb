"""The calculator's check on one claim. Each kind of numeral has its rules."""
