"""Measures of posing and of choosing actions."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.skeleton import INDEX, JOINTS
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.skills.touch.models import SKELETON
from ball_synthesis.skills.touch.strokes import begun_action
from ball_synthesis.skills.touch.style import StyleModel, centred, pose_of, states_of
from ball_synthesis.skills.touch.whole_body_ik import solve
from rough_strokes import rough_stroke

CAMERA = np.array([1.2, -3.4, 1.3])
PIXELS_A_METRE = 190
ENDS = ("l_hand", "r_hand", "l_ankle", "r_ankle")


def any_camera(random):
    around = random.uniform(0, 2 * np.pi)
    return np.array([4 * np.cos(around), 4 * np.sin(around), random.uniform(0.8, 2.2)])


def style_errors(taught, tried, count):
    """Mean metres by which the joints that have no ray are off, with the style model and with plain IK from rest."""
    model, random, errors = (
        StyleModel.trained(taught + [take.mirrored() for take in taught]),
        np.random.default_rng(0),
        [],
    )
    tried, rest = [centred(take) for take in tried], states_of(standing_take()[:1])[0]
    others = [INDEX[joint] for joint in JOINTS if joint not in ENDS]
    for number in range(count):
        take, camera = tried[number % len(tried)], any_camera(random)
        true = take[[random.integers(len(take))]].positions()[0]
        rays = [Finger.through(0, joint, camera, true[INDEX[joint]]) for joint in ENDS]
        solved = [
            pose_of(solve(start, SKELETON, rays, [], steps=12), SKELETON) for start in (model.likeliest(rays), rest)
        ]
        errors.append([rot.norm(pose.positions()[0, others] - true[others]).mean() for pose in solved])
    return np.mean(errors, axis=0)


def action_choices(models, count):
    """From cameras to either side: the share of rough strokes that choose their action, and of slow drags that do."""
    random, right, false = np.random.default_rng(0), [], []

    def chosen(joint, camera, points):
        for end in range(3, len(points) + 1):
            finger = Finger.through(0, joint, camera, points[end - 1])
            if drive := begun_action(models.actions, finger, np.arange(end) / 60, points[:end]):
                return drive.action.name
        return None

    for number in range(count):
        action = models.actions[number % len(models.actions)]
        around = random.choice([-1, 1]) * random.uniform(0.25, 0.75) * np.pi
        camera = np.array([4 * np.cos(around), 4 * np.sin(around), random.uniform(0.8, 2.2)])
        start = standing_take()[:1].position(action.joint)[0]
        sideways = rot.unit(np.cross(start - camera, rot.UP))
        screen = np.array([sideways, rot.unit(np.cross(sideways, start - camera))])
        arrow = np.cumsum([np.zeros(3), *action.stroke.legs], axis=0) @ screen.T * PIXELS_A_METRE
        right.append(
            chosen(action.joint, camera, start + rough_stroke(arrow, random) @ screen / PIXELS_A_METRE) == action.name
        )
        way = rot.unit(curves.smooth(random.normal(size=(160, 3)), 20)[40:120])
        drag = np.cumsum(way, axis=0) * random.uniform(0.1, 0.45) / 60 + random.normal(0, 0.004, way.shape)
        false.append(chosen(action.joint, camera, start + drag) is not None)
    return np.mean(right), np.mean(false)
