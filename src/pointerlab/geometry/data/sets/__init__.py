"""The point sets that `source:` can name. Each module sets `DATA_SET`."""
