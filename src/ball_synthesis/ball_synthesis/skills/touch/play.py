"""The scene `touch`: fingers pose the avatar, and strokes perform its actions."""

from collections import deque
from math import exp

import numpy as np

from ball_motion import curves, feet, ik, limits
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, TOE_HEIGHT, both
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import FOOTBALL, Contact, Kind
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.skills.recovery.easing import way_home
from ball_synthesis.skills.touch.closing import closed
from ball_synthesis.skills.touch.models import FOOTBALL_KICK, SKELETON, TouchModels
from ball_synthesis.skills.touch.strokes import ActionModel, begun_action
from ball_synthesis.skills.touch.style import pose_of, states_of

SILENCE = 0.5
FOLLOW_SECONDS, REST_SECONDS = 0.04, 0.22
STYLE_METRES = 0.25
"""A part that is dragged this far from its rest takes the style model's pose in full."""
FASTEST = 2.5 * 60
"""Frames a second at which a finger can drive an action."""
COMMITTED = 0.7
"""The share of the way to its peak from which an action that is let go runs on."""
ENTRY_FRAMES = 12
SLACK = 0.08
"""Radians past its range that a joint may go to keep a foot flat."""
WIDEST_STYLE = 0.3
STROKE_SECONDS = 1.5
BALL_SPOT = np.array([0.42, -0.13, FOOTBALL.radius])
BALL_AWAY_SECONDS = 3.0
# The middle and radius of the ball within which each part of the left side can be put, in metres.
_REACH = {
    part: ball
    for parts, ball in {
        ("pelvis",): ((0, 0, 0.7), 0.23),
        ("spine", "hip"): ((0, 0.05, 0.8), 0.27),
        ("chest",): ((0.05, 0, 0.95), 0.32),
        ("neck", "head", "clavicle", "shoulder"): ((0.1, 0, 1.15), 0.45),
        ("elbow",): ((0.05, 0.15, 1.15), 0.55),
        ("wrist", "hand"): ((0.12, 0.15, 1.15), 0.85),
        ("knee",): ((0.05, 0.12, 0.8), 0.42),
        ("ankle", "toe"): ((0.05, 0.12, 0.75), 0.72),
    }.items()
    for part in parts
}


class TouchPlay:
    """`move` is `pose`, `return`, or the action that plays. `ball_place` is where the ball was last seen."""

    def __init__(self, models: TouchModels) -> None:
        self.models, self.rest = models, standing_take()[:1]
        self._rest_state, self._rest_places = states_of(self.rest)[0], self.rest.positions()[0]
        self._state, self._correction, self._shown = self._rest_state, np.zeros(len(self._rest_state)), self.rest
        self._fingers, self._heard, self._time = list[Finger](), 0.0, 0.0
        self._strokes: dict[int, deque[tuple[float, Array]]] = {}
        self._spent: set[int] = set()
        self._action: ActionModel | None = None
        self._way: Take | None = None
        self._frame, self._driver, self._onward, self._pull = 0.0, -1, True, np.zeros(3)
        self.ball, self.ball_place = [Contact(Kind.BOUNCE, 0.0, "floor", BALL_SPOT)], BALL_SPOT

    @property
    def move(self) -> str:
        return self._action.name if self._action else "return" if self._way else "pose"

    def touch(self, time: float, fingers: list[Finger]) -> None:
        down = {finger.id for finger in fingers}
        self._fingers, self._heard, self._spent = fingers, time, self._spent & down
        self._strokes = {number: stroke for number, stroke in self._strokes.items() if number in down}
        for finger in fingers if self.move == "pose" else ():
            stroke = self._strokes.setdefault(finger.id, deque(maxlen=200))
            stroke.append((time, finger.nearest(stroke[0][1] if stroke else self._shown.position(finger.joint)[0])))
            while len(stroke) > 2 and (stroke[0][0] < time - STROKE_SECONDS):
                stroke.popleft()
            moving = sum(not other.pinned for other in fingers)  # Several fingers pose.
            if (
                moving == 1
                and finger.id not in self._spent
                and (action := begun_action(self.models.actions, finger, *map(np.array, zip(*stroke))))
            ):
                self._start(action, finger.id, stroke[0][1] - action.path[0])

    def perform(self, name: str) -> None:
        """A whole action, with no finger."""
        if self.move == "pose":
            self._start(next(action for action in self.models.actions if action.name == name), None, np.zeros(3))

    def pose(self, time: float) -> Take:
        step, self._time = max(time - self._time, 0), time
        if self._fingers and time > self._heard + SILENCE:
            self.touch(time, [])
        if self._action:
            pose = self._acted(self._action, step)
        elif self._way:
            self._frame += 60 * step
            pose = self._way.at(np.array([self._frame]))
            self._way, self._state = self._way if self._frame < len(self._way) - 1 else None, self._rest_state
        else:
            pose = self._posed(step)
        pose.root[:, 2] += max(TOE_HEIGHT / 2 - pose.positions()[..., 2].min(), 0)
        self._mind_the_ball(time, step, pose)
        self._shown = pose
        return pose

    def _posed(self, step: float) -> Take:
        rest = self._rest_places
        fingers = [self._within_reach(finger) for finger in self._fingers]
        planted = [
            side
            for side in SIDES
            if not any(f.joint in (f"{side}_ankle", f"{side}_toe", f"{side}_knee") for f in fingers)
        ]
        wanted = self._rest_state
        if fingers:
            pins = [
                Finger(-1, joint, rest[INDEX[joint]], np.zeros(3))
                for side in planted
                for joint in (f"{side}_ankle", f"{side}_toe")
            ]
            away = max(float(rot.norm((rest[INDEX[f.joint]] - f.origin) @ f.across)) for f in fingers)
            styled = wanted + (self.models.style.likeliest([*fingers, *pins[::2]], rest) - wanted) * curves.ease(
                away / STYLE_METRES
            )
            wanted = closed(styled + self._correction * exp(-step / 0.3), SKELETON, fingers, pins, steps=4)
            self._correction = wanted - styled
        else:
            self._correction = 0 * self._correction
        self._state = wanted + (self._state - wanted) * exp(-step / (FOLLOW_SECONDS if fingers else REST_SECONDS))
        pose = pose_of(self._state, SKELETON)
        # Easing between two poses moves the feet a little. One that is near its place is put back there.
        places = pose.positions()[0]
        gaps = rest[feet.ANKLES] - places[feet.ANKLES]
        held = np.array([side in planted for side in SIDES]) * curves.ease((0.16 - rot.norm(gaps)) / 0.08)
        ik.reach_legs(pose, (places[feet.ANKLES] + gaps * held[:, None] - places[both("hip")])[None])
        for joints in (feet.ANKLES, feet.TOES):
            pose.rotations[:, joints] = rot.blend(pose.rotations[:, joints], self.rest.rotations[:, joints], held[None])
        state = states_of(pose)[0]
        state[3:] = state[3:].clip(limits.LOWEST.ravel() - SLACK, limits.HIGHEST.ravel() + SLACK)
        return pose_of(state, SKELETON)

    def _within_reach(self, finger: Finger) -> Finger:
        """A ray that passes beyond where its part can get to is moved in to there."""
        middle, radius = _REACH[finger.joint.rpartition("_")[2]]
        middle = np.array(middle) * [1, -1 if finger.joint.startswith("r_") else 1, 1]
        away = finger.nearest(middle) - middle
        point = middle + away * min(radius / (rot.norm(away) + 1e-9), 1)
        point[2] = max(point[2], SKELETON.ankle_height)
        return Finger(finger.id, finger.joint, point, finger.direction)

    def _start(self, action: ActionModel, finger: int | None, offset: Array) -> None:
        self._action, self._frame, self._entry, self._offset = action, 0.0, self._shown, offset
        self._driver, self._onward, self._pull = -1 if finger is None else finger, finger is None, np.zeros(3)
        self._spent |= {self._driver}
        self._strokes.clear()

    def _acted(self, action: ActionModel, step: float) -> Take:
        finger, last = next((f for f in self._fingers if f.id == self._driver), None), len(action.take) - 1
        pull = np.zeros(3)
        if finger:
            goal = action.frame_near(finger, self._offset, self._frame)
            self._frame += float(
                np.clip((goal - self._frame) * (1 - exp(-step / 0.03)), -FASTEST * step, FASTEST * step)
            )
            self._onward = goal >= COMMITTED * action.peak
            point = curves.linear(np.arange(last + 1), action.path, np.array([goal]))[0] + self._offset
            pull = finger.nearest(point) - point
            pull *= min(WIDEST_STYLE / (rot.norm(pull) + 1e-9), 1)
        else:
            self._driver, self._frame = -1, self._frame + 60 * step * (1 if self._onward else -1)
        self._pull = pull + (self._pull - pull) * exp(-step / (0.06 if finger else 0.2))
        self._frame = min(max(self._frame, 0), last)
        share = curves.ease(np.array([self._frame]) / ENTRY_FRAMES)
        pose = self._entry.blended(action.take.at(np.array([self._frame])), share)
        if ik.ends_limb(action.joint):  # The finger's own way, higher or wider than the take's.
            ik.move_limb(pose, action.joint, self._pull * share[:, None])
        else:
            pose.root[:] += self._pull * curves.ease(feet.sole_heights(pose, pose.positions()).min() / 0.25)
        if self._frame == last and (not finger or self._onward):
            self._action, self._way, self._frame = None, way_home(pose, self.rest), 0.0
        elif self._frame == 0 and not finger:
            self._action, self._state = None, states_of(pose)[0]
        return pose

    def _mind_the_ball(self, time: float, step: float, pose: Take) -> None:
        last, toe = self.ball[-1], pose.position("r_toe")[0]
        if last.kind == Kind.SERVE and time > last.time + BALL_AWAY_SECONDS:
            velocity = flight.launch_velocity(self.ball_place, BALL_SPOT, 1.0)
            self.ball = [
                Contact(Kind.RELEASE, time, "", self.ball_place, velocity=velocity),
                Contact(Kind.BOUNCE, time + 1, "floor", BALL_SPOT),
            ]
        elif last.kind == Kind.BOUNCE and time > last.time and self.move == FOOTBALL_KICK and step:
            before = self._shown.position("r_toe")[0]
            reach = BALL_SPOT[0] - FOOTBALL.radius - 0.06
            if before[0] < reach <= toe[0] and rot.norm((toe - BALL_SPOT)[1:]) < 0.3:
                velocity = (1 + flight.LIMB_RESTITUTION) * (toe - before) / step
                velocity = (velocity + 0.25 * rot.norm(velocity) * rot.UP) * min(10 / rot.norm(velocity), 1)
                self.ball = [Contact(Kind.SERVE, time, "", BALL_SPOT, velocity=velocity)]
