"""The exact worst-case regret: cases, linear programs, witnesses and certificates."""
