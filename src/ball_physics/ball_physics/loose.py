"""Balls that nobody plays: they bounce off the floor, props, the body and each other, and roll to rest, in PyBullet."""

from collections.abc import Iterable, Sequence
from math import hypot

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.performance import FLOOR
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS
from ball_motion.take import Take
from ball_physics.balls import Ball
from ball_physics.bullet import World
from ball_physics.prop_bodies import PropBodies

STEP = 1 / 480
LONGEST_STRIDE = 0.12
"""Among props, the share of its radius that a ball may go in a step. So it passes through no net or rim."""
BODY_RESTITUTION = 0.6
DEEPEST_TOUCH = 0.002
ROLL_DAMPING = 0.8
"""The share of its speed that a rolling ball loses in a second, about."""
THINNEST_SOLID = 0.015
"""Metres of radius. Thinner parts of the body, such as a thumb, stop no ball."""
THINNEST_LIMB = 0.025
SMALLEST_BATTED = 0.08
"""Metres of radius. A smaller ball slips through the hands, or one that is dropped would stay in the palm."""
BALL_GROUP = 1
HAND_GROUP = 64
SMALL_BALL_GROUP = 128
EVERY_GROUP = -1
"""Collision groups, as bits. Bullet gives moving bodies the first, and keeps the next five for itself."""


class LooseBalls:
    def __init__(self, props: Iterable[StageProp] = ()) -> None:
        self._world = World(STEP)
        stage = list(props)
        self._props = PropBodies(self._world, stage) if stage else None
        self._kinds: dict[int, Ball] = {}
        self._props_touched: dict[int, str] = {}
        self._balls: dict[int, int] = {}
        self._capsules: dict[int, int] = {}
        self._spheres: dict[float, int] = {}
        self._skeleton: object = None
        self._centres: Array | None = None
        self._ahead = 0.0

    def drop(self, number: int, ball: Ball, centre: Array, rotation: Array, velocity: Array, spin: Array) -> None:
        world = self._world
        self.take_away(number)
        if ball.radius not in self._spheres:
            self._spheres[ball.radius] = world.createCollisionShape(world.GEOM_SPHERE, radius=ball.radius)
        shape = self._spheres[ball.radius]
        self._balls[number] = body = world.createMultiBody(
            ball.mass, shape, -1, centre, rotation, useMaximalCoordinates=True
        )
        self._kinds[number] = ball
        shell = [2 / 3 * ball.mass * ball.radius**2] * 3
        world.changeDynamics(
            body,
            -1,
            mass=ball.mass,
            restitution=ball.restitution,
            lateralFriction=0.7,
            linearDamping=0,
            angularDamping=ROLL_DAMPING,
            localInertiaDiagonal=shell,
        )
        world.resetBaseVelocity(body, velocity, spin)
        if ball.radius < SMALLEST_BATTED:
            world.setCollisionFilterGroupMask(body, -1, SMALL_BALL_GROUP, EVERY_GROUP & ~HAND_GROUP)

    def take_away(self, number: int) -> None:
        if number in self._balls:
            self._world.removeBody(self._balls.pop(number))
            self._props_touched.pop(number, None)

    def _safe_step(self) -> float:
        """Seconds: STEP, or less where a ball is so fast that it might pass through a prop."""
        seconds = STEP
        if self._props:
            for number, body in self._balls.items():
                speed = hypot(*self._world.getBaseVelocity(body)[0])
                seconds = min(seconds, LONGEST_STRIDE * self._kinds[number].radius / max(speed, 1e-9))
        return seconds

    def step(self) -> float:
        """Take one step of the simulation, and return its seconds."""
        world = self._world
        seconds = self._safe_step()
        if seconds != world.step:
            world.step = seconds
            world.setTimeStep(seconds)
        world.stepSimulation()
        if self._props:
            for number, body in self._balls.items():
                self._props_touched[number] = self._props.touch(body, self._kinds[number], seconds)
        return seconds

    def advance(self, seconds: float, pose: Take) -> None:
        if not self._balls:
            self._centres = None
            return
        self._place_body(pose, seconds)
        self._ahead -= seconds
        touched: dict[int, str] = {}
        while self._ahead < -STEP / 2:
            self._ahead += self.step()
            touched |= {number: name for number, name in self._props_touched.items() if name}
        self._props_touched = touched

    def hits(
        self,
        balls: Sequence[tuple[Ball, Array, Array, Array, Array]],
        before: Take,
        pose: Take,
        seconds: float,
        least: float,
    ) -> list[tuple[str, Array, Array, Array, Array] | None]:
        """A short step of balls (kind, centre, rotation, velocity, spin), as the body moves between two poses.

        For each ball that the body or another ball changes by `least` m/s or pushes aside: the joint, if it was
        the body, and the state that it ends in. The floor and the props alone count for nothing.
        """
        for number in list(self._balls):
            self.take_away(number)
        for number, start in enumerate(balls):
            self.drop(number, *start)
        self._centres = None
        self._place_body(before, seconds)
        self._place_body(pose, seconds)
        touched: dict[int, str] = {}
        seconds_left = max(round(seconds / STEP), 1) * STEP
        while seconds_left > self._world.step / 2:
            step = self.step()
            seconds_left -= step
            for number, body in self._balls.items():
                for point in self._world.getContactPoints(body):
                    other = point[2]
                    depth = -point[8]
                    force = point[9]
                    is_felt = force * step / balls[number][0].mass > least or depth > DEEPEST_TOUCH
                    if is_felt and (other in self._capsules or other in self._balls.values()):
                        touched[number] = JOINTS[self._capsules[other]] if other in self._capsules else ""
        return [(touched[number], *self.state(number)[:4]) if number in touched else None for number in self._balls]

    def state(self, number: int) -> tuple[Array, Array, Array, Array, str]:
        """Centre, rotation, velocity, spin, and what it touches."""
        world = self._world
        body = self._balls[number]
        centre, rotation, velocity, spin = map(
            np.array, (*world.getBasePositionAndOrientation(body), *world.getBaseVelocity(body))
        )
        touched = [point[2] for point in world.getContactPoints(body) if point[8] < 0.002]
        joints = [JOINTS[self._capsules[other]] for other in touched if other in self._capsules]
        floor = FLOOR if world.floor in touched else ""
        return centre, rotation, velocity, spin, joints[0] if joints else self._props_touched.get(number) or floor

    def _place_body(self, pose: Take, seconds: float) -> None:
        world = self._world
        body = body_of(pose.skeleton)
        solid = body.radii > THINNEST_SOLID
        if pose.skeleton is not self._skeleton:
            while self._capsules:
                world.removeBody(self._capsules.popitem()[0])
            self._skeleton = pose.skeleton
            for joint, (start, end), radius in zip(body.joints[solid], body.ends[solid], body.radii[solid]):
                shape = world.createCollisionShape(world.GEOM_CAPSULE, radius=radius, height=rot.norm(end - start))
                self._capsules[capsule := world.createMultiBody(0, shape, useMaximalCoordinates=True)] = joint
                world.changeDynamics(capsule, -1, restitution=BODY_RESTITUTION, lateralFriction=0.4)
                if radius < THINNEST_LIMB:
                    world.setCollisionFilterGroupMask(capsule, -1, HAND_GROUP, BALL_GROUP)
        axes = body.axes(pose)[0, solid]
        centres = axes.mean(axis=1)
        turns = rot.between(rot.UP, axes[:, 1] - axes[:, 0])
        velocities = (
            0 * centres if self._centres is None else np.clip((centres - self._centres) / max(seconds, STEP), -8, 8)
        )
        self._centres = centres
        for capsule, centre, turn, velocity in zip(
            self._capsules, centres.tolist(), turns.tolist(), velocities.tolist()
        ):
            world.resetBasePositionAndOrientation(capsule, centre, turn)
            world.resetBaseVelocity(capsule, velocity)
