"""Skeleton, rotations, kinematics, takes and their file formats."""
