"""The avatar on a robot: a kinematic reference, with no balance control."""
