"""A ball's plan for a loop. Each touch moves with the limb that makes it, and the flights between are solved anew."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import exp

import numpy as np

from ball_character.state import FPS, TICK
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import FLOOR, BallTrack
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_physics.plan import ROLL_SECONDS, is_rolling
from ball_synthesis.looping.bodies import cyclic_at
from ball_synthesis.looping.seams import Seam

SAME_INSTANT = 1e-3
"""Seconds between two contacts, under which the flight between them is too short to solve."""


def closed_plan(
    contacts: Sequence[Contact], track: BallTrack, seam: Seam, played: Mapping[str, Take], loops: Mapping[str, Take]
) -> list[Contact]:
    """One round of the plan, from second 0 at the seam, with a contact of the round before and of the one after.

    `played` and `loops` are each player's take, as it was and once closed. `track` is the ball as it was played.
    """
    start, end = seam.start / FPS, seam.end / FPS
    changes = [after for before, after in pairwise(contacts) if not _only_lets_go(before, after)]
    inside = [contact for contact in (contacts[0], *changes) if start < contact.time <= end]
    if not inside:  # It lies, or is held, throughout.
        before = [contact for contact in contacts if contact.time <= start] or contacts[:1]
        return [replace(before[-1], time=0.0, centre=track.centres[seam.start], velocity=np.zeros(3), spin=np.zeros(3))]

    touches = {contact: _with_its_limb(contact, seam, played, loops) for contact in inside if contact.joint in INDEX}
    shifts = _shifts(inside, touches, track.centres[seam.start] - track.centres[seam.end], seam)
    stretch = seam.seconds / (end - start)
    moved = [
        replace(touches.get(contact, contact), centre=contact.centre + shift, time=(contact.time - start) * stretch)
        for contact, shift in zip(inside, shifts)
    ]
    next_first = replace(moved[0], time=moved[0].time + seam.seconds)
    aimed = [_aimed_at(contact, following) for contact, following in zip(moved, [*moved[1:], next_first])]
    last_before = replace(aimed[-1], time=aimed[-1].time - seam.seconds)
    return [last_before, *aimed, replace(aimed[0], time=next_first.time)]


def closed_rotations(track: BallTrack, seam: Seam, frames: Array) -> Array:
    """At fractional frames from the seam's start. The ball turns a little differently as it moves, to come round."""
    own = track[seam.start : seam.end + 1]
    rotations = rot.continuous(own.rotations)
    lacking = rot.to_rotvec(rot.multiply(rot.inverse(rotations[-1]), rotations[0]))
    metres = np.append(0, rot.norm(np.diff(own.centres, axis=0)).cumsum())
    closed = rot.multiply(rotations, rot.from_rotvec(lacking * (metres / (metres[-1] + 1e-9))[:, None]))
    return rot.unit(curves.linear(np.arange(len(closed)), rot.continuous(closed), frames))


def _only_lets_go(before: Contact, after: Contact) -> bool:
    """Whether a contact is the serve by which a flying ball goes loose. It would put a kink in a retimed flight."""
    is_free = after.kind == Kind.SERVE and before.kind != Kind.CATCH
    return is_free and np.allclose(flight.arrival(before, after.time)[0], after.velocity, atol=1e-3)


def _with_its_limb(contact: Contact, seam: Seam, played: Mapping[str, Take], loops: Mapping[str, Take]) -> Contact:
    """A touch, at the same place on its limb in the closed take."""
    who = contact.who or next(iter(played))
    frames = contact.time * FPS + np.array([-0.5, 0, 0.5])
    old = played[who].at(frames)
    new = cyclic_at(loops[who], frames - seam.start)
    offset = rot.unrotate(old.rotations[1, INDEX[contact.joint]], contact.centre - old.position(contact.joint)[1])
    old_points = old.point(contact.joint, offset)
    new_points = new.point(contact.joint, offset)
    hurry = (seam.end - seam.start) / FPS / seam.seconds
    faster = (new_points[2] - new_points[0] - old_points[2] + old_points[0]) / TICK
    return replace(contact, centre=new_points[1], limb_velocity=(contact.limb_velocity + faster) * hurry)


def _shifts(contacts: Sequence[Contact], touches: Mapping[Contact, Contact], gap: Array, seam: Seam) -> Array:
    """How far each contact moves: (contacts, 3). A prop stays, and a bounce moves as the touches around it do.

    `gap` leads from the ball at the seam's end to the ball at its start. It is shared out between the touches there.
    """
    period = (seam.end - seam.start) / FPS
    fixed = [contact for contact in contacts if contact.joint not in (FLOOR, "")]
    if not fixed:
        return np.zeros((len(contacts), 3))
    shifts = [touches.get(contact, contact).centre - contact.centre for contact in fixed]
    times = np.array([fixed[-1].time - period, *(contact.time for contact in fixed), fixed[0].time + period])
    around = np.array([shifts[-1] - gap, *shifts, shifts[0] + gap])
    found = curves.linear(times, around, np.array([contact.time for contact in contacts]))
    found[[contact.joint == FLOOR or is_rolling(contact) for contact in contacts], 2] = 0
    return found


def _aimed_at(contact: Contact, following: Contact) -> Contact:
    """With the velocity that takes the ball to the following contact."""
    seconds = following.time - contact.time
    if contact.kind == Kind.CATCH or seconds < SAME_INSTANT:
        return contact
    if is_rolling(contact):
        way = (following.centre - contact.centre) * [1, 1, 0]
        return replace(contact, velocity=way / (ROLL_SECONDS * (1 - exp(-seconds / ROLL_SECONDS))))
    return replace(contact, velocity=flight.launch_velocity(contact.centre, following.centre, seconds))
