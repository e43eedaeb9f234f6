"""A generated pick-up: a step to the side, a squat, both palms on the ball, and up with it under the right hand.

Places are in metres, for the standard avatar at the origin, facing +x. Angles are as `mime.figure` takes them.
"""

from dataclasses import replace

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.dribbles import palm_grip
from ball_analysis.touches import Touch
from ball_character import BodyState
from ball_character.balls import BallState
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, Skeleton, below
from ball_motion.take import Take, from_floor
from ball_physics import planner
from ball_synthesis.mime import figure
from ball_synthesis.mime.figure import FPS
from ball_synthesis.skills.fetching import ball_at, from_the_body, stance_of

HAND = "r_hand"
# The frames at which the right foot lifts and lands, the palms meet the ball, the ball leaves the floor, is at the
# waist, and is held ready at the side. Then the clip ends.
LIFT = 6
LAND = 26
GRASP = 56
RAISE = 60
WAIST = 94
READY = 114
END = 128
LEFT_TOE = 0.10 + 0.125j
RIGHT_TOE = 0.10 - 0.385j
MIDDLE = np.array([0, -0.13, 0])
"""Between the feet, once they are apart."""
UPRIGHT_PELVIS = np.array([0, 0, 0.9])
SQUATTING_PELVIS = MIDDLE + np.array([-0.12, 0, 0.43])
READY_PELVIS = MIDDLE + np.array([-0.09, -0.035, 0.785])
BALL_AT_WAIST = MIDDLE + np.array([0.45, -0.08, 0.76])
BALL_AT_SIDE = MIDDLE + np.array([0.41, -0.42, 0.72])
HANGING_ARM = np.array([0.0, 10.0, 10.0, 20.0])
GUARDING_ARM = np.array([38.0, 30.0, 30.0, 68.0])


class Pickup:
    """From the body's last pose, at a `time`, until it stands with the ball under the right hand, at its side."""

    def __init__(self, body: BodyState, ball: BallState, time: float) -> None:
        skeleton = body.pose.skeleton
        centre, rotation = ball_at(ball, body, time + GRASP / FPS)
        stance = stance_of(body, centre, LEFT_TOE * skeleton.scale)
        start = stance.inverse.point(body.pose.positions()[0, feet.TOES[1]]) * [1, 1, 0]

        frames = np.arange(END + 1)
        self.planted = np.ones((len(frames), 2))
        self.planted[:, 1] = 1 - curves.ease((frames - LIFT + 2) / 4) * curves.ease((LAND + 2 - frames) / 4)
        generated = _figure(skeleton, start, stance.inverse.point(centre))
        self.take = from_the_body(stance.take(generated), self.planted, body)

        # Whatever the arm falls short by is in the first grip, so that the ball stays where it lies.
        grip = rot.unrotate(self.take.rotations[GRASP, INDEX[HAND]], centre - self.take.position(HAND)[GRASP])
        lying = replace(ball.contacts[-1], time=time + GRASP / FPS, rotation=rotation)
        grasped = planner.catch(lying, time + GRASP / FPS, planner.Limb(self.take, GRASP, HAND, grip))
        held = planner.catch(None, time + READY / FPS, planner.Limb(self.take, READY, HAND, palm_grip(HAND)))
        turned = rot.multiply(self.take.rotations[READY, INDEX[HAND]], grasped.grip_rotation)
        self.contacts = [
            ball.contacts[-1],
            grasped,
            replace(held, rotation=turned, grip_rotation=grasped.grip_rotation),
        ]
        touch = Touch(HAND, READY, END, "fetch")
        self.clip = Clip("generated/pickup", "fetch", self.take, self.planted, (touch,), 0, READY, 0.0)


def _figure(skeleton: Skeleton, start: Array, lying: Array) -> Take:
    frames = np.arange(END + 1.0)[:, None]
    stepping = curves.ease((frames - LIFT) / (LAND - LIFT))
    down = curves.ease((frames - LIFT - 6) / (GRASP - LIFT - 4))
    up = curves.ease((frames - RAISE + 2) / (READY - RAISE - 8))

    def keyed(upright: object, squatting: object, ready: object) -> Array:
        upright, squatting, ready = np.array([upright, squatting, ready], dtype=float)
        return upright + (squatting - upright) * down + (ready - squatting) * up

    far = lying[0] / skeleton.scale - 0.53  # A ball that lies further off is leant toward.
    pelvis = keyed(UPRIGHT_PELVIS, SQUATTING_PELVIS + np.array([0.9 * far, 0, 0]), READY_PELVIS)
    pelvis += curves.bump(frames, -4, LIFT + 5, LAND + 4) * [0, 0.035, 0]
    hips = keyed((0, 2, 0), (0, 44, 0), (1, 20, -5))
    chest = keyed((0, 4, 0), (0, 74, 0), (7, 33, -8))
    head = keyed((0, 14, 0), (0, 52, 0), (1, 14, -5))
    take = replace(figure.trunk("generated", pelvis * skeleton.scale, hips, chest, head), skeleton=skeleton)

    lift = curves.bump(frames, LIFT - 1, LIFT + 9, LAND + 1)
    toes = {
        "l": 0 * frames + from_floor(LEFT_TOE * skeleton.scale),
        "r": start + (from_floor(RIGHT_TOE * skeleton.scale) - start) * stepping + 0.05 * lift * rot.UP,
    }
    for side, sign in SIDE_SIGN.items():
        pitch = 14 * (down - up) + (12 * lift if side == "r" else 0)
        foot = figure.turned(np.hstack([0 * frames, pitch, sign * (8 + 7 * stepping)]))
        figure.place_leg(take, side, toes[side], foot, np.array([1, 0.15 * sign, 0]) + stepping * [0, 0.4 * sign, 0])
        figure.swing_arm(take, side, HANGING_ARM + (GUARDING_ARM - HANGING_ARM) * down)

    key_times = np.array([RAISE, WAIST, READY + 6]) / FPS
    places = np.array([lying, BALL_AT_WAIST * skeleton.scale, BALL_AT_SIDE * skeleton.scale])
    velocities = np.array([[0, 0, 0], [-0.1, -0.55, 0.45], [0, 0, 0]])
    centres = curves.hermite(key_times, places, velocities, frames[:, 0] / FPS)
    reaching = curves.ease((frames - LIFT - 8) / (GRASP - LIFT - 12))
    on_top = curves.ease((frames - WAIST + 14) / (READY - WAIST + 10))
    # The palms close on the ball from outside, and the left one opens again before that arm goes to its guard.
    spread = 0.12 * (1 - curves.ease((frames - GRASP + 16) / 16))
    _hold(take, "r", centres, spread, on_top, reaching)
    leaving = curves.ease((frames - WAIST + 10) / 26)
    _hold(take, "l", centres, spread + 0.2 * curves.ease((frames - WAIST + 14) / 14), 0 * on_top, reaching - leaving)
    return take


def _hold(take: Take, side: str, centres: Array, spread: Array, on_top: Array, share: Array) -> None:
    """Bring a palm a `share` of the way to `spread` metres from a ball's side, or with `on_top`, from its top."""
    sign = SIDE_SIGN[side]
    hand = f"{side}_hand"
    raised = curves.ease((centres[:, 2:] - centres[0, 2]) / 0.6)
    roll = np.radians(20 + 70 * on_top)
    outward = sign * np.cos(roll) * rot.LEFT + np.sin(roll) * rot.UP
    fingers = np.array([0.6, 0, -1]) + raised * [0.4, 0, 0.75] + on_top * [0, 0.25 * sign, 0.25]
    rotation = rot.from_axes(z=-rot.reject(fingers, outward), y=sign * outward)
    palm = centres - rot.rotate(rotation, palm_grip(hand)) + outward * spread

    rotation = rot.blend(take.rotations[:, INDEX[hand]], rotation, share[:, 0])
    palm += (take.position(hand) - palm) * (1 - share)
    wrist = palm - rot.rotate(rotation, take.skeleton.offsets[INDEX[hand]])
    take.rotations[:, below(f"{side}_wrist")] = rotation[:, None]
    elbow_toward = np.array([-0.7, 0.6 * sign, 0.1])
    ik.reach(take, f"{side}_wrist", wrist, hinge=rot.cross(wrist - take.position(f"{side}_shoulder"), elbow_toward))
