"""Users' corpora and KBs, in each format that the commands read."""
