"""The plans that one side might follow, and the search among them."""
