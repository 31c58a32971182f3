"""Geometry models, a folder each, and the beam search and training task that they share."""
