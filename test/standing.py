"""A simulated body that stands, and what it stands up to."""

from functools import cache

import numpy as np

from ball_motion.take import on_floor
from ball_physics.articulated import ArticulatedBody
from ball_physics.balance import Balancer, room, support
from ball_synthesis.mime.standing import standing_take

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
