"""Rules and losses that a user writes as Python functions."""
