"""How far a drawn body is from the capsules that a ball touches, and from the floor. For tests and a benchmark."""

import numpy as np
from trimesh.triangles import closest_point

from ball_bringup.cli import run
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.hand_acting import fingers_of
from ball_motion.performance import split_label
from ball_motion.reading import read_source
from ball_motion.skeleton import INDEX

EVERY_JUGGLING_MOVE = (
    "left_instep,right_inside,left_outside,right_heel,left_knee,head,chest,right_stall,"
    "right_instep,left_inside,right_outside,left_heel,right_knee,left_stall"
)
LONGEST_EDGE = 0.06
"""Metres. The nearest triangle has its corners within this of the nearest vertex's distance."""


def synthesized(folder, *words):
    """What `ball synth` plays for these words, read back from its table."""
    table = folder / "played.csv"
    assert run(["synth", *map(str, words), "-o", str(table)]) == 0
    return read_source(table).performance


def gap_to_mesh(skin, positions, rotations, centre, radius):
    """Metres from a ball to the nearest triangle of one frame of a skin, below 0 where they overlap."""
    posed = [skin.deformed(part, positions, rotations)[0] for part in skin.parts]
    distances = [rot.norm(vertices - centre) for vertices in posed]
    reach = min(map(np.min, distances)) + LONGEST_EDGE
    triangles = np.concatenate(
        [
            vertices[part.faces[(own[part.faces] < reach).all(axis=1)]]
            for part, vertices, own in zip(skin.parts, posed, distances)
        ]
    )
    with np.errstate(invalid="ignore", divide="ignore"):  # A shoe's tip has triangles of no area.
        nearest = closest_point(triangles, np.tile(centre, (len(triangles), 1)))
    return np.nanmin(rot.norm(nearest - centre)) - radius


def contact_errors(performance, skin, every=1):
    """By joint, the ball's gap to the skin less its gap to the capsules, in metres, at the first player's contacts.

    An instant's contact is marked on its nearest frame, when the ball may not touch either. Of a contact that lasts,
    the first frame is measured and then `every` so many.
    """
    take = performance.take
    body = body_of(take.skeleton)
    positions, rotations = skin.pose(take, fingers_of(performance))
    axes = body.axes(take)
    errors = {}
    for ball in performance.balls:
        for frame, contact in enumerate(ball.contacts):
            who, joint = split_label(contact)
            is_new = frame == 0 or ball.contacts[frame - 1] != contact
            if not who and joint in INDEX and (is_new or frame % every == 0):
                centre = ball.centres[frame]
                to_capsules = body.gaps(axes[frame], centre)[0].min() - ball.radius
                to_mesh = gap_to_mesh(skin, positions[frame], rotations[frame], centre, ball.radius)
                errors.setdefault(joint, []).append(to_mesh - to_capsules)
    return {joint: np.array(own) for joint, own in errors.items()}


def passing_errors(performance, skin, near=0.04):
    """Metres by which a free ball is deeper in the skin than in the capsules, in each frame in which it is `near`."""
    take = performance.take
    body = body_of(take.skeleton)
    positions, rotations = skin.pose(take, fingers_of(performance))
    depths = []
    for ball in performance.balls:
        to_capsules = body.gaps(body.axes(take), ball.centres)[0].min(axis=1) - ball.radius
        for frame in np.flatnonzero((to_capsules < near) & (ball.contacts == "")):
            to_mesh = gap_to_mesh(skin, positions[frame], rotations[frame], ball.centres[frame], ball.radius)
            depths.append(max(min(to_capsules[frame], 0) - to_mesh, 0))
    return np.array(depths)


def sole_heights(take, skin):
    """The lowest point of the shoes in each frame, and that of the capsules, in metres."""
    soles = next(part for part in skin.parts if part.material == "sole")
    drawn = [skin.deformed(soles, *bones)[0][:, 2].min() for bones in zip(*skin.pose(take, None))]
    body = body_of(take.skeleton)
    is_shoe = np.array(body.materials) == "shoe"
    return np.array(drawn), (body.axes(take)[..., 2].min(axis=2) - body.radii)[:, is_shoe].min(axis=1)
