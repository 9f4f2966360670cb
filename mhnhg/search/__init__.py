"""Decoding from a T5: greedy search, sampling, and several kinds of beam search."""
