"""The published claims, one folder for each source and one file for each claim."""
