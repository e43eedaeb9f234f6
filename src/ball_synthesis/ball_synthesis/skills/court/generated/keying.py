"""What the generated takes share, and the running dribble."""

from cmath import rect

import numpy as np

from ball_analysis.dribbles import FINGER_GAIN
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, Skeleton
from ball_motion.take import Take
from ball_synthesis.mime.figure import STANDARD
from ball_synthesis.skills.court import dribbling, gait, poses
from ball_synthesis.skills.court.course import course_along, way_along
from ball_synthesis.skills.court.draft import Draft, tick_of
from ball_synthesis.skills.court.poses import sided
from ball_synthesis.skills.court.sheet import Sheet
from ball_synthesis.skills.locomotion.stepping import stand_at

FASTEST_PALM = 8.5
"""m/s against the body. An arm that is any faster cannot be stopped within its length."""


def dribble_take(skeleton: Skeleton = STANDARD) -> Take:
    """A straight run of 10 m, from a stand to a stand."""
    draft = ready(skeleton)
    run_in(draft, 10.0, pace=dribbling.KEYED_STROKE.pace, end_speed=0.0)
    return take_of(draft, draft.time + 0.15, "builtin:running_dribble")


def holding_pose(skeleton: Skeleton) -> Take:
    """One frame, with the ball in both hands."""
    return ready(skeleton).sheet.take(0, 0)


def ready(skeleton: Skeleton) -> Draft:
    """A body that has stood for a while at the origin, with the ball in both hands."""
    sheet = Sheet(stand_at(skeleton, 0j, 0.0)[[0, 0]], -2.0)
    sheet.course.key(-1.5, [0, 0, 0])
    sheet.height.key(-1.5, poses.READY_HEIGHT * sheet.size)
    sheet.trunk.key(-1.5, poses.READY)
    for side in SIDES:
        toe, yaw = gait.footprint(sheet, side, -1.0)
        sheet.prints[side].key(-1.5, [toe.real, toe.imag, yaw])
        sheet.arms[side].key(-1.5, sided(poses.HOLDING, side))
    return Draft(sheet.cut(0.0), 0)


def take_of(draft: Draft, end: float, name: str) -> Take:
    take = draft.sheet.take(0, tick_of(end))
    return Take(take.skeleton, take.root, take.rotations, FPS, name, take.notes)


def run_in(draft: Draft, metres: float, *, pace: float, end_speed: float) -> float:
    """Dribble straight ahead. With an `end_speed`, the ball is caught as the right foot lands, at the second given."""
    stroke = dribbling.KEYED_STROKE
    way = way_along(0j, 0j, np.array([complex(metres)]), ())
    course = course_along(way, yaw=0.0, velocity=0j, pace=pace, end_speed=end_speed)
    gait.run(draft.sheet, course, stroke.height, last_foot="r" if end_speed else "")
    caught = course.seconds - dribbling.GATHER_LEAD_SECONDS
    dribbling.dribble(draft, stroke, dribbling.pushes_between(dribbling.soonest_push(draft, stroke), caught, stroke))
    return course.seconds


def palm_slope(sheet: Sheet, time: float, pose: Array, speed: float, angle: float) -> Array:
    """How the palm must move against the body, to go the ball's way at all but the fingers' share of its speed."""
    launch = rect(speed / FINGER_GAIN, angle)
    slope = sheet.slope(time, poses.ball_of(pose), np.array([launch.real, 0, launch.imag]))
    return slope * min(FASTEST_PALM / rot.norm(slope), 1)
