"""One battle, as a printed log or as a page that plays it."""
