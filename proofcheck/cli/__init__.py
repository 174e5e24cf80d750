"""Argument parsing and terminal output, nothing else."""
