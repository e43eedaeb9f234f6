"""Posing and performing by dragging body parts (Oshita)."""
