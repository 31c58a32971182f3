"""What the DVC stages do, and the runner that starts them side by side."""
