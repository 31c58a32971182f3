"""Users' points, in each format that the commands read."""
