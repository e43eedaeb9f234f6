"""Mimed basketball dribbling: with either hand, and crossing in front, behind the back and between the legs.

All of it is generated. The numbers are an animator's keys, set by eye. Positions are metres: x ahead, y left and z up.
Angles are degrees, as `figure` takes them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, below
from ball_motion.take import Take
from ball_synthesis.mime import figure

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class _Station:
    """The body while the right hand has the ball.

    `hand` and `pelvis` are positions, `fingers` is the way that they point along the floor, and `hips` and `chest` are
    angles. Feet are x, y and yaw.
    """

    hand: Numbers
    fingers: Numbers
    pelvis: Numbers
    hips: Numbers
    chest: Numbers
    left_foot: Numbers = (0.11, 0.27, 14)
    right_foot: Numbers = (0.11, -0.27, -14)


_STATIONS = {
    "side": _Station(
        hand=(0.40, -0.43, 0.80),
        fingers=(1, -0.25),
        pelvis=(-0.09, -0.035, 0.775),
        hips=(1, 20, -5),
        chest=(7, 33, -8),
    ),
    "front": _Station(
        hand=(0.47, -0.33, 0.76),
        fingers=(1, -0.1),
        pelvis=(-0.10, -0.06, 0.755),
        hips=(2, 23, -4),
        chest=(6, 38, -3),
    ),
    "back": _Station(
        hand=(-0.29, -0.33, 0.79),
        fingers=(-0.6, -1),
        pelvis=(-0.02, -0.03, 0.775),
        hips=(2, 8, -6),
        chest=(9, 9, -20),
    ),
    "split_front": _Station(
        hand=(0.47, -0.42, 0.75),
        fingers=(1, -0.6),
        pelvis=(0.13, -0.05, 0.74),
        hips=(0, 20, -30),
        chest=(5, 36, -26),
        left_foot=(0.60, 0.15, -8),
        right_foot=(-0.12, -0.32, -58),
    ),
    "split_back": _Station(
        hand=(-0.04, -0.36, 0.74),
        fingers=(-0.1, -1),
        pelvis=(0.14, 0.01, 0.735),
        hips=(3, 16, 20),
        chest=(19, 20, -16),
        left_foot=(-0.12, 0.32, 58),
        right_foot=(0.60, -0.15, 8),
    ),
}
# Each hold: the hand, the station where it catches the ball, and the one where it lets go.
_ROUTINE = (
    ("r", "side", "side"),
    ("r", "side", "side"),
    ("r", "side", "side"),
    ("r", "side", "front"),  # Across in front, and back again.
    ("l", "front", "side"),
    ("l", "side", "side"),
    ("l", "side", "front"),
    ("r", "front", "side"),
    ("r", "side", "back"),  # Behind the back, and back again.
    ("l", "back", "side"),
    ("l", "side", "side"),
    ("l", "side", "back"),
    ("r", "back", "side"),
    ("r", "side", "side"),
    ("r", "split_front", "split_front"),  # Between the legs, from either hand.
    ("l", "split_back", "split_back"),
    ("l", "side", "side"),
    ("l", "side", "side"),
    ("l", "split_front", "split_front"),
    ("r", "split_back", "split_back"),
    ("l", "split_front", "split_front"),
    ("l", "side", "side"),
    ("l", "side", "front"),  # Across twice running.
    ("r", "front", "front"),
    ("l", "front", "side"),
    ("l", "side", "side"),
)
_SEED = 11
_LEVEL = np.array([1, 1, 0])

_FIRST_CATCH_SECONDS = 0.2
_UNFINISHED_SECONDS = 0.1  # The take ends this long before its last push, with the ball in the hand.
_FLIGHT_SECONDS = 0.36
_HOLD_SECONDS = (0.29, 0.33)  # Each hold draws its length from this range,
_CARRY_SECONDS = 0.25  # and lasts this much more for each metre that it carries the ball.
_BLUR_SECONDS = 0.07  # Rounds the corners between the keys.
_TRUNK_LEAD_SECONDS = 0.02  # The pelvis and the chest move this long before the hips turn.

_PELVIS_PULSE = np.array([-0.008, 0, -0.034])  # The knees give with each push,
_CHEST_PULSE = np.array([0, 5, 0])  # the shoulders go down with the arm,
_GUARD_PULSE = np.array([-9, 7, 0, 10])  # and the free arm answers.
_GUARD_ARM = np.array([38.0, 30.0, 30.0, 68.0])
_HEAD_SHARES = np.array([0.2, 0.4, 0.6])  # Of the chest's angles. The head stays more upright.
_PELVIS_WANDER_METRES = 0.004
_ARM_WANDER_DEGREES = 4

_FIRST_STEP = (-0.08, 0.3)  # Seconds from the push to the start of a step, and the seconds that it takes.
_SECOND_STEP = (0.17, 0.25)
_PEEL_SECONDS = 0.03  # A foot lifts this long before it travels, and lands this long after.
_STEP_METRES = 0.05  # How high it lifts,
_STEP_PITCH_DEGREES = 16  # and how far it then points down.
_KNEE_OUT_DEGREES = 6

_STRAIGHT_WRIST_METRES = 0.82  # The fingers are level when the hand is this high.
_TILT_A_METRE = 3.4  # Their slope grows by this much for each metre higher,
_TILT_RANGE = (-0.6, 0.4)  # within these.


@dataclass(frozen=True, eq=False)
class _Pose:
    """A station for one side, varied a little. `feet` are by side."""

    hand: Array
    fingers: Array
    pelvis: Array
    hips: Array
    chest: Array
    feet: dict[str, Array]


@dataclass(frozen=True)
class _Hold:
    """A hand has the ball from the second `catch`, in the pose `caught`, to `release`, in the pose `released`."""

    side: str
    catch: float
    release: float
    caught: _Pose
    released: _Pose


class _HandKey(NamedTuple):
    time: float
    position: Array
    velocity: Array


def dribbling_take() -> Take:
    """The whole routine, on the spot."""
    random = np.random.default_rng(_SEED)
    holds = _holds(random)
    times = np.arange(0, holds[-1].release - _UNFINISHED_SECONDS, 1 / figure.FPS)
    key_times = np.array([time for hold in holds for time in (hold.catch, hold.release)])
    poses = [pose for hold in holds for pose in (hold.caught, hold.released)]

    def through(keys: list[Array], *, lead: float = 0.0) -> Array:
        return curves.smooth(curves.linear(key_times, np.array(keys), times + lead), _BLUR_SECONDS * figure.FPS)

    pushes = [curves.bump(times[:, None] - hold.release, start=-0.22, peak=0.09, end=0.48) for hold in holds]
    pulse = np.sum(pushes, axis=0) - 0.5
    pelvis = through([pose.pelvis for pose in poses], lead=_TRUNK_LEAD_SECONDS) + pulse * _PELVIS_PULSE
    pelvis += figure.wander(times, 3, random) * _PELVIS_WANDER_METRES
    chest = through([pose.chest for pose in poses], lead=_TRUNK_LEAD_SECONDS) + pulse * _CHEST_PULSE
    chest += figure.wander(times, 3, random)
    hips = through([pose.hips for pose in poses])
    fingers = through([pose.fingers for pose in poses])

    take = figure.trunk("builtin:dribble", pelvis, hips, chest, chest * _HEAD_SHARES)
    for side in SIDES:
        _pose_leg(take, side, holds)
        guard = _GUARD_ARM + pulse * _GUARD_PULSE + figure.wander(times, 4, random) * _ARM_WANDER_DEGREES
        figure.swing_arm(take, side, guard)
        _pose_dribbling_arm(take, side, holds, fingers)
    return take


def _holds(random: np.random.Generator) -> list[_Hold]:
    holds = []
    time = _FIRST_CATCH_SECONDS
    for side, catch_station, release_station in _ROUTINE:
        caught = _posed(_STATIONS[catch_station], side, random)
        released = _posed(_STATIONS[release_station], side, random)
        carried_metres = float(rot.norm(released.hand - caught.hand))
        seconds = random.uniform(*_HOLD_SECONDS) + _CARRY_SECONDS * carried_metres
        holds.append(_Hold(side, time, time + seconds, caught, released))
        time += seconds + _FLIGHT_SECONDS
    return holds


def _posed(station: _Station, side: str, random: np.random.Generator) -> _Pose:
    if side == "r":
        vector_signs = angle_signs = np.array([1, 1, 1])
        feet = {"l": np.array(station.left_foot), "r": np.array(station.right_foot)}
    else:
        vector_signs = np.array([1, -1, 1])
        angle_signs = np.array([-1, 1, -1])
        foot_signs = np.array([1, -1, -1])
        feet = {"l": np.array(station.right_foot) * foot_signs, "r": np.array(station.left_foot) * foot_signs}
    return _Pose(
        hand=station.hand * vector_signs + random.normal(scale=0.012, size=3),
        fingers=np.array([*station.fingers, 0]) * vector_signs,
        pelvis=station.pelvis * vector_signs + random.normal(scale=0.005, size=3),
        hips=station.hips * angle_signs + random.normal(scale=1, size=3),
        chest=station.chest * angle_signs + random.normal(scale=1.5, size=3),
        feet=feet,
    )


def _pose_leg(take: Take, side: str, holds: list[_Hold]) -> None:
    """Feet change places while the ball is in the air, the one with further to go first."""
    times = take.times[:, None]
    footprint = np.tile(holds[0].caught.feet[side], (len(times), 1))
    lift = np.zeros_like(times)
    for hold, following in zip(holds, holds[1:]):
        steps = {foot: following.caught.feet[foot] - hold.released.feet[foot] for foot in SIDES}
        if not steps[side].any():
            continue
        lengths = {foot: rot.norm(step[:2]) for foot, step in steps.items()}
        delay, seconds = _FIRST_STEP if lengths[side] == max(lengths.values()) else _SECOND_STEP
        start = hold.release + delay
        footprint += steps[side] * curves.ease((times - start) / seconds)
        highest = start + seconds * 0.45
        lift += curves.bump(times, start - _PEEL_SECONDS, highest, start + seconds + _PEEL_SECONDS)

    yaw = footprint[:, 2]
    toe = np.hstack([footprint[:, :2], _STEP_METRES * lift])
    foot_rotation = figure.turned(np.column_stack([np.zeros_like(yaw), _STEP_PITCH_DEGREES * lift, yaw]))
    knee_yaw = np.radians(yaw + _KNEE_OUT_DEGREES * SIDE_SIGN[side])
    figure.place_leg(take, side, toe, foot_rotation, rot.rotate(rot.about(rot.UP, knee_yaw), rot.FORWARD))


def _hand_path(times: Array, side: str, holds: list[_Hold]) -> Array:
    """The positions (frames, 3) of a hand that rides up with the ball, pushes and follows through."""
    still = np.zeros(3)
    keys = []
    for before, hold, after in zip([None, *holds], holds, [*holds[1:], None]):
        if hold.side != side:
            continue
        start = hold.caught.hand
        end = hold.released.hand
        # The hand moves with the ball, which crosses these metres of floor on its way in and on its way out.
        way_in = (start - before.released.hand) * _LEVEL if before else still
        way_out = (after.caught.hand - end) * _LEVEL if after else still
        if before is None or before.side != side:  # It waits low for a ball from the other hand.
            keys.append(_HandKey(hold.catch - 0.17, position=start - 0.1 * way_in - 0.07 * rot.UP, velocity=still))
        keys.append(_HandKey(hold.catch, position=start, velocity=way_in + 0.95 * rot.UP))
        keys.append(_HandKey(hold.release, position=end, velocity=2.0 * way_out - 2.1 * rot.UP))
        keys.append(_HandKey(hold.release + 0.11, position=end + 0.13 * way_out - 0.105 * rot.UP, velocity=still))
    key_times, positions, velocities = (np.array(column) for column in zip(*keys))
    return curves.hermite(key_times, positions, velocities, times)


def _busy_share(times: Array, side: str, holds: list[_Hold]) -> Array:
    """How far a hand has left its guard to dribble, (frames,), from 0 to 1."""
    busy = np.zeros(len(times))
    for hold in holds:
        if hold.side == side:
            coming = curves.ease((times - hold.catch + 0.5) / 0.36)
            staying = curves.ease((hold.release + 0.55 - times) / 0.42)
            busy += coming * staying
    return curves.smooth(np.minimum(busy, 1), sigma=2)


def _pose_dribbling_arm(take: Take, side: str, holds: list[_Hold], fingers: Array) -> None:
    """Take an arm from the guard that it has in the take to the ball, for each of its holds."""
    hand = f"{side}_hand"
    path = _hand_path(take.times, side, holds)
    busy = _busy_share(take.times, side, holds)

    # The wrist is cocked while the hand is high, and snaps down through the push.
    height = curves.smooth(path[:, 2:], sigma=1.5)
    tilt = np.clip((height - _STRAIGHT_WRIST_METRES) * _TILT_A_METRE, *_TILT_RANGE)
    toward_fingers = rot.unit(rot.unit(fingers) + tilt * rot.UP)
    palm_down = rot.from_axes(z=-toward_fingers, y=SIDE_SIGN[side] * rot.UP)

    rotation = rot.blend(take.rotations[:, INDEX[hand]], palm_down, busy)
    position = path + (take.position(hand) - path) * (1 - busy[:, None])
    take.rotations[:, below(f"{side}_wrist")] = rotation[:, None]
    wrist = position - rot.rotate(rotation, figure.STANDARD.offsets[INDEX[hand]])
    back_and_out = np.array([-0.8, 0.75 * SIDE_SIGN[side], -0.1])
    elbow_direction = rot.rotate(take.rotations[:, INDEX["chest"]], back_and_out)
    hinge = rot.cross(wrist - take.position(f"{side}_shoulder"), elbow_direction)
    ik.reach(take, f"{side}_wrist", wrist, hinge=hinge)
