"""Trying changes, and learning whether they helped: sweeps and comparisons."""
