"""Running a job over the rows of a file."""
