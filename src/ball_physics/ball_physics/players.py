"""Following a plan whose contacts are with several players."""

from collections.abc import Mapping, Sequence

import numpy as np

from ball_motion.performance import BallTrack, label
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.plan import follow


def follow_players(ball: Ball, contacts: Sequence[Contact], times: Array, takes: Mapping[str, Take]) -> BallTrack:
    """The ball at rising `times`, given each player's poses at them. A carried ball moves with its contact's `who`.

    A contact with any player but the first is labelled `name/joint`.
    """
    first, *others = takes
    track = follow(ball, contacts, times, takes[first]).track
    if not any(contact.who in others for contact in contacts):
        return track

    starts = np.array([contact.time for contact in contacts])
    current = np.searchsorted(starts[1:] - 1e-9, times, side="right")
    carriers = np.array([contact.who if contact.kind == Kind.CATCH else "" for contact in contacts])[current]
    for name in others:
        if (rows := carriers == name).any():
            carried = follow(ball, contacts, times, takes[name]).track
            track.centres[rows] = carried.centres[rows]
            track.rotations[rows] = carried.rotations[rows]

    joints = np.array([contact.joint for contact in contacts])
    for row, joint in enumerate(track.contacts):
        if joint in INDEX:
            nearest = contacts[int(np.where(joints == joint, abs(starts - times[row]), np.inf).argmin())]
            who = str(carriers[row]) or nearest.who
            track.contacts[row] = label(who if who in others else "", joint)
    return track
