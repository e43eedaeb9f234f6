"""The smoothest way from one position and velocity to another: its acceleration changes at a steady rate."""

from dataclasses import dataclass

from ball_motion.rotations import Array


@dataclass(frozen=True, eq=False)
class Cubic:
    """It starts at `position` and `velocity`, and its acceleration goes from `first` to `last` in `seconds`."""

    position: Array
    velocity: Array
    first: Array
    last: Array
    seconds: float

    @classmethod
    def between(cls, start: tuple[Array, Array], end: tuple[Array, Array], seconds: float) -> "Cubic":
        """Join two pairs of a position and a velocity."""
        position, velocity = start
        shortfall = (end[0] - position - velocity * seconds) * (6 / seconds**2)
        mean = (end[1] - velocity) / seconds
        return cls(position, velocity, shortfall - 2 * mean, 4 * mean - shortfall, seconds)

    def at(self, seconds: float) -> tuple[Array, Array, Array]:
        """Return the position, the velocity and the acceleration so long after its start."""
        gained = (self.last - self.first) * (seconds / self.seconds)
        position = self.position + (self.velocity + (self.first / 2 + gained / 6) * seconds) * seconds
        velocity = self.velocity + (self.first + gained / 2) * seconds
        return position, velocity, self.first + gained

    @property
    def end(self) -> tuple[Array, Array]:
        position, velocity, _ = self.at(self.seconds)
        return position, velocity
