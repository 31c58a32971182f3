"""Task-oriented dialogue over a knowledge base."""
