"""The reader: an entailment model that says whether an article makes a headline true."""
