"""From metric files to tables and verdicts."""
