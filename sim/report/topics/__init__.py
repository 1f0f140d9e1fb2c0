"""Parts of the questions' reports, each on one subject."""
