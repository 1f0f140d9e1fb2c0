"""Orders that a commander must send, and that take time to arrive."""
