"""A simulated body that stands, and what it stands up to."""

from functools import cache

import numpy as np

from ball_motion import rotations as rot
from ball_motion.skeleton import JOINTS
from ball_motion.take import on_floor
from ball_physics.anatomy import HINGES, RANGES
from ball_physics.articulated import ArticulatedBody, hinge_angles
from ball_physics.balance import Balancer, room, support
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.responses.play import pushed

STANDING = standing_take()[:1]
_body = cache(lambda: ArticulatedBody(STANDING.skeleton))


def settled(seconds=1.5):
    _body().place(STANDING, STANDING, 1.0)
    balancer = Balancer(_body())
    balancer.advance(seconds)
    return balancer


def capture_limit(balancer, angle):
    body = balancer.body
    edge = room(support(body.corners(body.pose())), complex(on_floor(balancer.centre)), np.exp(1j * angle))
    return body.kilograms * np.sqrt(9.81 / balancer.centre[2]) * edge


def stands_up_to(angle, share):
    """A chest push of a share of the capture-point limit, with both feet where they were."""
    balancer = settled()
    body, impulse = balancer.body, share * capture_limit(balancer, angle)
    feet = body.corners(body.pose()).mean(axis=1)
    balancer.push("chest", impulse * np.array([np.cos(angle), np.sin(angle), 0]))
    balancer.advance(body.time + 3.5)
    moved = np.linalg.norm(body.corners(body.pose()).mean(axis=1) - feet, axis=1).max()
    return bool(moved < 0.03 and np.linalg.norm(balancer.velocity) < 0.1 and balancer.centre[2] > 0.85)


def random_push_faults(responder, seeds):
    """The seeds whose push, of 5 to 400 N s on any part from any side, leaves a body that cannot be."""
    faults = []
    for seed in seeds:
        random = np.random.default_rng(seed)
        impulse = rot.unit(random.normal(size=3) * [1, 1, 0.4]) * np.exp(random.uniform(np.log(5), np.log(400)))
        take = pushed(STANDING, responder, [(0.0, random.choice(JOINTS), impulse)], 1.6)[0].take
        angles = np.array([hinge_angles(rotations) for rotations in take.rotations])
        past = abs(angles - angles.clip(*RANGES)).max(axis=0)
        if not (take.positions()[..., 2].min() > -0.005 and past.max() <= np.radians(5)):
            faults.append((seed, HINGES[past.argmax()], round(np.degrees(past.max()))))
    return faults
