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

CAMERA = np.array([1.2, -3.4, 1.3])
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
    """The share of noisy strokes along an action's path that choose it, and of slow drags that choose any."""
    random, right, false = np.random.default_rng(0), [], []

    def chosen(joint, camera, points):
        points = points + random.normal(0, 0.004, points.shape)
        for end in range(3, len(points) + 1):
            finger = Finger.through(0, joint, camera, points[end - 1])
            if action := begun_action(models.actions, finger, np.arange(end) / 60, points[:end]):
                return action.name
        return None

    while len(right) < count:
        action, camera = models.actions[len(right) % len(models.actions)], any_camera(random)
        if np.isinf(action.misfit(action.path, Finger.through(0, "", camera, action.path[0]).across)):
            continue  # Seen end-on.
        path = curves.linear(
            np.arange(len(action.path)), action.path, np.arange(0, action.peak + 6, random.uniform(0.8, 1.3))
        )
        path = path[0] + (path - path[0]) * random.uniform(0.85, 1.2)
        right.append(chosen(action.joint, camera, path) == action.name)
        way = rot.unit(curves.smooth(random.normal(size=(160, 3)), 20)[40:120])
        false.append(
            chosen(action.joint, camera, path[0] + np.cumsum(way, axis=0) * random.uniform(0.1, 0.45) / 60) is not None
        )
    return np.mean(right), np.mean(false)
