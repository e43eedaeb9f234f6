"""The scene `puppet`: what its strings lead it through."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import UnknownNameError
from ball_motion.performance import Performance
from ball_motion.reading import find_takes
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.skeleton import INDEX, JOINTS, Skeleton, opposite, to_world
from ball_motion.take import Take, join
from ball_physics.anatomy import USUAL_KG
from ball_physics.puppet import Puppet
from ball_synthesis.takes import load_source

HANG = 0.15
MOVE_SECONDS = 1.1
TAKE_SPEED = 0.6
"""Strings cannot pull down, so a take is played slower than it was captured."""
# Degrees about y, x and z, on the left. The right is mirrored, unless it is given.
POSES = {
    "hang": {"l_shoulder": (0, 10, 0), "l_elbow": (-15, 0, 0), "l_hip": (-8, 3, 0), "l_knee": (15, 0, 0)},
    "reach": {"l_shoulder": (-80, 8, 0), "l_elbow": (-20, 0, 0), "l_knee": (15, 0, 0)},
    "cheer": {"l_shoulder": (-140, 30, 0), "l_elbow": (-25, 0, 0), "l_hip": (-10, 15, 0), "l_knee": (20, 0, 0)},
    "sit": {"l_shoulder": (-25, 8, 0), "l_elbow": (-60, 0, 0), "l_hip": (-85, 8, 0), "l_knee": (85, 0, 0)},
    "kick": {
        "l_hip": (-75, 0, 0),
        "l_knee": (15, 0, 0),
        "r_hip": (5, 0, 0),
        "l_shoulder": (20, 40, 0),
        "r_shoulder": (-45, -30, 0),
        "l_elbow": (-40, 0, 0),
    },
    "wave": {
        "r_shoulder": (-75, -45, 0),
        "r_elbow": (-85, 0, 0),
        "l_shoulder": (0, 10, 0),
        "l_elbow": (-15, 0, 0),
        "l_knee": (12, 0, 0),
    },
}


def posed(name: str, skeleton: Skeleton) -> Take:
    angles = np.zeros((len(JOINTS), 3))
    for joint, own in POSES[name].items():
        angles[INDEX[joint]] = own
        if opposite(joint) not in POSES[name]:
            angles[INDEX[opposite(joint)]] = np.multiply(own, (1, -1, -1))
    return Take(
        skeleton, skeleton.rest_positions[:1].copy(), to_world(rot.from_euler("yxz", np.radians(angles)))[None], 60.0
    )


class Puppeteer:
    """Its moves are the poses, and its takes by their names. A take is played in place, again and again."""

    def __init__(
        self,
        motion: Sequence[str | Path] = (),
        kilograms: float = USUAL_KG,
        *,
        rig_map: str | None = None,
        source_fps: float | None = None,
        skeleton: Skeleton | None = None,
    ) -> None:
        names = find_takes(map(str, motion)) or ["pybullet:walk", "pybullet:dance_b"]
        takes = [load_source(name, rig_map=rig_map, source_fps=source_fps).take for name in names]
        skeleton = skeleton or (takes[0].skeleton if motion else Skeleton.standard())
        self.targets = {name: posed(name, skeleton) for name in POSES}
        for name, take in zip(names, takes):
            take = on_skeleton(take, skeleton)
            self.targets[Path(name.rpartition(":")[2]).stem.lower()] = take.with_motion(
                take.root * [0, 0, 1], take.rotations
            )
        self._kilograms, self._first = kilograms, list(self.targets)[len(POSES)] if motion else "hang"
        self.restart()

    def restart(self) -> None:
        self.move, self._began, self._from = self._first, 0.0, self.targets["hang"]
        self.puppet = Puppet(self.target(0.0), self._kilograms)

    def resolve(self, name: str) -> str:
        if (key := name.strip().lower()) not in self.targets:
            raise UnknownNameError("move", name, self.targets)
        return key

    def switch(self, move: str, time: float) -> None:
        before = self.target(time)
        self.move, self._began, self._from = (
            self.resolve(move),
            time,
            before.with_motion(before.root - HANG * rot.UP, before.rotations),
        )

    def target(self, time: float) -> Take:
        """It sets out and arrives with no speed and no acceleration."""
        take, since = self.targets[self.move], max(time - self._began, 0)
        share = min(since / MOVE_SECONDS, 1)
        pose = take.at(np.array([since * TAKE_SPEED * take.fps % max(len(take) - 1, 1)]))
        pose = self._from.blended(pose, np.array([share**3 * (10 - 15 * share + 6 * share**2)]))
        return pose.with_motion(pose.root + HANG * rot.UP, pose.rotations)

    def pose(self, time: float) -> Take:
        self.puppet.advance(time, self.target(time))
        return self.puppet.body.pose()

    def perform(self, seconds: float, moves: Sequence[str], fps: float = 60.0) -> Performance:
        """The moves in turn, over equal times."""
        names, poses = (
            [self.resolve(move) for move in moves] or ([self.move] if self.move != "hang" else list(self.targets)),
            [],
        )
        for part, name in zip(np.array_split(np.arange(max(round(seconds * fps), 2)) / fps, len(names)), names):
            for time in part:
                if name != self.move:
                    self.switch(name, time)
                poses.append(self.pose(time))
        return Performance(replace(join(poses), fps=fps))
