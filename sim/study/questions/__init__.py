"""The questions, each with its function and its result."""
