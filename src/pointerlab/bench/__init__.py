"""Timing the code that the pipeline runs."""
