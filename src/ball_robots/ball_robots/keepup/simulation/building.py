"""Builds MuJoCo's model of a robot, a floor and a ball. A mesh collides as its convex hull."""

from dataclasses import replace
from itertools import combinations

import mujoco
import numpy as np
from scipy.spatial import ConvexHull

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Visual
from ball_physics.balls import Ball
from ball_robots.keepup.feet import outer_shapes, standing_shapes
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import RobotState
from ball_robots.keepup.simulation import bounce

HULL_CORNERS = 64
"""The most that a link's hull has. A foot's has them all, since its shape steers the ball."""
NEIGHBOUR_JOINTS = 2
"""Links that are no more joints apart than this nest in each other, so only their joints' ranges part them."""
FLOOR_FRICTION = 0.9
HARD_CONTACT = [0.005, 1.0]
"""The time constant and damping ratio of a link on the floor, or on another link."""
LEAST_MASS, LEAST_INERTIA = 1e-4, 1e-8
MOST_RESTITUTION = 0.95
_GEOMS = {
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
}


def build(
    player: Player, ball: Ball, start: RobotState, mismatch: float, random: np.random.Generator
) -> mujoco.MjModel:
    """Return the model, in which the ball's restitution and each link's mass are off by up to `mismatch`."""
    restitution = min(ball.restitution * (1 + random.uniform(-mismatch, mismatch)), MOST_RESTITUTION)
    try:
        spec = _robot(player)
        surfaces = _add_shapes(spec, player)
        bounce.add_ball(spec, ball, ["floor", *surfaces], bounce.damping_for(replace(ball, restitution=restitution)))
        _exclude_nested_links(spec, player, start)
        model = spec.compile()
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise BallError(f"{player.urdf.name}: MuJoCo cannot build it ({cause}); correct the URDF") from None

    links = slice(1, model.nbody - 1)
    shares = 1 + random.uniform(-mismatch, mismatch, model.nbody - 2)
    model.body_mass[links] *= shares
    model.body_inertia[links] *= shares[:, None]
    mujoco.mj_setConst(model, mujoco.MjData(model))
    return model


def set_pose(model: mujoco.MjModel, data: mujoco.MjData, player: Player, state: RobotState) -> None:
    """Put the robot somewhere, at rest."""
    for name, angle in zip(player.names, state.angles):
        data.joint(name).qpos = angle
    if player.anatomy:
        data.qpos[:3] = state.base.position
        data.qpos[3:7] = to_wxyz(state.base.rotation)
    data.qvel[:] = 0
    mujoco.mj_forward(model, data)


def to_wxyz(xyzw: Array) -> Array:
    return xyzw[[3, 0, 1, 2]]


def to_xyzw(wxyz: Array) -> Array:
    return wxyz[[1, 2, 3, 0]]


def _robot(player: Player) -> mujoco.MjSpec:
    spec = bounce.new_spec(mujoco.MjSpec.from_string(player.bare_urdf()))
    spec.compiler.fusestatic = False
    spec.compiler.discardvisual = False
    spec.compiler.balanceinertia = True
    spec.compiler.boundmass = LEAST_MASS
    spec.compiler.boundinertia = LEAST_INERTIA
    spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_FALSE
    for name, inertia in zip(player.names, player.rotor_inertias):
        spec.joint(name).armature = inertia
    if player.anatomy:
        spec.body(player.urdf.root).add_freejoint()
    floor = spec.geom("floor")
    floor.friction[0] = FLOOR_FRICTION
    floor.solref = HARD_CONTACT
    return spec


def _add_shapes(spec: mujoco.MjSpec, player: Player) -> list[str]:
    """Add what collides, and return the names of the geoms that the ball meets."""
    urdf = player.urdf
    feet = [leg.end for leg in player.anatomy.legs] if player.anatomy else []
    soles = [shape for foot in feet for shape in standing_shapes(urdf, foot)]
    uppers = [shape for foot in feet for shape in outer_shapes(urdf, foot)]
    foot_links = {shape.link for shape in soles + uppers}
    others = [shape for shape in urdf.collisions() if shape.link not in foot_links]

    for shape in soles:
        _add_geom(spec, shape, HULL_CORNERS)
    surfaces = [_add_geom(spec, shape, HULL_CORNERS) for shape in others]
    for shape in uppers:
        geom = _add_geom(spec, shape, corners=-1)
        # It meets the other leg, which has both bits, and not the floor, which has the first alone.
        geom.contype = 2
        geom.conaffinity = 2
        surfaces.append(geom)
    return [geom.name for geom in surfaces]


def _add_geom(spec: mujoco.MjSpec, shape: Visual, corners: int) -> mujoco.MjsGeom:
    name = f"shape {len(spec.geoms)}"
    geom = spec.body(shape.link).add_geom(name=name, contype=3, conaffinity=3, solref=HARD_CONTACT)
    geom.friction[0] = FLOOR_FRICTION
    if shape.shape == "mesh":
        spec.add_mesh(name=name, uservert=_hull(shape).ravel(), maxhullvert=corners)
        geom.type = mujoco.mjtGeom.mjGEOM_MESH
        geom.meshname = name
    else:
        half = shape.size / 2
        geom.type = _GEOMS[shape.shape]
        geom.size = [half[0], half[2], 0] if shape.shape == "cylinder" else half
        geom.pos = shape.origin[:3, 3]
        geom.quat = to_wxyz(rot.from_matrix(shape.origin[:3, :3]))
    return geom


def _exclude_nested_links(spec: mujoco.MjSpec, player: Player, start: RobotState) -> None:
    """Leave out the pairs of links that are neighbours, or whose hulls overlap as the robot stands at the start."""
    model = spec.compile()
    data = mujoco.MjData(model)
    data.qpos[-5] = 100.0  # The ball is out of the way.
    set_pose(model, data, player, start)
    overlapping = {frozenset(model.body(body).name for body in model.geom_bodyid[pair]) for pair in data.contact.geom}
    if player.anatomy:
        overlapping = {pair for pair in overlapping if "world" not in pair}

    chains = {
        link: set(player.urdf.chain(link)) & set(player.joints) for link in [player.urdf.root, *player.urdf.above]
    }
    neighbours = {
        frozenset([one, other])
        for one, other in combinations(chains, 2)
        if len(chains[one] ^ chains[other]) <= NEIGHBOUR_JOINTS
    }
    for one, other in sorted(map(sorted, overlapping | neighbours)):
        spec.add_exclude(bodyname1=one, bodyname2=other)


def _hull(shape: Visual) -> Array:
    """Return the corners (n, 3) of a mesh's convex hull, in its link's frame."""
    corners = np.asarray(shape.mesh().vertices)
    return corners[ConvexHull(corners, qhull_options="QJ").vertices]
