"""The person of the scene `mirror`'s demo, who mimes with no ball, at an uneven pace. All of it is generated.

The numbers are an animator's keys, set by eye. Positions are metres: x ahead, y left and z up. Angles are degrees, as
`figure` takes them.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.errors import UnknownNameError
from ball_motion.rotations import Array
from ball_motion.sensed_takes import sensed
from ball_motion.skeleton import SIDE_SIGN, SIDES, below
from ball_motion.take import Take
from ball_motion.tracked_body import TrackedBody
from ball_motion.transition import inertialized
from ball_synthesis.arms import relax_wrist
from ball_synthesis.mime import figure
from ball_synthesis.mime.football import INSTEP, KNEE, Juggler

CAMERA_RATE = 30.0
CAMERA_NOISE = 0.01
"""Metres: the standard deviation of each coordinate."""
JOIN_HALF_LIFE = 0.15
"""Seconds. It smooths the step from the rest that ends one mime to the rest that begins the next."""

_OPENING_SECONDS = 1.5
_CLOSING_SECONDS = 3.0
"""The person rests this long at the end, so that the ball is seen to drop and to come back."""
_UNEVENNESS = 0.06
"""Each beat is longer or shorter by up to this share."""

_KICK_BEAT_SECONDS = 0.85
_KICKS = (INSTEP,) * 8 + (KNEE,) * 4 + (INSTEP,) * 6 + (KNEE,) * 2 + (INSTEP,) * 6

_PUSH_BEAT_SECONDS = 0.66
_PUSHES = {"r": 18, "l": 14}
_CHANGE_SECONDS = 4.0  # From the last push of one hand to the first of the other.
_CROUCHING_SECONDS = 0.8
_DRIBBLING_WRIST = np.array([0.3, 0.37, 0.9])  # The left one's, halfway through its stroke.
_STROKE_METRES = 0.13  # Above and below that.
_STROKE_SKEW = 0.3  # Radians of phase. The hand goes down faster than it comes up.

_STANDING_PELVIS = np.array([0, 0, 0.9])
_HANGING_ARM = np.array([0.0, 10, 10, 20])
_GREETING_SECONDS = 17.0


def demo_take(sport: str, seed: int = 0) -> Take:
    """Return a mime of `dribble` or `juggle`, or a wave and a warm-up for `none`. It begins and ends at rest."""
    mimes = {"none": _greeting, "dribble": _dribbling, "juggle": _keeping_up}
    if sport not in mimes:
        raise UnknownNameError("sport", sport, list(mimes))
    return mimes[sport](np.random.default_rng(seed))


def endless_mime(sport: str, seed: int) -> Iterator[tuple[float, TrackedBody]]:
    """Give one mime after another, no two alike, as a camera would see them."""
    began = 0.0
    ending = None
    for own_seed in count(seed):
        take = demo_take(sport, own_seed)
        if ending is not None:
            take = inertialized(take, ending, JOIN_HALF_LIFE)
        ending = take[-2:]
        frames = sensed(take, rate=CAMERA_RATE, noise=CAMERA_NOISE, seed=own_seed)
        for seconds, body in frames:
            yield began + seconds, body
        began += len(frames) / CAMERA_RATE


def _beats(first: float, beats: int, seconds: float, random: np.random.Generator) -> Array:
    gaps = seconds * random.uniform(1 - _UNEVENNESS, 1 + _UNEVENNESS, beats - 1)
    return first + np.concatenate([[0], gaps.cumsum()])


def _held(times: Array, start: float, end: float, *, ramp: float) -> Array:
    """A curve (frames, 1) that eases from 0 to 1 in `ramp` seconds, stays there, and eases back by `end`."""
    return (curves.ease((times - start) / ramp) * curves.ease((end - times) / ramp))[:, None]


def _keeping_up(random: np.random.Generator) -> Take:
    tops = _beats(_OPENING_SECONDS, len(_KICKS), _KICK_BEAT_SECONDS, random)
    juggler = Juggler(np.arange(0, tops[-1] + _CLOSING_SECONDS, 1 / figure.FPS), random)
    for number, (kick, top) in enumerate(zip(_KICKS, tops)):
        juggler.add_kick(kick, "l" if number % 2 else "r", top)
    return juggler.take("builtin:mimed_juggle")


def _dribbling(random: np.random.Generator) -> Take:
    """The right hand dribbles, the person rests, and the left hand takes over."""
    tops = {"r": _beats(_OPENING_SECONDS, _PUSHES["r"] + 1, _PUSH_BEAT_SECONDS, random)}
    tops["l"] = _beats(tops["r"][-1] + _CHANGE_SECONDS, _PUSHES["l"] + 1, _PUSH_BEAT_SECONDS, random)
    times = np.arange(0, tops["l"][-1] + _CLOSING_SECONDS, 1 / figure.FPS)

    pelvis = _STANDING_PELVIS + [0, 0, -0.02] + figure.wander(times, 3, random) * 0.005
    hips = figure.wander(times, 3, random)
    chest = figure.wander(times, 3, random)
    busy = {}
    lift = {}
    for side, seconds in tops.items():
        sign = SIDE_SIGN[side]
        busy[side] = _held(
            times, seconds[0] - _CROUCHING_SECONDS, seconds[-1] + _CROUCHING_SECONDS, ramp=_CROUCHING_SECONDS
        )
        phase = 2 * np.pi * np.interp(times, seconds, np.arange(len(seconds)))[:, None]
        lift[side] = np.cos(phase + _STROKE_SKEW * (1 - np.cos(phase)))
        push = busy[side] * (1 - lift[side]) / 2
        pelvis += busy[side] * [-0.08, 0.03 * sign, -0.06] + push * [0, 0.006 * sign, -0.025]
        hips += busy[side] * [0, 16, 6 * sign]
        chest += busy[side] * [-4 * sign, 24, 10 * sign] + push * [-4 * sign, 4, -4 * sign]

    take = figure.trunk("builtin:mimed_dribble", pelvis, hips, chest, chest * 0.5)
    _stand(take, half_width=0.22)
    crouch = busy["l"] + busy["r"]
    for side in SIDES:
        figure.swing_arm(take, side, _HANGING_ARM + crouch * [22, 18, 0, 45] + figure.wander(times, 4, random) * 2)
        wrist = _DRIBBLING_WRIST * [1, SIDE_SIGN[side], 1] + figure.wander(times, 3, random) * 0.012
        _pose_pushing_arm(take, side, wrist + lift[side] * _STROKE_METRES * rot.UP, lift[side], busy[side])
    return take


def _pose_pushing_arm(take: Take, side: str, wrist: Array, lift: Array, busy: Array) -> None:
    """`lift` (frames, 1) runs from -1 at the end of a push to 1 at its start. The arm dribbles where `busy` is 1."""
    sign = SIDE_SIGN[side]
    pushing = take.copy()
    toward_fingers = np.array([1, 0.15 * sign, -0.1]) + lift * [0, 0, 0.45]
    pushing.rotations[:, below(f"{side}_wrist")] = rot.from_axes(z=-toward_fingers, y=sign * rot.UP)[:, None]
    back_and_out = np.array([-0.8, 0.7 * sign, -0.2])
    ik.reach(pushing, f"{side}_wrist", wrist, hinge=rot.cross(wrist - take.position(f"{side}_shoulder"), back_and_out))
    take.rotations[:] = take.blended(pushing, busy[:, 0]).rotations
    relax_wrist(take, side)


def _greeting(random: np.random.Generator) -> Take:
    """The person waves, turns to each side with the arms out, squats twice, and leans each way."""
    times = np.arange(0, _GREETING_SECONDS, 1 / figure.FPS)

    def swing(start: float, period: float) -> Array:
        return np.sin(2 * np.pi * (times - start) / period)[:, None]

    waving = _held(times, 1.0, 4.2, ramp=0.8)
    arms_out = _held(times, 4.2, 8.4, ramp=0.9)
    turn = arms_out * swing(4.7, period=3.2)
    squat = _held(times, 8.4, 10.2, ramp=0.85) + _held(times, 10.2, 12.0, ramp=0.85)
    reach = {"l": _held(times, 12.0, 14.4, ramp=1.1), "r": _held(times, 14.0, 16.4, ramp=1.1)}
    lean = reach["l"] - reach["r"]

    pelvis = _STANDING_PELVIS + figure.wander(times, 3, random) * [0.006, 0.008, 0.002]
    pelvis += waving * [0, 0.025, -0.005] + turn**2 * [0, 0, -0.015] + squat * [-0.15, 0, -0.27]
    pelvis += lean * [0, 0.05, 0] + lean**2 * [0, 0, -0.02]
    hips = turn * [0, 0, 18] + squat * [0, 24, 0] + lean * [4, 0, 0]
    chest = figure.wander(times, 3, random) + waving * [-3, 0, 0] + turn * [0, 0, 45]
    chest += squat * [0, 32, 0] + lean * [22, 0, 0]
    head = figure.wander(times, 3, random) * 2 + turn * [0, 0, 60] + squat * [0, 8, 0] + lean * [20, 0, 0]
    take = figure.trunk("builtin:mimed_greeting", pelvis, hips, chest, head)
    _stand(take, half_width=0.16)
    for side in SIDES:
        arm = _HANGING_ARM + figure.wander(times, 4, random) * 2
        arm += arms_out * [0, 68, -10, -5] + squat * [100, 0, 0, -5] + reach[side] * [0, 135, -80, 15]
        if side == "r":
            arm += waving * ([10, 62, -95, 70] + swing(1.8, period=0.6) * [0, 3, 0, 22])
        figure.swing_arm(take, side, arm)
    return take


def _stand(take: Take, *, half_width: float) -> None:
    """Plant both feet, turned a little outward, so many metres to each side."""
    every_frame = (len(take), 1)
    for side in SIDES:
        outward = SIDE_SIGN[side]
        toe = np.tile([0.11, half_width * outward, 0], every_frame)
        foot = figure.turned(np.tile([0.0, 0, 12 * outward], every_frame))
        figure.place_leg(take, side, toe, foot, np.array([1, 0.25 * outward, 0]))
