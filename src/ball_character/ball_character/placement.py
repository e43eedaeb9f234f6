"""Moving what was made at the origin, facing +x, to where a character stands."""

from cmath import exp
from dataclasses import dataclass, replace

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take, from_floor
from ball_physics.balls import Contact


@dataclass(frozen=True)
class Placement:
    """A turn by `heading` radians about z, and then a shift to `place`, which is x + iy."""

    place: complex = 0j
    heading: float = 0.0

    @property
    def inverse(self) -> "Placement":
        return Placement(-self.place * exp(-1j * self.heading), -self.heading)

    def vector(self, vectors: Array) -> Array:
        return rot.rotate(rot.about(rot.UP, self.heading), vectors)

    def point(self, points: Array) -> Array:
        return self.vector(points) + from_floor(self.place)

    def take(self, take: Take) -> Take:
        return take.placed(self.heading, self.place) if self.place or self.heading else take

    def contact(self, contact: Contact) -> Contact:
        return replace(
            contact,
            centre=self.point(contact.centre),
            rotation=rot.multiply(rot.about(rot.UP, self.heading), contact.rotation),
            velocity=self.vector(contact.velocity),
            spin=self.vector(contact.spin),
            normal=self.vector(contact.normal),
            limb_velocity=self.vector(contact.limb_velocity),
        )
