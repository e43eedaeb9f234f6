"""Props as fixed bodies in PyBullet, and the nets' hold on a ball."""

from collections.abc import Iterable
from math import exp, sqrt, tau
from typing import NamedTuple

import numpy as np

from ball_motion import props
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.props import Solid, StageProp
from ball_motion.rotations import Array
from ball_physics.balls import Ball
from ball_physics.bullet import World
from ball_physics.plan import ROLL_SECONDS


class Surface(NamedTuple):
    """Bullet multiplies each of these by the ball's own."""

    restitution: float
    friction: float


SURFACES = {
    props.FRAME: Surface(0.85, 0.4),
    props.BOARD: Surface(0.85, 0.5),
    props.PLASTIC: Surface(0.4, 0.3),
    props.NET: Surface(0.0, 0.1),
}
RIM = Surface(0.55, 0.5)
"""A rim is sprung, and takes about half of a ball's energy."""
CONE_SIDES = 16

NET_REBOUND = 1.0
NET_SLIDE = 0.4
"""Metres out from a goal's net, and along it, that a ball goes before it rests. It stays in, with room to fetch it."""
NET_FOLD = 4.0
"""The m/s along a net that a ball loses for each m/s that it had into it. So only a graze keeps its speed."""
NET_RESTITUTION = 0.5
GENTLEST_WRAP = 0.2
"""m/s into a net. A ball that is slower only rolls over the roof."""
HEM_REBOUND = 0.6
"""Metres that even the slowest ball rolls back, since a hanging net's hem lies on the floor as a slope."""
BASKET_SECONDS = 0.07
"""In a hoop's net a ball loses its speed at this time constant. Gravity then draws it through at 0.7 m/s."""
BASKET_MOUTH = 0.15
"""Metres under the rim from which the net is narrow enough to grip."""


class PropBodies:
    def __init__(self, world: World, stage: Iterable[StageProp]) -> None:
        self._world = world
        self._parts: dict[int, tuple[StageProp, Solid]] = {}
        self._hoops = []
        for prop in stage:
            self._parts |= {self._add(prop, solid): (prop, solid) for solid in prop.solids()}
            if prop.kind == props.HOOP:
                self._hoops.append(prop)

    def touch(self, body: int, ball: Ball, seconds: float) -> str:
        """After a step of so many seconds, let the nets act on a ball. Return the name of a prop that it touches."""
        name = ""
        for point in self._world.getContactPoints(body):
            other, normal, force = point[2], point[7], point[9]
            if other not in self._parts or force <= 0:
                continue
            prop, solid = self._parts[other]
            name = prop.name
            speed_in = force * seconds / ball.mass
            if prop.kind == props.GOAL and solid.material == props.NET and (speed_in > GENTLEST_WRAP or _hangs(normal)):
                self._wrap(body, ball, np.array(normal), speed_in)
        return self._drag_in_basket(body, ball, seconds) or name

    def _wrap(self, body: int, ball: Ball, normal: Array, speed_in: float) -> None:
        """Bullet's net is a dead wall. A real one also folds round the ball, and then sways back."""
        velocity = np.array(self._world.getBaseVelocity(body)[0])
        along = rot.reject(velocity, normal)
        speed_along = float(rot.norm(along))
        seconds = _seconds_of_travel(ball, self._world.getBasePositionAndOrientation(body)[0][2])
        kept = min(speed_along, max(speed_along - NET_FOLD * speed_in, NET_SLIDE / seconds))
        speed_out = min(NET_RESTITUTION * speed_in, NET_REBOUND / seconds)
        if _hangs(normal):
            speed_out = max(speed_out, HEM_REBOUND / seconds)
        velocity = along * kept / max(speed_along, 1e-9) + normal * speed_out
        self._world.resetBaseVelocity(body, velocity, rot.cross(rot.UP, velocity) / ball.radius)

    def _drag_in_basket(self, body: int, ball: Ball, seconds: float) -> str:
        if not self._hoops or ball.radius < props.BASKET_RADIUS / 2:  # A small ball falls straight through.
            return ""
        centre = self._world.getBasePositionAndOrientation(body)[0]
        if not BASKET_MOUTH < props.RIM_HEIGHT - centre[2] < props.BASKET_DEPTH:
            return ""
        for hoop in self._hoops:
            if abs(complex(centre[0], centre[1]) - hoop.place) < props.BASKET_RADIUS:
                velocity, spin = np.array(self._world.getBaseVelocity(body)) * exp(-seconds / BASKET_SECONDS)
                self._world.resetBaseVelocity(body, velocity, spin)
                return hoop.name
        return ""

    def _add(self, prop: StageProp, solid: Solid) -> int:
        world = self._world
        if solid.shape == props.BOX:
            shape = world.createCollisionShape(world.GEOM_BOX, halfExtents=np.array(solid.size) / 2)
        elif solid.shape == props.CAPSULE:
            shape = world.createCollisionShape(world.GEOM_CAPSULE, radius=solid.radius, height=solid.size[2])
        else:
            base = solid.radius * np.exp(1j * tau * np.arange(CONE_SIDES) / CONE_SIDES)
            corners = [(corner.real, corner.imag, -solid.size[2] / 2) for corner in base]
            shape = world.createCollisionShape(world.GEOM_MESH, vertices=[*corners, (0, 0, solid.size[2] / 2)])
        body = world.createMultiBody(0, shape, -1, solid.position, solid.rotation, useMaximalCoordinates=True)
        is_rim = prop.kind == props.HOOP and solid.colour == props.ORANGE
        surface = RIM if is_rim else SURFACES[solid.material]
        world.changeDynamics(body, -1, restitution=surface.restitution, lateralFriction=surface.friction)
        return body


def _hangs(normal: Array) -> bool:
    return bool(abs(normal[2]) < 0.5)


def _seconds_of_travel(ball: Ball, height: float) -> float:
    """The metres that each m/s along the floor takes a ball that falls from a height, bounces out and rolls to rest."""
    fall = sqrt(2 * max(height - ball.radius, 0) / GRAVITY)
    return fall * (1 + ball.restitution) / (1 - ball.restitution) + ROLL_SECONDS
