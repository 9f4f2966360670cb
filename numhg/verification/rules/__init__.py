"""The rules that check one claim. Each kind of numeral has its own."""
