"""Training on users' own data, outside the pipeline."""
