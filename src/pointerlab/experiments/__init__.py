"""Training on a user's files, scoring, hyperparameter sweeps and paired comparisons."""
