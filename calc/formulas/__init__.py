"""The NumHG formula language: parsing, exact evaluation and equivalence."""
