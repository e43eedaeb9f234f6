"""A simulated body that stands, and what it stands up to."""

from functools import cache
from unittest.mock import patch

import numpy as np

from ball_character import Character, Push, World
from ball_motion import rotations as rot
from ball_motion.skeleton import JOINTS, both
from ball_motion.take import join, on_floor
from ball_physics.anatomy import RANGES
from ball_physics.articulated import ArticulatedBody, hinge_angles, within_ranges
from ball_physics.balance import Balancer, room, support
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.skills.locomotion.footwork import Footwork

MOST_GIVE = np.radians(15)
"""How far a simulated hinge may pass its range. Bullet's limits are soft, and give for a moment in a hard fall."""
DEEPEST_SINK = 0.03
"""Metres that a joint may be in the floor, before the pose is lifted out of it."""
LARGEST_CORRECTION = 0.15
"""Metres that keeping a pose within its ranges may move a joint."""
HIGHEST_FLIGHT = 3.0
"""Metres. The hardest push here, aimed straight up, lifts the pelvis to 2.8."""
STANDING = standing_take()[:1]
_COLLIDING = [joint for joint in range(len(JOINTS)) if joint not in both("hand")]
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


def pushed(recovery, pushes, seconds, skills=(), **placing):
    """A character's motion under some pushes, and the stage that `balance` last reported by each frame."""
    world = World([Character("player", skills, travel=Footwork(), response=recovery, **placing)])
    world.send(pushes)
    world.tick()
    poses = [world.trails["player"].newest]
    stages = [""]
    for tick in range(1, round(seconds * 60)):
        frame = world.step((tick - 1.001) / 60)  # The world runs a tick ahead of what is asked for.
        poses.append(world.trails["player"].newest)
        stages.append(next((report.stage for _, topic, report in frame.reports if topic == "balance"), stages[-1]))
    return join(poses), stages


def unclamped(recovery, joint, impulse):
    """A push's simulated poses, before they are brought within range and out of the floor."""
    poses = []
    shown_pose = ArticulatedBody.shown_pose

    def note(body):
        poses.append(body.pose())
        return shown_pose(body)

    with patch.object(ArticulatedBody, "shown_pose", note):
        pushed(recovery, [Push(joint, impulse, time=0.01)], 1.6)
    return poses


def push_faults(recovery, joint, impulse):
    """What no body could do, each with its size. The poses that are shown are clamped, so they would hide it."""
    poses = unclamped(recovery, joint, impulse)
    take = join(poses)
    angles = np.array([hinge_angles(rotations) for rotations in take.rotations])
    corrected = join([within_ranges(pose) for pose in poses])
    figures = {
        "give": (abs(angles - angles.clip(*RANGES)).max(), MOST_GIVE),
        "sink": (-take.positions()[:, _COLLIDING, 2].min(), DEEPEST_SINK),
        "correction": (rot.norm(corrected.positions() - take.positions()).max(), LARGEST_CORRECTION),
        "flight": (take.root[:, 2].max(), HIGHEST_FLIGHT),
    }
    return {name: round(float(size), 3) for name, (size, most) in figures.items() if not size <= most}


def random_push_faults(recovery, seeds):
    """The seeds whose push, of 5 to 400 N s on any part from any side, leaves a body that cannot be."""
    faults = []
    for seed in seeds:
        random = np.random.default_rng(seed)
        impulse = rot.unit(random.normal(size=3) * [1, 1, 0.4]) * np.exp(random.uniform(np.log(5), np.log(400)))
        if found := push_faults(recovery, random.choice(JOINTS), impulse):
            faults.append((seed, found))
    return faults
