"""Tables in a text: finding them, and reading what each cell is a figure of."""
