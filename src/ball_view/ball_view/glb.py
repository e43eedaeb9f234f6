"""A performance as a GLB file: skinned bodies at rest in a T-pose, balls, props, and one animation. Metres, y up."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

import numpy as np

from ball_motion.files import written_whole
from ball_motion.formats.gltf_reader import PROP_MARK
from ball_motion.hand_acting import fingers_of
from ball_motion.held import HeldProp
from ball_motion.performance import BallTrack, Performance, label
from ball_motion.props import StageProp
from ball_motion.retarget.export import Placement, t_pose
from ball_motion.skeleton import INDEX
from ball_view import looks, meshes
from ball_view.figures import figure_for
from ball_view.glb_body import add_body
from ball_view.glb_file import GlbFile
from ball_view.prop_surfaces import held_surface, pose_of, surfaces_of


def write_glb(performance: Performance, path: Path, *, body: bool = True) -> None:
    """Write every player as our own figure. Without `body`, only the balls are written."""
    pieces = _pieces(performance, body=body, left_out=())
    with written_whole(path) as scratch, scratch.open("wb") as file:
        file.writelines(pieces)


def glb_bytes(performance: Performance, *, body: bool = True) -> bytes:
    """Return such a file without the players who have a user's character, so that those can be added to it."""
    return b"".join(_pieces(performance, body=body, left_out=performance.characters))


def _pieces(performance: Performance, *, body: bool, left_out: Container[str]) -> list[bytes]:
    file = GlbFile(performance.take.times)
    roots: list[int] = []
    if body:
        for number, who in enumerate(performance.takes):
            if who not in left_out:
                roots += _add_player(file, performance, who, number)
        roots += [_add_prop(file, prop) for prop in performance.props]
    roots += [_add_ball(file, f"ball{number}", ball) for number, ball in enumerate(performance.balls)]
    return file.pieces(roots)


def _add_player(file: GlbFile, performance: Performance, who: str, number: int) -> tuple[int, int]:
    take = performance.takes[who]
    skin = figure_for(take.skeleton, number, build=performance.builds.get(who, ""))
    pelvis, skinned = add_body(file, skin, take, fingers_of(performance, who), who)
    for held in performance.held:
        if held.who == who:
            _add_held(file, held, pelvis)
    return pelvis, skinned


def _add_held(file: GlbFile, held: HeldProp, pelvis: int) -> None:
    """It hangs from its joint. glTF cannot hide a node, so it shrinks to nothing while it is not held."""
    prop = held.prop
    joint = INDEX[prop.joint]
    in_joint = held_surface(prop).placed(np.array(prop.position), np.array(prop.rotation))
    name = label(held.who, prop.name)
    mesh = file.flat_mesh(name, [in_joint.placed(np.zeros(3), t_pose()[joint])])
    node = file.add("nodes", name=name, mesh=mesh, extras={PROP_MARK: "held"})
    file.add_child(pelvis + joint, node)
    if not held.is_held.all():
        file.animate(node, "scale", np.outer(held.is_held, np.ones(3)), interpolation="STEP")


def _add_prop(file: GlbFile, prop: StageProp) -> int:
    placement = Placement.y_up(1.0)
    surfaces = [replace(surface, vertices=placement.to_rig(surface.vertices)) for surface in surfaces_of(prop.kind)]
    position, rotation = pose_of(prop)
    return file.add(
        "nodes",
        name=prop.name,
        mesh=file.flat_mesh(prop.name, surfaces),
        translation=placement.to_rig(position).tolist(),
        rotation=placement.turn_to_rig(rotation).tolist(),
        extras={PROP_MARK: prop.kind},
    )


def _add_ball(file: GlbFile, name: str, ball: BallTrack) -> int:
    placement = Placement.y_up(1.0)
    directions, faces = meshes.sphere(looks.BALL_SIDES)
    normals = placement.to_rig(directions)
    colours = looks.ball_colours(ball.kind, directions) ** looks.GAMMA
    surface = file.primitive(
        ball.kind, (1, 1, 1), faces, POSITION=normals * ball.radius, NORMAL=normals, COLOR_0=colours
    )
    top = file.add("nodes", name=f"{name}_top", translation=[0, ball.radius, 0])  # Tells a reader the radius.
    node = file.add("nodes", name=name, mesh=file.add("meshes", name=name, primitives=[surface]), children=[top])
    file.animate(node, "translation", placement.to_rig(ball.centres))
    file.animate(node, "rotation", placement.turn_to_rig(ball.rotations))
    return node
