"""The published claims, with a folder for each source."""
