"""What comes before an effort, and grows with it: the crouch of a jump, and the wind-up of a blow."""

from typing import NamedTuple

import numpy as np

from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.mass import centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, both
from ball_motion.take import Take
from ball_synthesis.blending import jolts
from ball_synthesis.hand_rests import rest_hands

PUSH_SECONDS = (0.15, 0.4)
"""The shortest and longest time from the bottom of a crouch to the flight."""
SINKING_SECONDS = 0.45
"""From standing to the bottom of a crouch, in captured jumps."""
DEEPEST_CROUCH = 0.5
"""The pelvis's height, as a share of the leg's length. Any lower, the thighs are past level."""
LOWEST_PELVIS = 0.42
"""The same share, for the moment in which a very high flight is pushed off or caught."""
LOWEST_KNEE = 0.1
"""Metres. A knee may sink as far as the pelvis does, and a lunge must not kneel."""
CROUCH_A_DOUBLING = 0.05
"""Metres that a crouch deepens as its power doubles, besides what the flight needs."""
LEAST_ROOM = 0.03
"""Metres by which even the deepest captured crouch may be deepened."""
STEEPEST_PUSH = 4.0
"""The highest power of time by which a crouch deepens. It is 2 where the legs push evenly."""
SLOWING_A_METRE = 2.0
"""The share by which a crouch takes longer, for each metre that it is deeper."""
LEAN_A_METRE = 1.5
"""Radians that the trunk folds forward, for each metre that a crouch is deeper."""
COIL_A_TURN = 0.35
WIDEST_COIL = 0.6
"""Radians by which the chest first turns the other way, for each added twist, and at most."""
RUN_UP_SECONDS = 0.6
RUN_UP_SPEEDS = (1.0, 1.8)
"""m/s between which a standing jump becomes a running one. That can neither linger, nor sit back over its feet."""
CORRECTING_SECONDS = 0.24
"""Beside a flight, in which the legs make up what a deeper crouch leaves of its change of velocity."""
OVERSHOOT = 1.15
"""The feet stay behind when the pelvis moves, so it must move this much further than the centre of mass."""

STRIKERS = ("l_hand", "r_hand", "l_ankle", "r_ankle")
SLOWEST_BLOW = 3.0
"""m/s."""
ONSET_SHARE = 0.3
"""A blow sets out when its fist or foot passes this share of its top speed."""
LONGEST_BLOW_SECONDS = 0.3
"""Both before and after its top speed."""
WIND_UP_SECONDS = 0.25
SHORTEST_WIND_UP_SECONDS = 0.1
"""A take that begins with its blow under way gives this much of it to the wind-up."""
LINGERING = 0.4
HASTE = 0.2
"""The powers of `power` by which a wind-up lasts longer, and its blow is faster."""
SHARPEST_BLOW = 255.0
"""m/s^2, that a blow is paced to stay within, since smoothing it would take its speed."""
# What each unit of power adds to a wind-up, in radians and metres.
COIL = 0.17
DIP = 0.025


class Blow(NamedTuple):
    """The fist or foot, and the frames in which it sets out and in which it reaches furthest."""

    joint: str
    onset: int
    landing: int


def blow_of(take: Take) -> Blow | None:
    """The fastest stroke of a fist or foot outward, if any is fast enough to be a blow."""
    if len(take) < 4:
        return None
    tips = take.positions()[:, [INDEX[joint] for joint in STRIKERS]]
    speeds = rot.norm(curves.rate_of(tips, take.fps))
    reaches = rot.norm((tips - take.root[:, None])[..., :2])
    outward_speeds = np.where(curves.rate_of(reaches, take.fps) > 0, speeds, 0)
    fastest, striker = map(int, np.unravel_index(outward_speeds.argmax(), speeds.shape))
    top_speed = outward_speeds[fastest, striker]
    if top_speed < SLOWEST_BLOW:
        return None

    longest = round(LONGEST_BLOW_SECONDS * take.fps)
    slow_frames = np.flatnonzero(speeds[:fastest, striker] < ONSET_SHARE * top_speed)
    onset = max(slow_frames.max(initial=0), fastest - longest)
    landing = fastest + reaches[fastest : fastest + longest, striker].argmax()
    if landing < SHORTEST_WIND_UP_SECONDS * take.fps * 2:
        return None
    onset = max(onset, SHORTEST_WIND_UP_SECONDS * take.fps)
    return Blow(STRIKERS[striker], int(onset), int(landing))


def wound_up(take: Take, blow: Blow, power: float) -> Take:
    """A harder blow first dips and turns away for longer, and then goes faster. The first and last pose stay."""
    frames = np.arange(len(take))
    start = max(blow.onset - WIND_UP_SECONDS * take.fps, 0)
    loading = (power - 1) * curves.bump(frames, start, blow.onset, blow.landing)
    chest_yaws = np.unwrap(rot.heading(take.rotations[:, INDEX["chest"]]))
    away = -np.sign(chest_yaws[blow.landing] - chest_yaws[blow.onset])

    wound = take.copy()
    _turn_trunk(wound, rot.UP * (away * COIL * loading)[:, None])
    wound.root[:, 2] -= DIP * np.maximum(loading, 0)
    _keep_ankles(wound, take.positions())

    # Acceleration grows with the square of the pace.
    sharpest = jolts(wound)[blow.onset : blow.landing + 2].max()
    haste = min(power**HASTE, np.sqrt(SHARPEST_BLOW / sharpest))
    paces = np.ones(len(take))
    paces[round(start) : blow.onset] = power**-LINGERING
    paces[blow.onset : blow.landing + 2] = haste
    return _paced(wound, paces)


def taking_off(ground: Take, velocity: Array, *, power: float, twists: float) -> Take:
    """A take whose last frame leaves the floor, remade to leave with its centre of mass at `velocity`.

    It crouches deeper and for longer, and it coils against so many added `twists`, which are positive to the left.
    """
    backward = ground[::-1]
    frames = np.arange(len(backward))
    bottom, top = _crouch_of(backward)
    depths = _deepening(backward, velocity[2], bottom, top, added_depth=CROUCH_A_DOUBLING * np.log2(power))
    deepest = max(depths.max(), 0)

    # The trunk is already opening when the hips are lowest.
    loading = curves.bump(frames, 0, (2 * bottom + top) / 3, top)[:, None]
    leaning = rot.rotate(backward.rotations[:, 0], rot.LEFT) * LEAN_A_METRE * deepest
    coiling = -rot.UP * np.clip(COIL_A_TURN * twists, -WIDEST_COIL, WIDEST_COIL)
    loaded = backward.copy()
    _turn_trunk(loaded, (leaning + coiling) * loading)
    crouched = _starting_at(loaded, _lowered_centres(backward, depths), -velocity)

    paces = np.ones(len(frames))
    paces[bottom + 1 : top] = 1 / (1 + SLOWING_A_METRE * deepest * (1 - running_in(backward)))
    return _paced(crouched, paces)[::-1]


def touching_down(ground: Take, velocity: Array) -> Take:
    """A take whose first frame lands, remade to land with its centre of mass at `velocity`, and to give as deeply."""
    depths = _deepening(ground, -velocity[2], *_crouch_of(ground))
    return _starting_at(ground, _lowered_centres(ground, depths), velocity)


def running_in(ground: Take) -> float:
    """For a take that leads away from a flight: 0 if it stands beyond its crouch, up to 1 if it runs there."""
    far = min(round(RUN_UP_SECONDS * ground.fps), len(ground) - 1)
    near = far // 2
    speed = rot.norm((ground.root[far] - ground.root[near])[:2]) * ground.fps / (far - near)
    slowest, fastest = RUN_UP_SPEEDS
    return float(curves.ease((speed - slowest) / (fastest - slowest)))


def _crouch_of(ground: Take) -> tuple[int, int]:
    """In a take that leads away from a flight: the frames of its crouch's bottom, and of standing again."""
    last = len(ground) - 1
    soonest, latest = (round(seconds * ground.fps) for seconds in PUSH_SECONDS)
    lowest = int(ground.root[: latest + 1, 2].argmin())
    bottom = min(max(lowest, soonest), max(last // 2, 1))
    return bottom, min(bottom + round(SINKING_SECONDS * ground.fps), last)


def _deepening(ground: Take, speed: float, bottom: int, top: int, added_depth: float = 0.0) -> Array:
    """The metres to take off the centre of mass in each frame, so that it meets its flight at a vertical `speed`.

    Legs that push evenly for a time t make a speed v over v t / 2 metres. Where there is no room for so deep a
    crouch, they push harder near the flight.
    """
    heights = centre_of_mass(ground[:2].positions())[:, 2]
    added_speed = speed - (heights[0] - heights[1]) * ground.fps
    even_depth = added_speed * bottom / ground.fps / 2
    wanted_depth = even_depth + added_depth
    pelvis_room = ground.root[:top, 2].min() - DEEPEST_CROUCH * ground.skeleton.leg_length
    knee_room = ground[:top].positions()[:, both("knee"), 2].min() - LOWEST_KNEE
    room = max(min(pelvis_room, knee_room), LEAST_ROOM)
    if wanted_depth < 0:  # A weaker jump keeps at least half of its crouch.
        room = max(np.ptp(ground.root[: bottom + 1, 2]) / 2, LEAST_ROOM)
    depth = room * np.tanh(wanted_depth / room)
    steepness = np.clip(2 * even_depth / depth, 2, STEEPEST_PUSH) if depth else 2

    frames = np.arange(len(ground))
    pushing = 1 - np.maximum(1 - frames / bottom, 0) ** steepness
    return depth * pushing * curves.ease((top - frames) / max(top - bottom, 1))


def _lowered_centres(ground: Take, depths: Array) -> Array:
    """The centre of mass, lowered along the legs' push: toward the feet, so that a leaning body does not kneel."""
    positions = ground.positions()
    centres = centre_of_mass(positions)
    from_feet = centres - positions[:, feet.ANKLES].mean(axis=1)
    slopes = from_feet / np.maximum(from_feet[:, 2:], rot.norm(from_feet[:, :2])[:, None])
    slopes *= 1 - running_in(ground)
    slopes[:, 2] = 1
    return centres - slopes * depths[:, None]


def _starting_at(ground: Take, centres: Array, velocity: Array) -> Take:
    """A take with its centre of mass moved onto `centres`, which are bent to start at a velocity. Its feet stay."""
    positions = ground.positions()
    reach = min(CORRECTING_SECONDS * ground.fps, len(ground) - 1)
    push = curves.push(np.arange(len(ground)), reach) / curves.push(np.ones(1), reach)
    wanted = centres + push[:, None] * (velocity / ground.fps - (centres[1] - centres[0]))
    lowest = np.minimum(LOWEST_PELVIS * ground.skeleton.leg_length, ground.root[:, 2])

    bent = ground.copy()
    for _ in range(4):
        bent.root[:] += (wanted - centre_of_mass(bent.positions())) * OVERSHOOT
        bent.root[:, 2] = np.maximum(bent.root[:, 2], lowest)
        _keep_ankles(bent, positions)
    rest_hands(bent)
    return bent


def _turn_trunk(take: Take, turns: Array) -> None:
    """In place, by rotation vectors (frames, 3) that the spine and the chest share. The head keeps most of its gaze."""
    for joint, share in (("spine", 0.5), ("chest", 0.5), ("neck", -0.7)):
        ik.turn_joint(take, joint, rot.from_rotvec(share * turns))


def _keep_ankles(take: Take, positions: Array) -> None:
    ik.reach_legs(take, positions[:, feet.ANKLES] - take.positions()[:, both("hip")])


def _paced(take: Take, paces: Array) -> Take:
    """Played at so many times its speed in each frame. The pace changes smoothly, and the first and last pose stay."""
    durations = curves.smooth(1 / paces[:-1], 1.5)
    times = np.concatenate([[0], np.cumsum(durations)])
    # The time that is left over from a whole number of frames is spread over the middle.
    times += (round(times[-1]) - times[-1]) * curves.ease(times / times[-1])
    return take.at(np.interp(np.arange(round(times[-1]) + 1), times, np.arange(len(take))))
