"""The front end to DVC: it starts stages side by side, here or on a Ray cluster."""
