"""Scenes, launch files and the ball command."""
