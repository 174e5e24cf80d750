"""Random probability trees, and rules and risks on many of them at once, in floating point."""
