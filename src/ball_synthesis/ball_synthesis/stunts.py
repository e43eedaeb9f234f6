"""A move made larger, and a flight with more turns (Liang, Wang, Geng and Multon, section 5.1)."""

import numpy as np

from ball_motion import curves, feet, ik, limits
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.mass import GRAVITY, centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, both, to_local, to_world
from ball_motion.take import Take, join
from ball_physics import flight
from ball_synthesis.hand_rests import rest_hands

FPS = 60.0
CLEAR_HEIGHT = 0.03
SHORTEST_FLIGHT = 0.18
SECONDS_A_TURN = 0.36
PUSH_SECONDS = 0.24
WIDENING = 0.35
"""How much further a limb swings for each unit of power."""


def flight_of(take: Take) -> tuple[int, int] | None:
    """The last frame on the floor before the longest flight, and the first after it."""
    positions = take.positions()
    clear = (
        np.minimum(feet.sole_heights(take, positions).min(axis=1), positions[..., 2].min(axis=1) - 0.05) > CLEAR_HEIGHT
    )
    flights = [
        (a - 1, b + 1)
        for a, b in curves.runs(clear)
        if a > 1 and b < len(take) - 2 and b - a + 2 >= SHORTEST_FLIGHT * take.fps
    ]
    return max(flights, key=lambda span: span[1] - span[0], default=None)


def whole_turn(take: Take) -> Array:
    """The sum of the pelvis's turns from frame to frame (equation 6), as a rotation vector that may pass 2 pi."""
    pelvis = take.rotations[:, 0]
    return rot.to_rotvec(rot.multiply(pelvis[1:], rot.inverse(pelvis[:-1]))).sum(axis=0)


def stunt(take: Take, *, power: float = 1.0, turns: int | None = None) -> Take:
    """The move at 60 fps, exaggerated by a `power` of which 1 is as it was, and with so many whole `turns` in the air.

    A flip gains flips, and any other jump twists. Its first and last pose, and its landing, stay as they were.
    """
    take = (take.smoothed(0.4 / FPS) if take.fps > FPS else take).resampled(FPS)
    take.root[:, 2] += _sunk(take)
    span = flight_of(take)
    if turns is not None and span is None:
        raise BallError(
            f"{take.name}: it has no flight to add turns to; use a jump, a flip or a twist, or leave out --turns"
        )
    if power != 1:
        take = widened(take, 1 + WIDENING * (power - 1))
    return reflown(take, span, power, turns) if span and (turns is not None or power != 1) else take


def _sunk(take: Take) -> Array:
    """Metres by which to raise each frame, smoothly, out of the floor."""
    depths = np.pad(np.maximum(0.015 - take.positions()[..., 2].min(axis=1), 0), 6, "edge")
    return curves.smooth(np.lib.stride_tricks.sliding_window_view(depths, 13).max(axis=1), 2.5)


def widened(take: Take, gain: float) -> Take:
    """Each joint's turn away from its straight way from first to last pose, scaled by the paper's quadratic.

    That is equations 5 to 7 integrated: the curve is 1 at both ends and peaks at `gain`, so the ends stay.
    """
    share, local = np.linspace(0, 1, len(take))[:, None, None], to_local(take.rotations)
    vectors = rot.to_rotvec(local)
    away = vectors - (vectors[0] + (vectors[-1] - vectors[0]) * share)
    room = np.maximum(np.where(away > 0, limits.HIGHEST - vectors, vectors - limits.LOWEST), 1e-6)
    extra = (gain - 1) * 4 * share * (1 - share) * away * (rot.norm(vectors) < 2.7)[..., None]
    extra = curves.smooth(room * np.tanh(extra / room) if gain > 1 else extra, 1.0)
    extra[:, 0] = 0
    wider = take.with_motion(take.root.copy(), to_world(rot.from_rotvec(vectors + extra)))
    # A foot that is near the floor stays where it was, and so the flight begins and ends as it did.
    before, after = take.positions(), wider.positions()
    held = curves.ease((0.3 - feet.sole_heights(take, before)) / 0.24)
    ankles = after[:, feet.ANKLES] + (before - after)[:, feet.ANKLES] * held[..., None]
    ik.reach_legs(wider, ankles - after[:, both("hip")])
    for joints in (feet.ANKLES, feet.TOES):
        wider.rotations[:, joints] = rot.blend(wider.rotations[:, joints], take.rotations[:, joints], held)
    return wider


def reflown(take: Take, span: tuple[int, int], power: float, turns: int | None) -> Take:
    """With a ballistic flight that is long enough for its turns, and legs that push and give to match it."""
    first, last = span
    air, spin = take[first : last + 1], whole_turn(take)
    flips = (air.position("head")[:, 2] < air.root[:, 2]).any() and rot.norm(spin[:2]) > abs(spin[2])
    axis = rot.unit(whole_turn(air) * [1, 1, 0]) if flips else rot.UP * (1 if spin[2] >= 0 else -1)
    own = int(abs(spin @ axis) / (2 * np.pi) + 0.25)
    if turns is not None and turns < own:
        raise BallError(
            f"{take.name}: it turns {own} times already, and turns cannot be taken away; ask for {own} or more"
        )
    extra = 0 if turns is None else turns - own
    centres = centre_of_mass(take.positions())
    rise = max(centres[first : last + 1, 2].max() - centres[[first, last], 2].mean(), 0.02)
    seconds = max(flight.hang_time(rise), 0.9 * (last - first) / FPS) * power**0.25 + SECONDS_A_TURN * extra
    count = max(round(seconds * FPS), 6)
    share = np.arange(count + 1) / count
    pace = min(count / (last - first), 2.5)  # The pose plays at its own speed at both ends, and is held longer between.
    flown = take.at(first + (last - first) * (share + (pace - 1) * share * (1 - share) * (1 - 2 * share)))
    spun = np.cumsum(curves.ease(share / 0.3) * curves.ease((1 - share) / 0.3))
    flown.rotations[:] = rot.multiply(rot.about(axis, 2 * np.pi * extra * spun / spun[-1])[:, None], flown.rotations)
    launch = flight.launch_velocity(centres[first], centres[last], count / FPS)
    path = flight.fly(centres[first], launch, share * count / FPS)
    flown.root[:] += path - centre_of_mass(flown.positions())
    # Just outside the flight the centre of mass moves as if it flew, so that its velocity is continuous.
    before = _matched(take[first::-1], -launch)[::-1]
    after = _matched(take[last:], launch - rot.UP * GRAVITY * count / FPS)
    return join([before[:-1], flown, after[1:]])


def _matched(ground: Take, velocity: Array) -> Take:
    """A take that starts on the floor, bent so that its centre of mass starts at a velocity. Its feet stay."""
    ground, positions = ground.copy(), ground.positions()
    centres, reach = centre_of_mass(positions), min(PUSH_SECONDS * FPS, len(ground) - 1)
    push = curves.push(np.arange(len(ground)), reach) / curves.push(np.ones(1), reach)
    wanted = centres + push[:, None] * (velocity / FPS - (centres[1] - centres[0]))
    lowest = positions[:, feet.ANKLES, 2].min(axis=1) + 0.22 * ground.skeleton.leg_length
    for _ in range(4):
        ground.root[:] += (wanted - centre_of_mass(ground.positions())) * 1.15
        ground.root[:, 2] = np.maximum(ground.root[:, 2], np.minimum(lowest, positions[:, INDEX["pelvis"], 2]))
        ik.reach_legs(ground, positions[:, feet.ANKLES] - ground.positions()[:, both("hip")])
    rest_hands(ground)
    return ground
