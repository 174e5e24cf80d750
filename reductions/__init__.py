"""Reductions from the clique problem, and their exact solvers."""
