"""Dribbling a basketball."""
