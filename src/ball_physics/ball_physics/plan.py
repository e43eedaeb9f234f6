"""Following a plan of contacts. It keeps no state, so a ball can be picked up at any moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.performance import FLOOR, BallTrack
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Ball, Contact, Kind

LET_GO_SECONDS = 0.1
FINGER_SPEED = 1.1
"""A small ball leaves the fingers sooner: in the time that it takes to go its radius at so many m/s."""
RESTING_SPEED = 0.1
ROLL_SECONDS = 1.5

Plan = list[tuple[Ball, Sequence[Contact]]]


@dataclass(frozen=True, eq=False)
class BallMotion:
    """A track, with `velocities` and `spins` (frames, 3). They are NaN where a limb carries the ball."""

    track: BallTrack
    velocities: Array
    spins: Array


def follow(ball: Ball, contacts: Sequence[Contact], times: Array, poses: Take) -> BallMotion:
    """The ball at rising `times`, given the body's `poses` at them.

    An instant's contact marks the time within half a frame of it. Before its first contact the ball
    waits there, and after its last it bounces and rolls to rest.
    """
    contacts = with_free_bounces(ball, contacts, float(times[-1]))
    centres = np.empty((len(times), 3))
    rotations = np.empty((len(times), 4))
    velocities, spins = np.full((2, len(times), 3), np.nan)
    labels = np.full(len(times), "", dtype=object)
    edges = [0, *np.searchsorted(times, [contact.time - 1e-9 for contact in contacts[1:]]).tolist(), len(times)]
    for place, contact in enumerate(contacts):
        rows = slice(edges[place], edges[place + 1])
        if rows.start == rows.stop:
            continue
        following = contacts[place + 1] if place + 1 < len(contacts) else None
        since = np.maximum(times[rows] - contact.time, 0)
        if contact.kind == Kind.CATCH:
            centres[rows], rotations[rows] = _carried(ball, contact, following, since, poses[rows])
            labels[rows] = contact.joint
            continue
        pace = np.ones((len(since), 1))
        if is_rolling(contact):
            pace = np.exp(-since / ROLL_SECONDS)[:, None]
            since = ROLL_SECONDS * (1 - pace[:, 0])
            centres[rows] = contact.centre + contact.velocity * [1, 1, 0] * since[:, None]
            velocities[rows] = contact.velocity * [1, 1, 0] * pace
            labels[rows] = FLOOR
        else:
            centres[rows] = flight.fly(contact.centre, contact.velocity, since)
            velocities[rows] = contact.velocity - rot.UP * GRAVITY * since[:, None]
        rotations[rows] = rot.multiply(rot.from_rotvec(contact.spin * since[:, None]), contact.rotation)
        spins[rows] = contact.spin * pace
    half = 0.5 / poses.fps
    for contact in contacts:
        if times[0] - half <= contact.time < times[-1] + half and contact.joint:
            nearest = min(int(np.searchsorted(times, contact.time - half)), len(times) - 1)
            labels[nearest] = labels[nearest] or contact.joint
    return BallMotion(BallTrack(ball.kind, ball.radius, centres, rotations, labels), velocities, spins)


def is_rolling(contact: Contact) -> bool:
    """Whether a ball stays on the floor after a contact. A bounce off a prop has the prop's name as its joint."""
    return contact.kind == Kind.BOUNCE and contact.joint in (FLOOR, "") and contact.velocity[2] < RESTING_SPEED


def free_contact(
    ball: Ball, time: float, joint: str, centre: Array, rotation: Array, velocity: Array, spin: Array
) -> Contact:
    """From which a ball in this state flies, or, if it is on the floor and stays there, rolls."""
    contact = Contact(Kind.STRIKE if joint else Kind.SERVE, time, joint, centre, rotation, velocity, spin)
    if centre[2] > ball.radius + 0.002 or abs(velocity[2]) >= RESTING_SPEED:
        return contact
    on_the_floor = np.array([centre[0], centre[1], ball.radius])
    return replace(contact, kind=Kind.BOUNCE, joint=FLOOR, centre=on_the_floor, velocity=velocity * [1, 1, 0])


def free_motion(contacts: Sequence[Contact], times: Array) -> tuple[Array, Array, Array, Array]:
    """Centres, rotations, velocities and spins at many seconds, in all of which nobody carries the ball.

    It is `follow` for a plan that already reaches its roll, and it needs no body.
    """
    starts = np.array([contact.time for contact in contacts])
    current = np.searchsorted(starts[1:] - 1e-9, times, side="right")
    centres = np.array([contact.centre for contact in contacts])[current]
    rotations = np.array([contact.rotation for contact in contacts])[current]
    velocities = np.array([contact.velocity for contact in contacts])[current]
    spins = np.array([contact.spin for contact in contacts])[current]
    rolls = np.array([is_rolling(contact) for contact in contacts])[current, None]
    since = np.maximum(times - starts[current], 0)[:, None]
    pace = np.where(rolls, np.exp(-since / ROLL_SECONDS), 1.0)
    since = np.where(rolls, ROLL_SECONDS * (1 - pace), since)
    fall = np.where(rolls, 0.0, rot.UP * GRAVITY * since)
    velocities = np.where(rolls, velocities * [1, 1, 0], velocities)
    rotations = rot.multiply(rot.from_rotvec(spins * since), rotations)
    return centres + (velocities - fall / 2) * since, rotations, velocities * pace - fall, spins * pace


def let_fly(last: Contact, time: float) -> Contact:
    """The serve that ends a plan at a second of the flight after a contact, and leaves the ball to free physics."""
    velocity, rotation = flight.arrival(last, time)
    centre = flight.fly(last.centre, last.velocity, time - last.time)
    return Contact(Kind.SERVE, time, "", centre, rotation, velocity, last.spin)


def coming_arc(contacts: Sequence[Contact], now: float) -> Array:
    """Points (n, 3) along a ball's planned flight, from now or its next release until a limb next has it."""
    points = [np.empty((0, 3))]
    for contact, following in zip(contacts, contacts[1:]):
        if following.time > now and contact.kind != Kind.CATCH:
            since = np.linspace(max(now - contact.time, 0), following.time - contact.time, 16)
            if not is_rolling(contact):
                points.append(flight.fly(contact.centre, contact.velocity, since))
            if following.kind not in (Kind.BOUNCE, Kind.SERVE):
                break
    return np.concatenate(points)


def with_free_bounces(ball: Ball, contacts: Sequence[Contact], until: float) -> list[Contact]:
    """The plan, and the bounces that follow it up to a second, or until the ball only rolls."""
    extended = list(contacts)
    while (last := extended[-1]).kind != Kind.CATCH and not is_rolling(last):
        landing = flight.landing_time(ball, last)
        if landing > until + 0.1 or len(extended) > len(contacts) + 200:
            break
        extended.append(flight.bounce(ball, last, landing))
    return extended


def _carried(ball: Ball, catch: Contact, release: Contact | None, since: Array, poses: Take) -> tuple[Array, Array]:
    """The ball rolls from the catch's grip to the release's. Fingers give it what speed the limb lacks."""
    grip = catch.grip
    flick = np.zeros(3)
    if release is not None and release.kind == Kind.RELEASE:
        seconds = max(release.time - catch.time, 1e-6)
        share = curves.ease(since / seconds)[:, None]
        distance = rot.norm(catch.grip) * (1 - share) + rot.norm(release.grip) * share
        grip = rot.unit(catch.grip * (1 - share) + release.grip * share) * distance
        lacking = release.velocity - release.limb_velocity
        flick = (
            lacking * curves.push(since - seconds, min(LET_GO_SECONDS, ball.radius / FINGER_SPEED, seconds))[:, None]
        )
    elif release is not None and release.kind == Kind.CATCH and release.joint == catch.joint:  # It settles in the hand.
        grip = release.grip + (catch.grip - release.grip) * (1 - since[:, None] / (release.time - catch.time)) ** 2
    turn = poses.rotations[:, INDEX[catch.joint]]
    return poses.point(catch.joint, grip) + flick, rot.multiply(turn, catch.grip_rotation)
