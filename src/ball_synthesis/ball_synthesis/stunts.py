"""A move made larger, and a flight with more turns (Liang, Wang, Geng and Multon, section 5.1)."""

import numpy as np

from ball_motion import curves, feet, ik, limits
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.mass import GRAVITY, centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import both, to_local, to_world
from ball_motion.take import Take, join
from ball_physics import flight
from ball_synthesis.hand_rests import rest_hands

FPS = 60.0
CLEAR_HEIGHT = 0.03
"""Metres. A body is in flight while all of it is this far above the floor."""
JOINT_RADIUS = 0.05
LOWEST_JOINT = 0.015
SHORTEST_FLIGHT = 0.18
"""Seconds."""

WIDENING = 0.35
"""How much further a limb swings for each unit of power."""
WIDEST_ROTATION = 2.7
"""Radians. Nearer to half a turn, a rotation vector is too unsteady to scale."""
HELD_FOOT_HEIGHT = 0.06
FREE_FOOT_HEIGHT = 0.3

SECONDS_A_TURN = 0.36
"""What each added turn adds to a flight."""
LEAST_SHARE_OF_FLIGHT = 0.9
"""A captured flight may be too low for its length. The new one is at least this share as long."""
SPIN_UP_SHARE = 0.3
"""Of a flight, at each end, in which added turns gather and lose speed."""
MOST_HOLDING = 2.5
"""Beyond this stretch in time, the poses would play backward in the middle of the flight."""
PUSH_SECONDS = 0.24
"""Before and after a flight, in which the legs make up its change of speed."""
DEEPEST_SQUAT = 0.22
"""From the ankles to the pelvis, as a share of the leg's length."""
OVERSHOOT = 1.15
"""The feet stay behind when the pelvis moves, so it must move this much further than the centre of mass."""


def flight_of(take: Take) -> tuple[int, int] | None:
    """The last frame on the floor before the longest flight, and the first after it."""
    positions = take.positions()
    soles = feet.sole_heights(take, positions).min(axis=1)
    body = positions[..., 2].min(axis=1) - JOINT_RADIUS
    flights = []
    for first, last in curves.runs(np.minimum(soles, body) > CLEAR_HEIGHT):
        is_whole = first > 1 and last < len(take) - 2
        if is_whole and last - first + 2 >= SHORTEST_FLIGHT * take.fps:
            flights.append((first - 1, last + 1))
    return max(flights, key=lambda span: span[1] - span[0], default=None)


def whole_turn(take: Take) -> Array:
    """The sum of the pelvis's turns from frame to frame (equation 6), as a rotation vector that may pass 2 pi."""
    pelvis = take.rotations[:, 0]
    return rot.to_rotvec(rot.multiply(pelvis[1:], rot.inverse(pelvis[:-1]))).sum(axis=0)


def stunt(take: Take, *, power: float = 1.0, turns: int | None = None) -> Take:
    """The move at 60 fps, exaggerated by a `power` of which 1 is as it was, and with so many whole `turns` in the air.

    A flip gains flips, and any other jump twists. Its first and last pose, and its landing, stay as they were.
    """
    if take.fps > FPS:
        take = take.smoothed(0.4 / FPS)
    take = take.resampled(FPS)
    take.root[:, 2] += _sunk(take)
    span = flight_of(take)
    if turns is not None and span is None:
        raise BallError(
            f"{take.name}: it has no flight to add turns to; use a jump, a flip or a twist, or leave out --turns"
        )
    if power != 1:
        take = widened(take, 1 + WIDENING * (power - 1))
    if span and (turns is not None or power != 1):
        take = reflown(take, span, power, turns)
    return take


def widened(take: Take, gain: float) -> Take:
    """Each joint's turn away from its straight way from first to last pose, scaled by the paper's quadratic.

    That is equations 5 to 7 integrated: the curve is 1 at both ends and peaks at `gain`, so the ends stay.
    """
    share = np.linspace(0, 1, len(take))[:, None, None]
    vectors = rot.to_rotvec(to_local(take.rotations))
    away = vectors - (vectors[0] + (vectors[-1] - vectors[0]) * share)
    extra = (gain - 1) * 4 * share * (1 - share) * away
    extra[rot.norm(vectors) >= WIDEST_ROTATION] = 0
    if gain > 1:
        room = np.maximum(np.where(away > 0, limits.HIGHEST - vectors, vectors - limits.LOWEST), 1e-6)
        extra = room * np.tanh(extra / room)
    extra = curves.smooth(extra, 1.0)
    extra[:, 0] = 0
    wider = take.with_motion(take.root.copy(), to_world(rot.from_rotvec(vectors + extra)))
    _hold_low_feet(wider, take)
    return wider


def reflown(take: Take, span: tuple[int, int], power: float, turns: int | None) -> Take:
    """With a ballistic flight that is long enough for its turns, and legs that push and give to match it."""
    first, last = span
    axis, added_turns = _turns_to_add(take, take[first : last + 1], turns)
    centres = centre_of_mass(take.positions())
    rise = max(centres[first : last + 1, 2].max() - centres[[first, last], 2].mean(), 0.02)
    own_seconds = max(flight.hang_time(rise), LEAST_SHARE_OF_FLIGHT * (last - first) / FPS)
    frames = max(round((own_seconds * power**0.25 + SECONDS_A_TURN * added_turns) * FPS), 6)
    seconds = frames / FPS
    share = np.arange(frames + 1) / frames

    # The poses play at their own speed at both ends, and are held longer between.
    stretch = min(frames / (last - first), MOST_HOLDING)
    warped = share + (stretch - 1) * share * (1 - share) * (1 - 2 * share)
    flown = take.at(first + (last - first) * warped)

    spun = np.cumsum(curves.ease(share / SPIN_UP_SHARE) * curves.ease((1 - share) / SPIN_UP_SHARE))
    spin = rot.about(axis, 2 * np.pi * added_turns * spun / spun[-1])
    flown.rotations[:] = rot.multiply(spin[:, None], flown.rotations)

    launch = flight.launch_velocity(centres[first], centres[last], seconds)
    flown.root[:] += flight.fly(centres[first], launch, share * seconds) - centre_of_mass(flown.positions())

    # Just outside the flight the centre of mass moves as if it flew, so that its velocity is continuous.
    before = _starting_at(take[first::-1], -launch)[::-1]
    after = _starting_at(take[last:], launch - rot.UP * GRAVITY * seconds)
    return join([before[:-1], flown, after[1:]])


def _sunk(take: Take) -> Array:
    """Metres by which to raise each frame, smoothly, out of the floor."""
    reach = 6
    depths = np.pad(np.maximum(LOWEST_JOINT - take.positions()[..., 2].min(axis=1), 0), reach, "edge")
    deepest_nearby = np.lib.stride_tricks.sliding_window_view(depths, 2 * reach + 1).max(axis=1)
    return curves.smooth(deepest_nearby, 2.5)


def _hold_low_feet(wider: Take, original: Take) -> None:
    """In place. A foot that is near the floor stays where it was, and so a flight begins and ends as it did."""
    before = original.positions()
    after = wider.positions()
    heights = feet.sole_heights(original, before)
    held = curves.ease((FREE_FOOT_HEIGHT - heights) / (FREE_FOOT_HEIGHT - HELD_FOOT_HEIGHT))
    ankles = after[:, feet.ANKLES] + (before - after)[:, feet.ANKLES] * held[..., None]
    ik.reach_legs(wider, ankles - after[:, both("hip")])
    for joints in (feet.ANKLES, feet.TOES):
        wider.rotations[:, joints] = rot.blend(wider.rotations[:, joints], original.rotations[:, joints], held)


def _turns_to_add(take: Take, air: Take, turns: int | None) -> tuple[Array, int]:
    """The axis that a take turns about in its flight, and how many more times it must to make so many `turns`."""
    spin = whole_turn(take)
    is_inverted = (air.position("head")[:, 2] < air.root[:, 2]).any()
    if is_inverted and rot.norm(spin[:2]) > abs(spin[2]):
        axis = rot.unit(whole_turn(air) * [1, 1, 0])
    else:
        axis = rot.UP if spin[2] >= 0 else -rot.UP
    if turns is None:
        return axis, 0
    own = int(abs(spin @ axis) / (2 * np.pi) + 0.25)  # Three quarters of a turn count as a whole one.
    if turns < own:
        raise BallError(
            f"{take.name}: it turns {own} times already, and turns cannot be taken away; ask for {own} or more"
        )
    return axis, turns - own


def _starting_at(ground: Take, velocity: Array) -> Take:
    """A take that starts on the floor, bent so that its centre of mass starts at a velocity. Its feet stay."""
    positions = ground.positions()
    centres = centre_of_mass(positions)
    reach = min(PUSH_SECONDS * FPS, len(ground) - 1)
    push = curves.push(np.arange(len(ground)), reach) / curves.push(np.ones(1), reach)
    wanted = centres + push[:, None] * (velocity / FPS - (centres[1] - centres[0]))
    squatting = positions[:, feet.ANKLES, 2].min(axis=1) + DEEPEST_SQUAT * ground.skeleton.leg_length
    lowest = np.minimum(squatting, ground.root[:, 2])

    bent = ground.copy()
    for _ in range(4):
        bent.root[:] += (wanted - centre_of_mass(bent.positions())) * OVERSHOOT
        bent.root[:, 2] = np.maximum(bent.root[:, 2], lowest)
        ik.reach_legs(bent, positions[:, feet.ANKLES] - bent.positions()[:, both("hip")])
    rest_hands(bent)
    return bent
