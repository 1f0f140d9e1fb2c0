"""Games with no map, in which nobody moves and everyone is in reach."""
