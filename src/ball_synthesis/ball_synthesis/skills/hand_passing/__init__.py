"""Two jugglers who pass balls to each other."""
