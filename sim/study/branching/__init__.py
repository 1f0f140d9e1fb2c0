"""Fighting on from a moment of one battle, or of all the battles that went a stated way."""
