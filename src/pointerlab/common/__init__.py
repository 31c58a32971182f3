"""Errors, files, arrays and locks, which every other package may use."""
