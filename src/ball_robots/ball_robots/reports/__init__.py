"""Measures how well a robot follows a take, and says what is poor and what to do about it."""
