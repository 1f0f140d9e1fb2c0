"""A replay and its chronicle, put into the words and the order in which the player tells them."""
