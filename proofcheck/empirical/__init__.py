"""The theory, applied to a user's own labels."""
