"""Ball flight, bounces and the ball node."""

__all__: list[str] = []
