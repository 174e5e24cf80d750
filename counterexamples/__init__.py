"""Finding and shrinking counterexamples."""
