"""Distributions, losses, rules and assumptions: exact, and each defined once."""
