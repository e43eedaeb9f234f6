"""Ball flight, bounces and the ball node."""
