"""Checking a figure that the writer worked out, or took from a table.

The claim's words choose the operation, a search finds the operands, and the reader checks that they
are the right ones.
"""
