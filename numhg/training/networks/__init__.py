"""Training the neural models: T5, MH-NHG, a masked language model, and the reader."""
