"""Scenes, launch files and the ball command."""

__all__: list[str] = []
