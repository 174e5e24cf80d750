"""The simulation framework."""
