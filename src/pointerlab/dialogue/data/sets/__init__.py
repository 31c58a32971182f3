"""The corpora that `source:` can name. Each module sets `DATA_SET`."""
