"""The metrics of replies, further tests, and the worst cases."""
