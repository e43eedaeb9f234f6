"""Keeping a football up."""
