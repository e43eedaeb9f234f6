"""The curves of a whole body, which moves add keys to, and the take that they make.

A sheet can be cut at any second and keyed on from there, with no jump in any position or velocity. Its course and
its feet are in the world, and its trunk and arms in the body's frame, as `poses` describes them.
"""

from cmath import rect
from copy import copy

import numpy as np

from ball_character.state import FPS, TICK
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, TOE_HEIGHT, Skeleton, below, both
from ball_motion.take import Take, from_floor, on_floor
from ball_motion.transition import HALF_LIVES, decayed, offset_between, with_offset
from ball_synthesis.arms import stop_wrists
from ball_synthesis.mime import figure
from ball_synthesis.skills.court import poses
from ball_synthesis.skills.court.course import BRAKING
from ball_synthesis.skills.court.keys import Curve

HALF_LIFE = 0.1
"""Seconds, of whatever a first pose has that no curve can say."""
HEEL_LEAD_SECONDS = 0.13
HEEL_DOWN_SECONDS = 0.06
"""A heel rises this long before its foot lifts, and is down this long after it lands."""
LANDING_SECONDS = 0.16
SETTLING_SECONDS = 0.06
DOWN_METRES = 0.008
DOWN_DEGREES = 6
"""A foot that is higher or steeper than this in the first pose lands in the first time. Any other takes the second."""

TRUNK_LEANS = np.array([0.55, 0.5, 0.2])
"""The shares of the body's lean that hips, chest and head take."""
LOOKS_INTO_TURN = np.array([0.0, 0.25, 1.0])
"""Degrees by which they yaw for each degree of sideways lean."""
SHOULDER_LEVER = 0.25
"""Metres that the hands go with the shoulders, for each radian of lean."""
STRIDE_TWISTS = np.array([-9.0, 5.0, 0.0])
"""Degrees by which hips, chest and head yaw, for each metre that the left foot is ahead of the right."""
ARM_SWING = np.array([0.15, 0.0, 0.05])
"""Metres that a loose wrist moves, for each metre that the opposite foot is ahead."""
EASY_REACH = 0.86
FULL_REACH = 0.985
"""A free limb follows its curve up to the first share of its length, and nears the second, so no joint snaps."""
FREE_FOOT_METRES = 0.06
LIFTED_KNEE_METRES = 0.2
"""A foot that is lifted by the first is free, and by the second no longer turns its knee."""
SHRUG_RADIANS = 0.4
REACH_RADIANS = 0.3
"""How far a collarbone rises under a hand overhead, and goes forward behind a hand that reaches out."""
KNEE_OUT_RADIANS = 0.06
KNEE_UP = 0.3
"""A knee points a little outward, and up, so that its plane is still defined under a level thigh."""
LOOSE_FINGERS = 0.7
"""The share of the way to the forearm's line that a loose hand goes."""

_STANDARD = figure.STANDARD
_TRUNK = [INDEX["pelvis"], INDEX["chest"], INDEX["head"]]


class Sheet:
    """It starts from two `recent` poses, the second of them at the second `time`.

    `course` is the pelvis's x, y and yaw, and `height` its z. `lean` is the radians that the body tips toward x and y.
    By side, `prints` are x, y and yaw of the ball of a foot, `lifts` its height, `heels` its pitch in degrees, and
    `steps` the seconds at which it lifts and lands.
    """

    def __init__(self, recent: Take, time: float) -> None:
        self.skeleton = recent.skeleton
        self.size = self.skeleton.scale
        self.start = time
        yaws = np.unwrap(rot.heading(recent.rotations[:, 0]))

        def going_on(values: Array) -> Curve:
            return Curve(time, values[1], (values[1] - values[0]) * FPS)

        self.course = going_on(np.column_stack([recent.root[:, :2], yaws]))
        self.height = going_on(recent.root[:, 2])
        self.lean = Curve(time, np.zeros(2))
        self.trunk = going_on(trunk_in(recent, yaws))
        self.arms = {side: going_on(arm_in(recent, side, yaws)) for side in SIDES}
        self.prints: dict[str, Curve] = {}
        self.lifts: dict[str, Curve] = {}
        self.heels: dict[str, Curve] = {}
        self.steps: dict[str, list[tuple[float, float]]] = {}
        for side in SIDES:
            self._put_foot_down(recent, side, float(yaws[1]))
        self._began = time
        self._leftover = offset_between(recent[1:], self._posed(np.array([time])))[0]

    def _put_foot_down(self, recent: Take, side: str, body_yaw: float) -> None:
        time = self.start
        toes = recent.position(f"{side}_toe") - rot.UP * TOE_HEIGHT
        velocity = (toes[1] - toes[0]) * FPS
        foot = rot.multiply(rot.about(rot.UP, -body_yaw), recent.rotations[1, INDEX[f"{side}_ankle"]])
        yaw = float(rot.heading(foot))
        ahead = rot.rotate(rot.multiply(rot.about(rot.UP, -yaw), foot), rot.FORWARD)
        pitch = np.degrees(np.arctan2(-ahead[2], ahead[0]))
        is_down = toes[1, 2] < DOWN_METRES and abs(pitch) < DOWN_DEGREES
        seconds = SETTLING_SECONDS if is_down else LANDING_SECONDS
        prints = self.prints[side] = Curve(time, [*toes[1, :2], body_yaw + yaw], [*velocity[:2], 0])
        prints.key(time + seconds, prints.value + prints.slope * seconds / 3)
        self.lifts[side] = Curve(time, toes[1, 2], max(velocity[2], -2 * abs(toes[1, 2]) / seconds))
        self.lifts[side].key(time + seconds, 0)
        self.heels[side] = Curve(time, pitch)
        self.heels[side].key(time + seconds + HEEL_DOWN_SECONDS * (not is_down), 0)
        self.steps[side] = [(-np.inf, time - SETTLING_SECONDS if is_down else time + seconds)]

    def cut(self, time: float) -> "Sheet":
        """A copy that ends at a second, but for the steps that have begun by then."""
        sheet = copy(self)
        sheet.start = time
        since = time - 2 * TICK
        sheet.course = self.course.cut(time, since=since)
        sheet.height = self.height.cut(time, since=since)
        sheet.lean = self.lean.cut(time, since=since)
        sheet.trunk = self.trunk.cut(time, since=since)
        sheet.arms = {side: curve.cut(time, since=since) for side, curve in self.arms.items()}
        sheet.prints, sheet.lifts, sheet.heels, sheet.steps = {}, {}, {}, {}
        for side in SIDES:
            last = [step for step in self.steps[side] if step[0] - HEEL_LEAD_SECONDS < time][-1]
            down = max(time, last[1], self._began + SETTLING_SECONDS)
            sheet.steps[side] = [last]
            sheet.prints[side] = self.prints[side].cut(down, since=since)
            sheet.lifts[side] = self.lifts[side].cut(down, since=since)
            sheet.heels[side] = self.heels[side].cut(max(down, last[1] + HEEL_DOWN_SECONDS), since=since)
        return sheet

    @property
    def place(self) -> complex:
        """Where the course ends."""
        return complex(*self.course.value[:2])

    @property
    def yaw(self) -> float:
        return float(self.course.value[2])

    @property
    def velocity(self) -> complex:
        return complex(*self.course.slope[:2])

    @property
    def stopping_place(self) -> complex:
        """Where the body would stand if it braked at the course's end."""
        return self.place + self.velocity * abs(self.velocity) / (2 * BRAKING)

    def landed(self, side: str) -> float:
        """The second of a foot's last landing."""
        return self.steps[side][-1][1]

    def ahead(self, metres: complex) -> complex:
        """The place that is so far ahead (real) and left (imaginary) of the course's end, for this body's size."""
        return self.place + metres * self.size * rect(1, self.yaw)

    def point(self, time: float, vector: Array) -> Array:
        """Where a hand's vector of the body's frame is in the world, at a second."""
        return self.points(np.array([time]), vector)[0]

    def vector(self, time: float, point: Array) -> Array:
        """Undo `point`."""
        turn = rot.about(rot.UP, self.course.state(time)[0][2])
        return rot.unrotate(turn, point - self.point(time, np.zeros(3))) / arm_size(self.skeleton)

    def slope(self, time: float, vector: Array, velocity: Array) -> Array:
        """How fast a vector of the body's frame must change, for its point to have a velocity in the world."""
        before, now = self.points(np.array([time - 1e-3, time]), vector)
        turn = rot.about(rot.UP, self.course.state(time)[0][2])
        return rot.unrotate(turn, velocity - (now - before) / 1e-3) / arm_size(self.skeleton)

    def take(self, first: int, last: int) -> Take:
        """The ticks from `first` to `last`."""
        times = np.arange(first, last + 1) / FPS
        take = self._posed(times)
        if times[0] < self._began + HALF_LIVES * HALF_LIFE:
            ankles = take.positions()[:, feet.ANKLES]
            since = np.maximum(times - self._began, 0)
            take = with_offset(take, decayed(self._leftover, 0 * self._leftover, since, HALF_LIFE))
            ik.reach_legs(take, ankles - take.positions()[:, both("hip")])
        return take

    def points(self, times: Array, vectors: Array) -> Array:
        """Do `point` for rising times."""
        course = self.course.at(times)
        origins = np.column_stack([course[:, :2] + SHOULDER_LEVER * self.lean.at(times), self.height.at(times)])
        own = vectors * arm_size(self.skeleton) + rot.UP * _shoulder_rise(self.skeleton)
        return origins + rot.rotate(rot.about(rot.UP, course[:, 2]), own)

    def _posed(self, times: Array) -> Take:
        course = self.course.at(times)
        facing = np.exp(1j * course[:, 2])
        prints = {side: self.prints[side].at(times) for side in SIDES}
        strides = (on_floor(prints["l"] - prints["r"]) / facing).real / self.size
        leans = np.degrees(1) * on_floor(self.lean.at(times)) / facing

        angles = self.trunk.at(times).reshape(-1, 3, 3)
        angles[..., 0] -= np.outer(leans.imag, TRUNK_LEANS)
        angles[..., 1] += np.outer(leans.real, TRUNK_LEANS)
        angles[..., 2] += (
            np.outer(strides, STRIDE_TWISTS) + np.outer(leans.imag, LOOKS_INTO_TURN) + np.degrees(course[:, 2:])
        )
        pelvis = np.column_stack([course[:, :2], self.height.at(times)])
        standard = figure.trunk("generated", pelvis, *angles.swapaxes(0, 1))
        take = Take(self.skeleton, standard.root, standard.rotations, FPS, standard.name, standard.notes)

        for side in SIDES:
            self._pose_leg(take, side, times, prints[side], course[:, 2])
            self._pose_arm(take, side, times, -SIDE_SIGN[side] * strides, course[:, 2])
        stop_wrists(take)
        return take

    def _pose_leg(self, take: Take, side: str, times: Array, prints: Array, body_yaws: Array) -> None:
        yaws = prints[:, 2]
        pitches = self.heels[side].at(times)[:, 0]
        foot = figure.turned(np.column_stack([0 * yaws, pitches, np.degrees(yaws)]))
        toes = np.column_stack([prints[:, :2], np.maximum(self.lifts[side].at(times), 0)])
        hips = take.position(f"{side}_hip")
        legs = toes + rot.UP * TOE_HEIGHT - rot.rotate(foot, self.skeleton.offsets[INDEX[f"{side}_toe"]]) - hips
        is_free = curves.ease(toes[:, 2:] / FREE_FOOT_METRES)
        toes += (_within_reach(legs, self.skeleton.leg_length) - legs) * is_free
        # A standing knee is turned half way to its foot. A lifted one goes with the body.
        standing = 1 - curves.ease(self.lifts[side].at(times)[:, 0] / LIFTED_KNEE_METRES)
        knee_yaws = body_yaws + standing * ((yaws - body_yaws) / 2 + SIDE_SIGN[side] * KNEE_OUT_RADIANS)
        figure.place_leg(take, side, toes, foot, from_floor(np.exp(1j * knee_yaws)) + KNEE_UP * rot.UP)

    def _pose_arm(self, take: Take, side: str, times: Array, swings: Array, yaws: Array) -> None:
        sign = SIDE_SIGN[side]
        arm = self.arms[side].at(times)
        loose = arm[:, poses.LOOSE].clip(0, 1)
        own = arm[:, poses.WRIST] + np.outer(loose * swings, ARM_SWING)
        shrug = SHRUG_RADIANS * curves.ease((own[:, 2] - 0.4) / 0.65)
        reach = REACH_RADIANS * curves.ease((own[:, 0] - 0.3) / 0.5)
        collarbone = rot.from_euler("xz", sign * np.column_stack([shrug, -reach]))
        take.rotations[:, INDEX[f"{side}_clavicle"]] = rot.multiply(take.rotations[:, INDEX["chest"]], collarbone)

        turn = rot.about(rot.UP, yaws)
        shoulders = take.position(f"{side}_shoulder")
        spans = _within_reach(self.points(times, own) - shoulders, _arm_length(self.skeleton))
        ik.reach(
            take, f"{side}_wrist", shoulders + spans, hinge=rot.cross(spans, rot.rotate(turn, arm[:, poses.ELBOW]))
        )

        forearm = rot.rotate(take.rotations[:, INDEX[f"{side}_elbow"]], -rot.UP)
        fingers = rot.rotate(turn, arm[:, poses.FINGERS])
        fingers += (forearm - fingers) * LOOSE_FINGERS * loose[:, None]
        hand = rot.from_axes(z=-fingers, y=-sign * rot.rotate(turn, arm[:, poses.PALM]))
        take.rotations[:, below(f"{side}_wrist")] = hand[:, None]


def trunk_in(take: Take, yaws: Array) -> Array:
    """A take's trunk (frames, 9), seen from body frames with these yaws."""
    own = rot.multiply(rot.about(rot.UP, -yaws)[:, None], take.rotations[:, _TRUNK])
    return np.degrees(rot.to_euler("zyx", own)[..., ::-1]).reshape(len(take), 9)


def arm_in(take: Take, side: str, yaws: Array) -> Array:
    """A take's arm (frames, 13), seen from body frames with these yaws."""
    turn = rot.about(rot.UP, -yaws)
    shoulder, wrist = (take.position(f"{side}_{joint}") for joint in ("shoulder", "wrist"))
    hand = rot.multiply(turn, take.rotations[:, INDEX[f"{side}_hand"]])
    hinge = rot.rotate(take.rotations[:, INDEX[f"{side}_shoulder"]], rot.LEFT)
    own = rot.rotate(turn, wrist - take.root) - rot.UP * _shoulder_rise(take.skeleton)
    return np.column_stack(
        [
            own / arm_size(take.skeleton),
            rot.rotate(hand, -rot.UP),
            rot.rotate(hand, -SIDE_SIGN[side] * rot.LEFT),
            rot.rotate(turn, rot.unit(rot.cross(hinge, wrist - shoulder))),
            np.zeros(len(take)),
        ]
    )


def _arm_length(skeleton: Skeleton) -> float:
    return skeleton.length("l_elbow") + skeleton.length("l_wrist")


def arm_size(skeleton: Skeleton) -> float:
    """Against the standard avatar's."""
    return _arm_length(skeleton) / _arm_length(_STANDARD)


def _shoulder_rise(skeleton: Skeleton) -> float:
    """Metres by which a body's shoulders are higher over its pelvis than the size of its arms would have them."""
    own, standard = (
        each.rest_positions[INDEX["l_shoulder"], 2] - each.rest_positions[0, 2] for each in (skeleton, _STANDARD)
    )
    return float(own - standard * arm_size(skeleton))


def _within_reach(spans: Array, length: float) -> Array:
    """Lines (frames, 3) along a limb, drawn in smoothly where its knee or elbow would lock."""
    shares = rot.norm(spans)[:, None] / length
    room = FULL_REACH - EASY_REACH
    reached = np.minimum(shares, EASY_REACH) + room * np.tanh(np.maximum(shares - EASY_REACH, 0) / room)
    return spans * reached / shares
