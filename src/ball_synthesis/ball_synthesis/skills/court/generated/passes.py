"""The generated passes and catch."""

from math import radians

import numpy as np

from ball_analysis.dribbles import FINGER_GAIN
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_synthesis.mime.figure import STANDARD
from ball_synthesis.skills.court import gait, poses
from ball_synthesis.skills.court.draft import tick_of
from ball_synthesis.skills.court.generated.keying import palm_slope, ready, take_of
from ball_synthesis.skills.court.poses import arm, moved, moving, on_ball, trunk

# The pass.
STEP_IN_METRES = 0.2  # The pelvis follows the left foot this far toward the receiver.
WIND_UP_SECONDS = 0.3
WOUND_UP = on_ball((0.33, 0, 0.29), fingers=(0.75, -0.1, 0.65), palm=(0.45, 0.9, -0.1), elbow=(-0.7, -0.7, -0.5))
THRUSTING = on_ball((0, 0, 0), fingers=(0.45, 0.05, 0.85), palm=(0.75, 0.6, -0.25), elbow=(-0.2, -0.9, -0.6))
THUMBS_DOWN = arm((0, 0, 0), fingers=(1, -0.25, 0), palm=(0, -0.45, -0.9), elbow=(0, -1, -0.3))
THRUST_METRES = 0.3
THRUST_TRUNK = trunk(hips=(0, 13, -5), chest=(0, 19, 0), head=(0, 2, 0))

# The catch.
REACHING = on_ball((0.54, 0, 0.33), fingers=(0.6, 0, 0.8), palm=(0.6, 0.8, -0.2), elbow=(-0.3, -0.6, -0.8))
CUSHIONING = on_ball((0.34, 0, 0.25), fingers=(0.9, -0.1, 0.5), palm=(0.35, 0.95, 0), elbow=(-0.7, -0.6, -0.6))
GIVING_SPEED = 1.9  # m/s.


def pass_take(skeleton: Skeleton = STANDARD, *, speed: float = 7.5, angle: float = radians(18)) -> Take:
    """A step toward the receiver and a thrust of both arms, for a ball that leaves as in `jump_shot_take`."""
    draft = ready(skeleton)
    sheet = draft.sheet
    start = draft.time
    wound = start + WIND_UP_SECONDS
    way = np.array([np.cos(angle), 0, np.sin(angle)])
    released = tick_of(wound + np.clip(2 * THRUST_METRES * FINGER_GAIN / speed, 0.11, 0.18)) / FPS
    sinking = max(-angle, 0)  # A bounce pass goes down with its knees and its chest.
    toe, yaw = gait.footprint(sheet, "l", start)
    gait.step(
        sheet, "l", lift=start + 0.13, land=released - 0.04, toe=toe + 2 * STEP_IN_METRES - 0.03j, yaw=yaw, speed=0.5
    )
    sheet.course.key(start + 0.12, [0, -0.015, 0])
    sheet.course.key(released + 0.17, [STEP_IN_METRES, 0.01, 0])
    sheet.height.key(released + 0.1, (0.805 - 0.1 * sinking) * sheet.size)
    sheet.heels["r"].hold(wound - 0.05)
    sheet.heels["r"].key(released + 0.15, 26)
    sheet.trunk.key(wound, poses.READY + trunk(hips=(0, -3, 0), chest=(0, -7, 0), head=(0, 0, 0)))
    bowing = np.degrees(sinking) * trunk(hips=(0, 0.3, 0), chest=(0, 0.5, 0), head=(0, 0.3, 0))
    sheet.trunk.key(released + 0.1, THRUST_TRUNK + bowing)

    level = rot.about(rot.LEFT, -0.7 * angle)
    wound_up = moved(WOUND_UP, (0, 0, -0.1 * angle))
    thrusting = poses.with_ball_at(_tilted(THRUSTING, level), poses.ball_of(wound_up) + THRUST_METRES * way)
    following = moved(_tilted(THUMBS_DOWN, level), thrusting[poses.WRIST] + 0.19 * way + [0, -0.02, 0])
    draft.pose_arms(wound, wound_up)
    draft.pose_arms(released, thrusting, moving(palm_slope(sheet, released, thrusting, speed, angle)))
    draft.pose_arms(released + 0.11, following)
    draft.pose_arms(released + 0.3, moved(following, (-0.02, -0.02, -0.03)), moving((-0.2, 0, -0.3)))

    back = released + 0.45
    sheet.heels["r"].key(back, 0)
    sheet.course.key(back + 0.4, [0, 0, 0])
    gait.step(sheet, "l", lift=back + 0.05, land=back + 0.37, toe=toe, yaw=yaw)
    sheet.height.key(back + 0.4, poses.READY_HEIGHT * sheet.size)
    sheet.trunk.key(back + 0.4, poses.READY)
    draft.pose_arms(back + 0.45, moved(poses.HANGING, (0.12, 0, 0.04)))
    return take_of(draft, back + 0.48, "builtin:bounce_pass" if sinking else "builtin:chest_pass")


def bounce_pass_take(skeleton: Skeleton = STANDARD) -> Take:
    return pass_take(skeleton, angle=radians(-20))


def catch_take(skeleton: Skeleton = STANDARD) -> Take:
    """The hands go out to the ball, and give with it."""
    draft = ready(skeleton)
    met = draft.time + 0.6
    draft.pose_arms(met - 0.08, moved(REACHING, (0.04, -0.04, 0)))
    draft.pose_arms(met, REACHING, moving((-GIVING_SPEED, 0, -0.4)))
    draft.pose_arms(met + 0.2, CUSHIONING)
    draft.sheet.trunk.hold(met - 0.05)
    draft.sheet.trunk.key(met + 0.2, poses.READY - trunk(hips=(0, 2, 0), chest=(0, 6, 0), head=(0, -3, 0)))
    draft.gather("r", 0.3)
    return take_of(draft, draft.time, "builtin:catch")


def _tilted(pose: Array, rotation: Array) -> Array:
    """An arm with its hand turned."""
    tilted = pose.copy()
    for part in (poses.FINGERS, poses.PALM):
        tilted[part] = rot.rotate(rotation, pose[part])
    return tilted
