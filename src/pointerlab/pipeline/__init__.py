"""The parameters, and what each DVC stage does."""
