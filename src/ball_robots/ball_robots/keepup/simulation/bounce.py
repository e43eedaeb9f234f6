"""A ball's contact in MuJoCo, which has no restitution: that follows from a stiffness and a damping."""

from math import pi

import mujoco
import numpy as np
from scipy.optimize import brentq

from ball_physics.balls import Ball
from ball_robots.keepup.balls import CONTACT_SECONDS

STEP = 0.001
"""Seconds of one step of the physics."""
STIFFNESS = (pi / CONTACT_SECONDS) ** 2
"""Per unit mass. A bounce is half a swing of this spring."""
FRICTION = 0.7
GRIP_SECONDS = 0.004
"""The time constant with which friction ends the slip of the ball's surface."""
IMPEDANCE = [0.95, 0.95, 0.001, 0.5, 2.0]
DROP_SPEED = 2.5
"""m/s at which the restitution is measured."""
DROPS = 8
"""A ball meets a surface at any point of a step, so the measure is a mean over this many."""


def new_spec(spec: mujoco.MjSpec) -> mujoco.MjSpec:
    """Give a model the options that the contacts are made for, and a floor."""
    spec.option.timestep = STEP
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    return spec


def add_ball(spec: mujoco.MjSpec, ball: Ball, surfaces: list[str], damping: float) -> None:
    """Add a hollow ball, as the last body, that bounces off the geoms of these names and no others."""
    shell_inertia = 2 / 3 * ball.mass * ball.radius**2
    body = spec.worldbody.add_body(
        name="the ball", mass=ball.mass, inertia=[shell_inertia] * 3, ipos=[0, 0, 0], explicitinertial=True
    )
    body.add_freejoint()
    body.add_geom(name="ball", size=[ball.radius, 0, 0], contype=0, conaffinity=0)
    for surface in surfaces:
        spec.add_pair(
            geomname1="ball",
            geomname2=surface,
            condim=3,
            friction=[FRICTION, FRICTION, 0, 0, 0],
            solref=[-STIFFNESS, -damping],
            solreffriction=[GRIP_SECONDS, 1.0],
            solimp=IMPEDANCE,
        )


def damping_for(ball: Ball) -> float:
    """Return the damping that gives a ball its restitution, as found by dropping it on the floor."""
    spec = new_spec(mujoco.MjSpec())
    add_ball(spec, ball, ["floor"], damping=1.0)
    model = spec.compile()
    model.opt.gravity[:] = 0

    def excess(damping: float) -> float:
        model.pair_solref[0, 1] = -damping
        gaps = (np.arange(DROPS) + 0.5) / DROPS * DROP_SPEED * STEP
        return float(np.mean([_rebound(model, ball.radius + gap) for gap in gaps])) - ball.restitution

    critical = 2 * STIFFNESS**0.5
    return brentq(excess, 1e-3, critical, xtol=0.01)


def _rebound(model: mujoco.MjModel, height: float) -> float:
    data = mujoco.MjData(model)
    data.qpos[2] = height
    data.qvel[2] = -DROP_SPEED
    mujoco.mj_step(model, data, nstep=round(3 * CONTACT_SECONDS / STEP))
    return data.qvel[2] / DROP_SPEED
