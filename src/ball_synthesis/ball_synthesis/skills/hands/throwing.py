"""What scripted jugglers share: where the hands throw and catch, the contacts there, and the poses between.

All is in the frame of the juggler's figure.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.hands import SIGNS
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.hands import figure
from ball_synthesis.skills.hands.figure import BALL, HANDS, HOME, LEFT, RIGHT
from ball_synthesis.skills.hands.gaze import Gaze
from ball_synthesis.skills.hands.hand_track import STEP, HandTrack, Key

DWELL_BEATS = 1.3
"""How long a ball stays in a hand."""
SCOOP = 0.08
"""Metres from its middle to where a hand catches, on the outside, and to where it throws, on the inside."""
LEAST_ASIDE = 0.085
"""Metres from the body's middle that keep the hands clear of each other."""
EMPTY_DIP = 0.03
THROW_LIFT = 0.02
CATCH_SHARE = 0.25
FASTEST_CATCH = 0.9
"""A catching hand gives way with this share of the ball's velocity, up to so many m/s."""
CLEARANCE = 2.4 * BALL.radius
"""Two balls whose centres stay this far apart need no detour."""

CATCH_DETOURS = np.array([(x, y, 0) for y in (0, 0.05, -0.04) for x in (0, 0.06, -0.05, 0.11)])
THROW_DETOURS = np.outer([0, -0.06, 0.08], rot.FORWARD)
_TRUNK_LAGS = (0.03, 0.08, 0.13)


def side_of(beat: int) -> int:
    """The right hand throws on the even beats."""
    return LEFT if beat % 2 else RIGHT


def spot(side: int, spacing: float, outward: float = 0.0) -> Array:
    """A hand's cup: in the middle of its scoop, or with `outward` 1 at the catch, and with -1 at the throw."""
    half = spacing / 2
    aside = max(half + outward * min(SCOOP, 0.4 * half), LEAST_ASIDE)
    return HOME + rot.LEFT * SIGNS[side] * aside


def clearest_flight(
    starts: Array, ends: Array, time: float, lands: float, plans: Iterable[Sequence[Contact]]
) -> tuple[Array, Array, Array]:
    """The start, end and velocity of the first flight between these points (n, 3) that keeps clear of other balls.

    If none does, it is the one that keeps furthest from them.
    """
    starts, ends = np.repeat(starts, len(ends), axis=0), np.tile(ends, (len(starts), 1))
    velocities = flight.launch_velocity(starts, ends, lands - time)
    times = np.arange(time, lands, STEP)
    paths = flight.fly(starts[:, None], velocities[:, None], times - time)

    clearances = np.full(len(paths), CLEARANCE)
    for contacts in plans:
        for leaving, arriving in zip(contacts, contacts[1:]):
            during = (leaving.time <= times) & (times <= arriving.time)
            if leaving.kind != Kind.CATCH and during.any():
                other = flight.fly(leaving.centre, leaving.velocity, times[during] - leaving.time)
                clearances = np.minimum(clearances, rot.norm(paths[:, during] - other).min(axis=1))
    best = int(clearances.argmax())
    return starts[best], ends[best], velocities[best]


def catching_key(time: float, centre: Array, falling: Array) -> Key:
    """The hand that meets a ball which comes with the velocity `falling`."""
    return Key(time, centre, falling * min(CATCH_SHARE, FASTEST_CATCH / rot.norm(falling)))


def caught(last: Contact, side: int, key: Key) -> Contact:
    """The catch, on the palm, of a ball that has flown since a contact."""
    rotation = flight.arrival(last, key.time)[1]
    return Contact(
        Kind.CATCH,
        key.time,
        HANDS[side],
        key.position,
        rotation,
        key.velocity,
        normal=rot.UP,
        limb_velocity=key.velocity,
        grip=figure.grip(side),
        grip_rotation=rot.multiply(rot.inverse(_hand_rotation(side, key.position)), rotation),
    )


def released(held: Contact, side: int, key: Key, velocity: Array) -> Contact:
    """The throw, off the palm, of a ball that has been held since a contact."""
    return replace(
        held,
        kind=Kind.RELEASE,
        time=key.time,
        centre=key.position,
        rotation=rot.multiply(_hand_rotation(side, key.position), held.grip_rotation),
        velocity=velocity,
        spin=figure.THROW_SPIN,
        limb_velocity=key.velocity,
        grip=figure.grip(side),
    )


def poses_along(tracks: Sequence[HandTrack], gaze: Gaze, times: Array, sway_lead: float = 0.0) -> Take:
    """The whole body, with the left and the right hand on their tracks. It sways `sway_lead` seconds ahead."""
    lagged = np.concatenate([times - lag for lag in (0, *_TRUNK_LAGS)])
    rows = np.stack([track.at(lagged) for track in tracks], axis=1).reshape(-1, len(times), 2, 6)
    cups = rows[0, ..., :3]
    fingers = rows[0, ..., 3:]
    take = figure.trunk(times + sway_lead, rows[1:, ..., :3].mean(axis=0), gaze.watched(times))
    figure.reach_with(take, cups, figure.hand_rotations(cups, fingers))
    return take


def _hand_rotation(side: int, cup: Array) -> Array:
    return figure.hand_rotations(np.array([cup, cup]))[side]
