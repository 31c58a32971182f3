"""Point sets and their labels."""
