"""One foot: whether it stands, and where it is shown. Places along the floor are x + iy.

As in `ball_motion.foot_lock`, the ball of a planted foot stays where it landed, the gap that this opens is closed in
the next swing, and a gap that grows too wide is closed by a step. Here the lock must also find the contacts, in noise.
"""

from math import atan2, copysign, exp, hypot, remainder, tau

from ball_motion.feet import HEEL_LENGTH, TOE_LENGTH
from ball_motion.following import plain
from ball_motion.following.plain import Numbers, ease
from ball_motion.following.sources import AHEAD_SECONDS
from ball_motion.foot_lock import CATCH_UP_PER_SECOND, SWING_CLEARANCE, WIDEST_GAP
from ball_motion.skeleton import INDEX, TOE_HEIGHT, Skeleton

LOOSE_HEIGHT = 0.05
LOOSE_SPEED = 0.7
LOOSE_CLIMB = 1.0
"""A foot that is this many metres up, or moves or rises at this many m/s, has a `looseness` of 1."""
LANDING_LOOSENESS = 1.65
LIFTING_LOOSENESS = 2.3
"""A foot lands below the one and lifts above the other. The band between them keeps noise from making it tap."""
LANDING_SECONDS = 0.08
LIFTING_SECONDS = 0.12
SHORTEST_SWING = 0.1
"""Seconds."""
LASTING_GAP = 0.08
LASTING_SECONDS = 0.4
"""A foot steps at once for the WIDEST_GAP, and for this narrower one, in metres, if it lasts this long."""
STEP_SECONDS = 0.22
FOOTPRINT_REACH = 0.27
"""Metres within which a foot is drawn back to where it lifted, so that kicks on the spot do not walk the body off."""
CLEARANCE_SPEED = 0.35
"""A foot that moves at this many m/s is kept the whole SWING_CLEARANCE above the floor."""
CLEARANCE_SECONDS = 0.02
YAW_PLAY = 0.3
"""Radians that a planted foot's heading may be off before it pivots."""
FLAT_PITCH = 0.3
"""Radians of pitch within which a planted foot is drawn flat."""
MOST_TOE_BEND = 1.2
"""Radians."""

_LEFT = (0.0, 1.0, 0.0)


class Foot:
    """The person's foot is read by `sense`, against the pelvis. `lock` then gives the avatar's, in the world."""

    def __init__(self, skeleton: Skeleton, side: str) -> None:
        self._to_toe: Numbers = skeleton.offsets[INDEX[f"{side}_toe"]].tolist()
        self._to_heel = (-HEEL_LENGTH, 0.0, TOE_HEIGHT - skeleton.ankle_height)
        self._scale = skeleton.scale

        self._toe: complex | None = None
        self._toe_velocity = 0j
        self.stroke = 0j
        """Metres that the person's toe moved against the pelvis in the last step."""
        self.sole = 0.0
        self.sole_rate = 0.0
        """The height of the person's sole against the pelvis, and its m/s."""
        self.speed = 0.0
        self.looseness = 0.0

        self.is_planted = True
        self.firmness = 1.0
        self.gap = 0j
        """From the avatar's toe to the person's."""
        self._landed = 1.0
        self._lasting_gap = 0j
        self._swing_left = 0.0
        self._place: complex | None = None
        self._miss = 0j
        self._footprint: complex | None = None
        self._yaw: float | None = None
        self._clearance = 0.0

        self.ankle: Numbers = (0.0, 0.0, 0.0)
        self.rotation: Numbers = (0.0, 0.0, 0.0, 1.0)
        self._toe_height = TOE_HEIGHT

    def sense(self, toes: list[Numbers], rotations: list[Numbers]) -> None:
        """Take the toe against the pelvis and the ankle's world rotation, each now and AHEAD_SECONDS later."""
        now, ahead = toes
        toe = complex(now[0], now[1])
        self.stroke = 0j if self._toe is None else toe - self._toe
        self._toe = toe
        self._toe_velocity = (complex(ahead[0], ahead[1]) - toe) / AHEAD_SECONDS
        self.rotation = rotations[0]
        self.sole = now[2] - self._toe_over_sole(rotations[0])
        self.sole_rate = (ahead[2] - self._toe_over_sole(rotations[1]) - self.sole) / AHEAD_SECONDS

    def judge(self, dt: float, height: float, climb: float, velocity: complex, other: "Foot") -> None:
        """Decide whether the foot stands, given the pelvis's height and velocity."""
        lift = max(height + self.sole, 0) / (LOOSE_HEIGHT * self._scale)
        self.speed = abs(velocity + self._toe_velocity)
        self.looseness = hypot(lift, self.speed / LOOSE_SPEED, max(climb + self.sole_rate, 0) / LOOSE_CLIMB)
        self._lasting_gap += (self.gap - self._lasting_gap) * (1 - exp(-dt / LASTING_SECONDS))
        self._swing_left -= dt
        if not self.is_planted:
            self.is_planted = self._swing_left <= 0 and self.looseness < LANDING_LOOSENESS
        elif self.looseness > LIFTING_LOOSENESS:
            self._lift(SHORTEST_SWING)
            self._footprint = self._place
        elif self._needs_step(other):
            self._lift(STEP_SECONDS)
            self._footprint = None
        change = dt / LANDING_SECONDS if self.is_planted else -dt / LIFTING_SECONDS
        self._landed = min(max(self._landed + change, 0.0), 1.0)
        self.firmness = ease(self._landed)

    def lock(self, dt: float, place: complex, height: float) -> None:
        """Set `ankle` and `rotation`, given the pelvis's place and height."""
        assert self._toe is not None
        wanted = place + self._toe
        last = wanted if self._place is None else self._place
        freedom = 1 - self.firmness
        aim = self._drawn_to_footprint(wanted)
        self._place = last + freedom * (aim - self._miss * exp(-CATCH_UP_PER_SECOND * freedom * dt) - last)
        self._miss = aim - self._place
        self.gap = wanted - self._place

        if dt > 0:
            clearance = SWING_CLEARANCE * ease(abs(self._place - last) / dt / CLEARANCE_SPEED)
            self._clearance += (clearance - self._clearance) * (1 - exp(-dt / CLEARANCE_SECONDS))
        # A foot leaves the floor before it moves along it, and stops before it is down.
        sole = freedom * (2 - freedom) * max(height + self.sole, self._clearance)
        if self.firmness > 0:
            self.rotation = plain.blend(self.rotation, self._standing_rotation(), self.firmness)
        else:
            self._yaw = None
        self._toe_height = sole + self._toe_over_sole(self.rotation)
        x, y, z = plain.rotate(self.rotation, self._to_toe)
        self.ankle = self._place.real - x, self._place.imag - y, self._toe_height - z

    def toe_rotation(self, local: Numbers) -> Numbers:
        """Return the toes' world rotation from the person's against the ankle, lifted where they meet the floor."""
        rotation = plain.multiply(self.rotation, plain.blend(local, (0.0, 0.0, 0.0, 1.0), self.firmness))
        allowed_dip = max(self._toe_height - TOE_HEIGHT, 0) / TOE_LENGTH
        excess = max(_pitch(rotation) - allowed_dip, 0) * ease(2 - allowed_dip)
        return plain.multiply(rotation, plain.about_y(-min(excess, MOST_TOE_BEND)))

    def _needs_step(self, other: "Foot") -> bool:
        if abs(self.gap) > WIDEST_GAP * self._scale and self.looseness >= other.looseness:
            return True
        is_further = abs(self._lasting_gap) >= abs(other._lasting_gap)
        return other.firmness == 1 and other.is_planted and is_further and abs(self._lasting_gap) > LASTING_GAP

    def _drawn_to_footprint(self, wanted: complex) -> complex:
        if self._footprint is None:
            return wanted
        stride = wanted - self._footprint
        return self._footprint + stride * ease(abs(stride) / (FOOTPRINT_REACH * self._scale))

    def _lift(self, seconds: float) -> None:
        self.is_planted = False
        self._swing_left = seconds
        self._lasting_gap = 0j

    def _standing_rotation(self) -> Numbers:
        """It has no roll, and only a clear turn or a clear lift of the heel or the toes moves it."""
        left = plain.rotate(self.rotation, _LEFT)
        yaw = atan2(-left[0], left[1])
        turn = 0.0 if self._yaw is None else remainder(yaw - self._yaw, tau)
        self._yaw = yaw - copysign(min(abs(turn), YAW_PLAY), turn)
        pitch = _pitch(self.rotation)
        pitch *= ease(2 * abs(pitch) / FLAT_PITCH - 1)
        return plain.multiply(plain.about_z(self._yaw), plain.about_y(pitch))

    def _toe_over_sole(self, rotation: Numbers) -> float:
        """Return the metres from the lowest of the sole, at heel or toe, up to the toe joint."""
        x, y, z, w = rotation
        upward = 2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)
        return TOE_HEIGHT + max(plain.dot(upward, self._to_toe) - plain.dot(upward, self._to_heel), 0)


def _pitch(rotation: Numbers) -> float:
    """Return the radians by which the toes point down."""
    x, y, z, w = rotation
    return atan2(2 * (y * w - x * z), 1 - 2 * (x * x + y * y))
