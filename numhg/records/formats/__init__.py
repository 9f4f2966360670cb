"""One module for each kind of file, with the rows and cells that they share."""
