"""What a reader calls a scenario's sides, units, keys and metrics."""
