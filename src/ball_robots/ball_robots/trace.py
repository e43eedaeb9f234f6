"""A take as a robot followed it, with what its reports and exports need to know of each frame."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import Take
from ball_robots.humanoid import Humanoid
from ball_robots.retargeter import Retargeter, RobotMotion
from ball_robots.single_arm import SingleArm

SOLE_CORNERS = 4


@dataclass(frozen=True, eq=False)
class Trace:
    """Arrays have a row for each frame of the `take`, and then the left side before the right.

    `hand_errors` (frames, hands) and `foot_errors` (frames, feet) are in metres. `forearms` (frames, elbows, 3) point
    along each from its elbow, and `soles` (frames, feet, 4, 3) are the corners of each sole, heels first. Both are
    in the world. `planted` is (frames, feet). A robot that lacks a part has no column for it. `located` has where the
    robot has some of the avatar's joints (frames, 3), and its scale there.
    """

    take: Take
    motion: RobotMotion
    hand_errors: Array
    foot_errors: Array
    forearms: Array
    soles: Array
    planted: Array
    located: dict[str, tuple[Array, float]]

    @property
    def joint_speeds(self) -> Array:
        """The joints' speeds (frames, joints) in the step that led to each frame, with no sign."""
        angles = self.motion.angles
        return abs(np.diff(angles, axis=0, prepend=angles[:1])) * self.take.fps

    @property
    def has_feet(self) -> bool:
        return self.planted.shape[1] > 0


def paced(take: Take, speed: float, fps: float | None = None) -> Take:
    """Return a take as it is played at a multiple of its speed, at `fps` or else at its own frame rate."""
    if speed == 1 and not fps:
        return take
    return replace(take, fps=take.fps * speed).resampled(fps or take.fps)


def follow_take(retargeter: Retargeter, take: Take, *, locate: Collection[str] = ()) -> Trace:
    """Follow a take from its start. Of the avatar's joints in `locate`, those that the robot has are traced too."""
    body = retargeter.body
    index = {} if isinstance(body, SingleArm) else body.index
    elbows = [index[f"{side}_elbow"] for side in SIDES if f"{side}_elbow" in index]
    forearms = [index[f"{side}_forearm"] for side in SIDES if f"{side}_elbow" in index]
    legs = SIDES if isinstance(body, Humanoid) else ()
    corners = [index[f"{side}_corner{number}"] for side in legs for number in range(SOLE_CORNERS)]
    joints = [joint for joint in locate if body.locate(joint)]

    rows: dict[str, list[Array]] = defaultdict(list)
    positions: dict[str, list[Array]] = defaultdict(list)
    scales = {}
    retargeter.reset()
    for frame in range(len(take)):
        base, angles = retargeter.follow(take[frame : frame + 1], 1 / take.fps)
        sites = body.solver.positions
        rows["base"].append(base)
        rows["angles"].append(angles)
        rows["hand_errors"].append(body.hand_errors())
        rows["forearms"].append(sites[forearms] - sites[elbows])
        if isinstance(body, Humanoid):
            rows["foot_errors"].append(body.foot_errors())
            rows["soles"].append(sites[corners])
            rows["planted"].append(np.array(body.planted))
        for joint in joints:
            if found := body.locate(joint):
                positions[joint].append(found[0].copy())
                scales[joint] = found[1]

    bases = np.array(rows["base"])
    motion = RobotMotion(
        times=take.times,
        base_positions=bases[:, :3],
        base_rotations=bases[:, 3:],
        joint_names=tuple(retargeter.urdf.names),
        angles=np.array(rows["angles"]),
        warnings=tuple(retargeter.warnings),
    )
    feet = len(take), len(legs)
    return Trace(
        take=take,
        motion=motion,
        hand_errors=np.array(rows["hand_errors"]),
        foot_errors=np.reshape(rows["foot_errors"], feet),
        forearms=np.array(rows["forearms"]),
        soles=np.reshape(rows["soles"], (*feet, SOLE_CORNERS, 3)),
        planted=np.reshape(rows["planted"], feet).astype(bool),
        located={joint: (np.array(positions[joint]), scales[joint]) for joint in joints},
    )


def angular_velocities(rotations: Array, fps: float) -> Array:
    """Return those (frames, 3) of quaternions (frames, 4), in rad/s in the world, by central differences."""
    if len(rotations) < 2:
        return np.zeros((len(rotations), 3))
    steps = fps * rot.to_rotvec(rot.multiply(rotations[1:], rot.inverse(rotations[:-1])))
    return np.concatenate([steps[:1], (steps[1:] + steps[:-1]) / 2, steps[-1:]])
