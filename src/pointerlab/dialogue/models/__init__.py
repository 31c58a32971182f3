"""Dialogue models, a folder each, and the batching, decoding and training task that they share."""
