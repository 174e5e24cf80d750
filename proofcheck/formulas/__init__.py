"""Formulas as the parser's trees: building them, and printing them in each notation."""
