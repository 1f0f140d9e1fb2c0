"""The chart room: a local server, and the page that it serves."""
