"""Standing up to a push in simulation (Liang, Wang, Geng and Multon, section 5.2)."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import Take, on_floor
from ball_physics.anatomy import HINGES, RANGES, SHARES, kind_of
from ball_physics.articulated import STEP, ArticulatedBody

PASSIVE_SECONDS = (0.1, 0.25)
PASSIVE_IMPULSES = (20, 150)
"""A surprise is answered later the harder it is. These N s give those seconds."""
PASSIVE_RATES = {"spine": 17.7, "chest": 19.9, "neck": 9.0, "shoulder": 4.0, "elbow": 3.0}
ACTIVE_RATES = {"spine": 25.7, "chest": 29.7, "neck": 18.0, "shoulder": 11.0, "elbow": 11.0}
"""The natural frequency of each part's spring, in rad/s, before the body answers a push and after."""
PASSIVE_DAMPING, ACTIVE_DAMPING = 1.0, 1.8
"""Twice the damping ratio of those springs."""
LEG_GAINS = {"hip": (4770.0, 42.0), "knee": (5730.0, 108.0), "ankle": (2800.0, 209.0)}
"""N m/rad and N m s/rad, for LEG_GAINS_KG. The legs carry the body, and so stay firm throughout."""
LEG_GAINS_KG = 65
OFFSET_GAINS = {"ankle": (0.69, 1.88), "hip": (-0.22, -1.28), "spine": (0.4, 1.27), "shoulder": (-2.23, 6.55)}
"""Radians about x and y for each metre by which the capture point is off. The ankles press against the error, and the
rest swing with it, which pushes the feet the other way."""
FOLLOW_THROUGH_SECONDS = 0.1
"""The time constant with which a hinge that was moving comes to rest. A stride does not stop dead."""
STEPS_PER_CONTROL = 4
"""The offsets are renewed at 60 Hz."""
CENTRING_SECONDS = 0.7
"""The time constant with which the weight's goal moves from where it started to the middle of the feet."""
DRIFT_RATE, LARGEST_DRIFT = 0.8, 0.06
"""The gain in 1/s, and the bound in metres, of the integral term that removes a steady lean."""
TOUCHING_HEIGHT = 0.03
"""Metres within which a corner of a sole counts as on the floor."""
LANDING_HEIGHT = 0.1
"""Metres within which a foot bears weight, or is about to."""
_HINGE_KINDS = [kind_of(part) for part, _ in HINGES]


def support(corners: Array) -> Array:
    """Return the outline, as x + iy and anticlockwise, of those sole corners (..., 3) that are on the floor."""
    points = corners.reshape(-1, 3)
    heights = points[:, 2]
    touching = points[heights < max(heights.min(), 0) + TOUCHING_HEIGHT]
    ordered = sorted(set(on_floor(touching).tolist()), key=lambda point: (point.real, point.imag))
    outline = _half_hull(ordered) + _half_hull(ordered[::-1])
    return np.array(outline or ordered)


def _half_hull(points: list[complex]) -> list[complex]:
    """Return one side of the convex hull of sorted points, without its last point (Andrew's monotone chain)."""
    hull: list[complex] = []
    for point in points:
        while len(hull) > 1 and not _turns_left(hull[-2], hull[-1], point):
            hull.pop()
        hull.append(point)
    return hull[:-1]


def _turns_left(first: complex, second: complex, third: complex) -> bool:
    return ((second - first).conjugate() * (third - first)).imag > 0


def room(outline: Array, place: complex, direction: complex) -> float:
    """Return the metres from a place to the outline's edge in a unit direction. They are negative from outside it."""
    outward = -1j * (np.roll(outline, -1) - outline)
    # The real part of conj(a) b is the dot product. The length of each edge's normal cancels below.
    depths = (outward.conj() * (outline - place)).real
    if len(outline) < 3 or depths.min() < 0:
        return -float(abs(outline - place).min())
    closing = (outward.conj() * direction).real
    ahead = closing > 1e-9
    return float((depths[ahead] / closing[ahead]).min())


def _speeds_to_follow(body: ArticulatedBody, pose: Take) -> Array:
    """Return the hinges' speeds, but for a knee that bends under the body's weight, and would let it drop."""
    speeds = body.speeds.copy()
    for side, corners in zip(SIDES, body.corners(pose)):
        knee = HINGES.index((f"{side}_knee", "y"))
        if corners[:, 2].min() < LANDING_HEIGHT:
            speeds[knee] = min(speeds[knee], 0)
    return speeds


class Balancer:
    """Keeps a body in the pose that it was placed in, with its weight over the `middle` of its feet.

    `centre` and `velocity` are those of its centre of mass, in the world.
    """

    def __init__(self, body: ArticulatedBody) -> None:
        self.body = body
        pose = body.pose()
        self.middle = body.corners(pose).mean(axis=(0, 1))
        self.centre, self.velocity = self._centre_of_mass()
        self._start = self.centre.copy()
        self._forward_and_left = rot.to_matrix(pose.rotations[0, 0])[:, :2].T
        self._held_angles = body.angles.copy()
        self._placed_speeds = _speeds_to_follow(body, pose)
        self._offsets = np.zeros(len(HINGES))
        self._drift = np.zeros(3)
        self._passive_until = 0.0
        self._steps = 0

        turns_about = np.array([[axis == "x", axis == "y"] for _, axis in HINGES])
        gains = np.array([OFFSET_GAINS.get(kind, (0, 0)) for kind in _HINGE_KINDS])
        self._offset_gains = np.where(turns_about, gains, 0.0)
        self._passive_gains = self._spring_gains(PASSIVE_RATES, PASSIVE_DAMPING)
        self._active_gains = self._spring_gains(ACTIVE_RATES, ACTIVE_DAMPING)

    def _spring_gains(self, rates: dict[str, float], damping: float) -> tuple[Array, Array]:
        """Return each hinge's stiffness and damping. This is equation 8, with its damping's sign put right."""
        inertias = self.body.inertias
        rate = np.array([rates.get(kind, 0) for kind in _HINGE_KINDS])
        leg_gains = np.array([LEG_GAINS.get(kind, (0, 0)) for kind in _HINGE_KINDS])
        leg_stiffness, leg_damping = leg_gains.T * (self.body.kilograms / LEG_GAINS_KG)
        return inertias * rate**2 + leg_stiffness, inertias * rate * damping + leg_damping

    def _centre_of_mass(self) -> tuple[Array, Array]:
        centres, velocities = self.body.parts()
        return SHARES @ centres, SHARES @ velocities

    @property
    def passive(self) -> bool:
        """Whether the body has yet to answer the last push."""
        return self.body.time < self._passive_until

    @property
    def capture_point(self) -> Array:
        """The point over which the body, as an inverted pendulum, would come to rest. Only its x and y count."""
        return self.centre + self.velocity * np.sqrt(max(self.centre[2], 0.1) / GRAVITY)

    def push(self, joint: str, impulse: Array) -> None:
        """Strike a joint with an impulse in N s, in the world."""
        self.body.strike(joint, impulse)
        delay = float(np.interp(rot.norm(impulse), PASSIVE_IMPULSES, PASSIVE_SECONDS))
        self._passive_until = self.body.time + delay

    def advance(self, until: float) -> None:
        """Simulate up to a time since the body was placed."""
        body = self.body
        while body.time < until - STEP / 2:
            if self._steps % STEPS_PER_CONTROL == 0:
                self._renew_offsets()
            self._steps += 1
            stiffness, damping = self._passive_gains if self.passive else self._active_gains
            fade = np.exp(-body.time / FOLLOW_THROUGH_SECONDS)
            # The second term leads the spring by as much as the damper holds it back.
            follow_through = self._placed_speeds * (FOLLOW_THROUGH_SECONDS * (1 - fade) + fade * damping / stiffness)
            body.step((self._held_angles + follow_through + self._offsets).clip(*RANGES), stiffness, damping)

    def _renew_offsets(self) -> None:
        """This is equation 9. Leaning the legs against the error presses the edge of the feet that is under it."""
        self.centre, self.velocity = self._centre_of_mass()
        goal = self.middle + (self._start - self.middle) * np.exp(-self.body.time / CENTRING_SECONDS)
        error = (self.capture_point - goal) * [1, 1, 0]
        drift = self._drift + STEPS_PER_CONTROL * STEP * DRIFT_RATE * error
        self._drift = drift.clip(-LARGEST_DRIFT, LARGEST_DRIFT)
        if self.passive:
            self._offsets = np.zeros(len(HINGES))
        else:
            tipping = self._forward_and_left @ rot.cross(rot.UP, error + self._drift)
            self._offsets = self._offset_gains @ tipping
