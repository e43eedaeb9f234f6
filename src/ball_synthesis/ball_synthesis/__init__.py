"""Chains clips into endless play, with a ball."""
