"""How the drawn fingers meet a ball."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.hand_acting import fingers_of
from ball_motion.hand_shapes import FINGER_JOINTS
from ball_motion.skeleton import SIDES
from ball_view.figures import figure_for


def finger_gaps(performance):
    """Return the metres (frames, 4) from each finger's skin to a ball that its hand holds. Inside is negative."""
    skin = figure_for(performance.take.skeleton)
    positions, rotations = skin.pose(performance.take, fingers_of(performance))
    gaps = []
    for side in SIDES:
        digits = np.array([skin.names.index(f"{side}_{joint}") for joint in FINGER_JOINTS]).reshape(5, 3)[1:, 1:]
        part = max(skin.parts, key=lambda each: np.isin(each.bones, digits).sum())
        strongest = part.bones[np.arange(len(part.bones)), part.weights.argmax(axis=1)]
        for ball in performance.balls:
            for frame in np.flatnonzero(ball.contacts == f"{side}_hand"):
                vertices, _ = skin.deformed(part, positions[frame], rotations[frame])
                distances = rot.norm(vertices - ball.centres[frame]) - ball.radius
                gaps.append([distances[np.isin(strongest, bones)].min() for bones in digits])
    return np.array(gaps).reshape(-1, 4)
