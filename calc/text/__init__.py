"""Text before any number is read in it: sentences, spacing, words, dates and markup."""
