"""How a figure, a key or a value is written."""
