"""A report as HTML, for a page or a notebook."""
