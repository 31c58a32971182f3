"""Pointer Networks and GLMP, reproduced on a CPU."""
