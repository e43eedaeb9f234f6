"""Football on a pitch: passes, traps, shots, and running with the ball."""
