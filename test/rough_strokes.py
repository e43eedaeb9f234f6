"""Strokes as a person copies them from an arrow on a screen, and what the avatar makes of them."""

from itertools import groupby

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ball_motion import curves, feet
from ball_motion.take import join
from ball_synthesis.skills.touch.performer import POSE, RETURN, Performer

RATE = 60


def rough_stroke(corners, random):
    """A finger's places (n, 2) at 60 Hz, for an arrow's corners in pixels. It knows nothing else of the action.

    It lands a little off. Each leg has its own length, aim and bow. The corner is sharp, round, or rested in.
    """
    legs = np.diff(np.array(corners) @ [1, 1j])
    size = random.uniform(0.7, 1.3)
    seconds = random.uniform(0.15, 0.5)
    ways = [np.zeros(random.integers(1, 12), complex)]
    for leg in legs:
        leg = leg * size * random.uniform(0.75, 1.2) * np.exp(1j * np.radians(random.normal(0, 9)))
        shares = curves.ease(np.linspace(0, 1, round(seconds * random.uniform(0.8, 1.25) * RATE)))
        bow = 1j * random.normal(0, 0.05) * np.sin(np.pi * shares)
        way = ways[-1][-1] + leg * (shares + bow)
        ways.append(np.pad(way, (0, random.choice([0, 0, 3, 12])), "edge"))
    way = np.concatenate(ways)
    points = gaussian_filter1d(np.column_stack([way.real, way.imag]), random.uniform(0.3, 3), axis=0, mode="nearest")
    return corners[0] + random.normal(0, 5, 2) + points + random.normal(0, 0.7, points.shape)


def slow_drag(corners, pixels_a_metre, random):
    """Along the same arrow, as far as two seconds go, at up to 0.4 m/s."""
    corners = np.array(corners)
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))])
    step = random.uniform(0.15, 0.4) * pixels_a_metre / RATE
    points = curves.linear(along, corners, np.arange(0, along[-1], step)[: 2 * RATE])
    return points + random.normal(0, 0.7, points.shape)


def played(models, samples, *, fps=RATE, seconds=4):
    """The moves and the motion that follow from (second, fingers), until the avatar steps back or has rewound."""
    play, samples, moves, poses = Performer(models), list(samples), [], []
    for time in np.arange(1, seconds * fps) / fps:
        while samples and samples[0][0] <= time:
            play.touch(*samples.pop(0))
        poses.append(play.pose(time))
        moves.append(play.move)
        if play.move == RETURN or (play.move == POSE and not samples):
            break
    return [move for move, _ in groupby([POSE, *moves])], join(poses)


def is_completed(action, moves, take):
    """Whether it played to its end, and the body did what the name says."""
    positions = take.positions()
    has_flown = positions[:, [*feet.TOES, *feet.ANKLES], 2].min(axis=1).max() > 0.15
    foot = take.position("r_ankle")
    deeds = {
        "jump": has_flown,
        "flip": has_flown and (take.position("head") - take.root)[:, 2].min() < -0.3,
        "football_kick": foot[:, 0].min() < -0.25 and foot[:, 0].max() > 0.5,
        "right_kick": foot[:, 2].max() > 0.9,
        "spin_kick": foot[:, 2].max() > 1.2,
        "left_punch": take.position("l_hand")[:, 0].max() > 0.7,
        "right_punch": take.position("r_hand")[:, 0].max() > 0.7,
    }
    return moves[:3] == [POSE, action, RETURN] and bool(deeds[action])
