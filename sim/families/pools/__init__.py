"""A designer's own dice: attacks whose every result is worked out at load, so that each is one roll in a table."""
