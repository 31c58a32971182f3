"""Convex hulls, Delaunay triangulations and tours of points in the plane."""
