"""A body on strings."""
