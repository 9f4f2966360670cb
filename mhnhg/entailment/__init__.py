"""The entailment model: an encoder that says whether a premise makes a hypothesis true."""
