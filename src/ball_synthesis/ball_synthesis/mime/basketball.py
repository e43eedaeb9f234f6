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
from ball_motion.take import Take, from_floor
from ball_synthesis.arms import relax_wrist
from ball_synthesis.mime import figure
from ball_synthesis.mime.dribble_moves import FIRST_STATION, MOVES, ROUTINE, Move, Station

_SEED = 11
_LEVEL = np.array([1, 1, 0])
# These take a right-sided vector, or right-sided angles, to either side.
_VECTOR_SIGNS = {"r": np.array([1, 1, 1]), "l": np.array([1, -1, 1])}
_ANGLE_SIGNS = {"r": np.array([1, 1, 1]), "l": np.array([-1, 1, -1])}
_OTHER = {"l": "r", "r": "l"}

_FIRST_CATCH_SECONDS = 0.2
_UNFINISHED_SECONDS = 0.1  # The take ends this long before its last push, with the ball in the hand.
_FLIGHT_SECONDS = 0.35
_HOLD_SECONDS = (0.26, 0.3)  # Each hold draws its length from this range,
_CARRY_SECONDS = 0.25  # and lasts this much more for each metre that it carries the ball.
_BLUR_SECONDS = 0.07  # Rounds the corners between the keys.
_TRUNK_LEAD_SECONDS = 0.02  # The pelvis and the chest move this long before the hips turn.

# What each push of the right hand adds.
_PELVIS_PULSE = np.array([-0.008, -0.012, -0.04])  # The knees give,
_HIPS_PULSE = np.array([1.5, 2, 4])  # the hips turn after the ball,
_CHEST_PULSE = np.array([8, 10.5, 11.5])  # its shoulder goes down and forward with the arm,
_GUARD_PULSE = np.array([-10, 7, 0, 12])  # and the free arm answers.
_GUARD_ARM = np.array([0.0, 29.0, 10.0, 70.0])
_HEAD_SHARES = np.array([0.2, 0.5, 0.5])  # Of the chest's angles. The head stays more upright.
_PELVIS_WANDER_METRES = 0.004
_ARM_WANDER_DEGREES = 4
_CARRY_BULGE = 0.2  # A carried ball goes round the hip, by this share of the way that it is carried.
_RETURN_BULGE_METRES = 0.16  # So does a hand on its way between its guard and a ball behind the back.

_LEFT_FOOT = 0.28j  # The ball of the foot, from the middle of the stance. The right one mirrors it.
_FOOT_YAW_DEGREES = 14
_SHUFFLE_METRES = 0.06  # A shuffle lands this far from the foot's usual place.
_SHUFFLE_DELAY = 0.04  # Seconds from the push.
_FOLLOW_DELAY = 0.19  # The same for the second foot of a move that travels. The ball has passed it by then.
_STEP_SECONDS = 0.24
_PEEL_SECONDS = 0.03  # A foot lifts this long before it travels, and lands this long after.
_STEP_METRES = 0.04  # How high it lifts,
_STEP_PITCH_DEGREES = 14  # and how far it then points down.
_UNLOAD_METRES = 0.025  # The pelvis leaves a foot that steps.
_HEEL_DEGREES_A_METRE = 170  # A heel rises as the pelvis goes over the other foot.
_STANCE_BLUR_SECONDS = 0.12  # The body flows over its steps.
_KNEE_OUT_DEGREES = 4

_EASY_REACH_METRES = 0.47  # From shoulder to wrist,
_SPARE_METRES = 0.07  # and how much further an arm may stretch.
_STRAIGHT_WRIST_METRES = 0.82  # The fingers are level when the hand is this high.
_TILT_A_METRE = 3.4  # Their slope grows by this much for each metre higher,
_TILT_RANGE = (-0.6, 0.4)  # within these.


@dataclass(frozen=True, eq=False)
class _Pose:
    """A station for one side, varied a little. Its `fingers` stay those of the right hand."""

    hand: Array
    fingers: Array
    pelvis: Array
    hips: Array
    chest: Array


@dataclass(frozen=True)
class _Hold:
    """A hand has the ball from the second `catch`, in the pose `caught`, to `release`, in the pose `released`."""

    side: str
    catch: float
    release: float
    caught: _Pose
    released: _Pose
    move: Move


class _Step(NamedTuple):
    """A foot sets out at the second `start`, and moves by x + iy."""

    side: str
    start: float
    shift: complex


class _HandKey(NamedTuple):
    time: float
    position: Array
    velocity: Array


def dribbling_take() -> Take:
    """The whole routine, within a few steps of its start."""
    random = np.random.default_rng(_SEED)
    holds = _holds(random)
    times = np.arange(0, holds[-1].release - _UNFINISHED_SECONDS, 1 / figure.FPS)
    key_times = np.array([time for hold in holds for time in (hold.catch, hold.release)])
    poses = [pose for hold in holds for pose in (hold.caught, hold.released)]

    def through(keys: list[Array], *, lead: float = 0.0) -> Array:
        return curves.smooth(curves.linear(key_times, np.array(keys), times + lead), _BLUR_SECONDS * figure.FPS)

    def pulse(sizes: Array, signs: dict[str, Array], *, lag: float = 0.0) -> Array:
        """What the pushes add, about its mean."""
        t = times[:, None] - lag
        added = sum(sizes * signs[h.side] * curves.bump(t - h.release, start=-0.22, peak=0.07, end=0.42) for h in holds)
        return added - curves.smooth(np.asarray(added), 0.4 * figure.FPS)

    steps = _steps(holds, random)
    footprints = {side: _footprints(times, side, steps) for side in SIDES}
    lifts = {side: _lifts(times, side, steps) for side in SIDES}
    middle = curves.smooth((footprints["l"] + footprints["r"]) / 2, _STANCE_BLUR_SECONDS * figure.FPS)

    pelvis = through([pose.pelvis for pose in poses], lead=_TRUNK_LEAD_SECONDS) + pulse(_PELVIS_PULSE, _VECTOR_SIGNS)
    pelvis += figure.wander(times, 3, random) * _PELVIS_WANDER_METRES
    pelvis += _UNLOAD_METRES * curves.smooth(lifts["r"] - lifts["l"], _BLUR_SECONDS * figure.FPS) * rot.LEFT
    hips = through([pose.hips for pose in poses]) + pulse(_HIPS_PULSE, _ANGLE_SIGNS)
    chest = through([pose.chest for pose in poses], lead=_TRUNK_LEAD_SECONDS) + pulse(_CHEST_PULSE, _ANGLE_SIGNS)
    chest += figure.wander(times, 3, random)
    fingers = through([pose.fingers for pose in poses])
    guard = _GUARD_ARM + pulse(_GUARD_PULSE, dict.fromkeys(SIDES, np.ones(4)), lag=0.04)
    guard[:, 0] += chest[:, 1]  # The arm hangs, however the chest leans.

    take = figure.trunk("builtin:dribble", middle + pelvis, hips, chest, chest * _HEAD_SHARES)
    for side in SIDES:
        unloaded = np.maximum(-SIDE_SIGN[side] * pelvis[:, 1:2], 0)
        _pose_leg(take, side, footprints[side], lifts[side], _HEEL_DEGREES_A_METRE * unloaded)
        figure.swing_arm(take, side, guard + figure.wander(times, 4, random) * _ARM_WANDER_DEGREES)
        _pose_dribbling_arm(take, side, holds, fingers * _VECTOR_SIGNS[side], middle)
    return take


def _holds(random: np.random.Generator) -> list[_Hold]:
    holds = []
    time = _FIRST_CATCH_SECONDS
    side = "r"
    station = FIRST_STATION
    for move in map(MOVES.__getitem__, ROUTINE):
        caught = _posed(station, side, random)
        released = _posed(move.release, side, random)
        carried_metres = float(rot.norm(released.hand - caught.hand))
        seconds = random.uniform(*_HOLD_SECONDS) + _CARRY_SECONDS * carried_metres
        holds.append(_Hold(side, time, time + seconds, caught, released, move))
        time += seconds + _FLIGHT_SECONDS
        side = _OTHER[side] if move.travel else side
        station = move.catch
    return holds


def _posed(station: Station, side: str, random: np.random.Generator) -> _Pose:
    return _Pose(
        hand=station.hand * _VECTOR_SIGNS[side] + random.normal(scale=0.012, size=3),
        fingers=np.array([*station.fingers, 0]),
        pelvis=station.pelvis * _VECTOR_SIGNS[side] + random.normal(scale=0.005, size=3),
        hips=station.hips * _ANGLE_SIGNS[side] + random.normal(scale=1, size=3),
        chest=station.chest * _ANGLE_SIGNS[side] + random.normal(scale=1.5, size=3),
    )


def _steps(holds: list[_Hold], random: np.random.Generator) -> list[_Step]:
    """Feet move while the ball is in the air, so that both are down in each hold."""
    steps = []
    astray = dict.fromkeys(SIDES, 0j)  # From each foot's usual place in the stance.
    shuffler = "l"
    for hold in holds[:-1]:
        if hold.move.travel:
            travel = _sided(hold.move.travel, hold.side)
            leading = _OTHER[hold.side], -hold.move.lead, _sided(hold.move.overstep, hold.side)
            for side, delay, landing in (leading, (hold.side, _FOLLOW_DELAY, 0j)):
                steps.append(_Step(side, hold.release + delay, travel + landing - astray[side]))
                astray[side] = landing
            continue
        forward = -np.sign(astray[shuffler].real) or (-1 if shuffler == hold.side else 1)
        landing = complex(forward * _SHUFFLE_METRES * np.exp(1j * random.uniform(-0.5, 0.5)))
        steps.append(_Step(shuffler, hold.release + _SHUFFLE_DELAY, landing - astray[shuffler]))
        astray[shuffler] = landing
        shuffler = _OTHER[shuffler]
    return steps


def _sided(shift: complex, side: str) -> complex:
    return shift if side == "r" else shift.conjugate()


def _footprints(times: Array, side: str, steps: list[_Step]) -> Array:
    """The ball of a foot along the floor: (frames, 3)."""
    moves = [step.shift * curves.ease((times - step.start) / _STEP_SECONDS) for step in steps if step.side == side]
    return from_floor(SIDE_SIGN[side] * _LEFT_FOOT + np.sum(moves, axis=0))


def _lifts(times: Array, side: str, steps: list[_Step]) -> Array:
    """How far a foot is lifted, (frames, 1), from 0 to 1."""
    since = times[:, None] - [step.start for step in steps if step.side == side]
    lifts = curves.bump(since, -_PEEL_SECONDS, 0.45 * _STEP_SECONDS, _STEP_SECONDS + _PEEL_SECONDS)
    return lifts.sum(axis=1, keepdims=True)


def _pose_leg(take: Take, side: str, footprints: Array, lift: Array, heel_degrees: Array) -> None:
    """The foot and the knee turn a little with the hips."""
    yaw = SIDE_SIGN[side] * _FOOT_YAW_DEGREES + 0.4 * np.degrees(rot.heading(take.rotations[:, 0]))
    pitch = curves.smooth(heel_degrees, sigma=3) + _STEP_PITCH_DEGREES * lift
    foot_rotation = figure.turned(np.column_stack([np.zeros_like(yaw), pitch, yaw]))
    knee_yaw = np.radians(yaw + _KNEE_OUT_DEGREES * SIDE_SIGN[side])
    toe = footprints + _STEP_METRES * lift * rot.UP
    figure.place_leg(take, side, toe, foot_rotation, rot.rotate(rot.about(rot.UP, knee_yaw), rot.FORWARD))


def _hand_path(times: Array, side: str, holds: list[_Hold]) -> Array:
    """A hand that rides up with the ball, pushes and follows through: (frames, 3), from the middle of the stance."""
    still = np.zeros(3)
    keys = []
    bulge = np.zeros(len(times))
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
        keys.append(_HandKey(hold.release, position=end, velocity=1.7 * way_out - 2.1 * rot.UP))
        keys.append(_HandKey(hold.release + 0.11, position=end + 0.11 * way_out - 0.105 * rot.UP, velocity=still))
        carried = curves.bump(times, hold.catch - 0.03, (hold.catch + hold.release) / 2, hold.release + 0.03)
        bulge += _CARRY_BULGE * abs(end[0] - start[0]) * carried
    key_times, positions, velocities = (np.array(column) for column in zip(*keys))
    return curves.hermite(key_times, positions, velocities, times) + np.outer(bulge, SIDE_SIGN[side] * rot.LEFT)


def _busy_share(times: Array, side: str, holds: list[_Hold]) -> Array:
    """How far a hand has left its guard to dribble, (frames,), from 0 to 1."""
    busy = np.zeros(len(times))
    for hold in holds:
        if hold.side == side:
            coming = curves.ease((times - hold.catch + 0.5) / 0.36)
            staying = curves.ease((hold.release + 0.55 - times) / 0.42)
            busy += coming * staying
    return curves.smooth(np.minimum(busy, 1), sigma=2)


def _within_reach(wrists: Array, shoulders: Array) -> Array:
    """Wrists (frames, 3), drawn in smoothly where the elbow would lock."""
    distances = rot.norm(wrists - shoulders)[:, None]
    excess = np.maximum(distances - _EASY_REACH_METRES, 0)
    return wrists - (wrists - shoulders) / distances * (excess - _SPARE_METRES * np.tanh(excess / _SPARE_METRES))


def _pose_dribbling_arm(take: Take, side: str, holds: list[_Hold], fingers: Array, middle: Array) -> None:
    """Take an arm from the guard that it has in the take to the ball, for each of its holds."""
    hand = f"{side}_hand"
    path = middle + _hand_path(take.times, side, holds)
    busy = _busy_share(take.times, side, holds)

    # The wrist is cocked while the hand is high, and snaps down through the push.
    height = curves.smooth(path[:, 2:], sigma=1.5)
    tilt = np.clip((height - _STRAIGHT_WRIST_METRES) * _TILT_A_METRE, *_TILT_RANGE)
    toward_fingers = rot.unit(rot.unit(fingers) + tilt * rot.UP)
    palm_down = rot.from_axes(z=-toward_fingers, y=SIDE_SIGN[side] * rot.UP)

    rotation = rot.blend(take.rotations[:, INDEX[hand]], palm_down, busy)
    position = path + (take.position(hand) - path) * (1 - busy[:, None])
    behind = curves.ease((take.root[:, 0] - path[:, 0] + 0.2) / 0.3)
    position[:, 1] += SIDE_SIGN[side] * _RETURN_BULGE_METRES * behind * np.sin(np.pi * busy)
    take.rotations[:, below(f"{side}_wrist")] = rotation[:, None]
    wrist = position - rot.rotate(rotation, figure.STANDARD.offsets[INDEX[hand]])
    wrist = _within_reach(wrist, take.position(f"{side}_shoulder"))
    back_and_out = np.array([-0.8, 0.75 * SIDE_SIGN[side], -0.1])
    elbow_direction = rot.rotate(take.rotations[:, INDEX["chest"]], back_and_out)
    hinge = rot.cross(wrist - take.position(f"{side}_shoulder"), elbow_direction)
    ik.reach(take, f"{side}_wrist", wrist, hinge=hinge)
    relax_wrist(take, side)
