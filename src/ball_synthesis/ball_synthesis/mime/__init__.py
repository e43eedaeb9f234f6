"""Generated takes of a person miming play with no ball."""
