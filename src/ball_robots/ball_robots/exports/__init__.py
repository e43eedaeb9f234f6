"""Writes a robot's motion as a table, as arrays, and in the layouts that others train on."""
