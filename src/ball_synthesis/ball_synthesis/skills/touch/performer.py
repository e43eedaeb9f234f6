"""A body at the origin that fingers pose, and whose actions strokes begin and drive."""

from collections import deque
from math import exp

import numpy as np

from ball_character.state import FPS
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.skeleton import TOE_HEIGHT
from ball_motion.take import Take, on_floor
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.skills.locomotion.stepping import steps_along
from ball_synthesis.skills.touch.models import TouchModels
from ball_synthesis.skills.touch.posing import Posing
from ball_synthesis.skills.touch.strokes import ActionModel, begun_action

POSE = "pose"
RETURN = "return"
SILENCE_SECONDS = 0.5
"""Fingers that are not heard of for this long have lifted, or lost their connection."""
STROKE_SECONDS = 1.5
LONGEST_STROKE = 200
"""Of a finger's past, this much time and this many points are matched against the actions."""

FASTEST_DRIVE = 2.5 * FPS
"""Frames a second at which a finger can drive an action."""
COMMITTED = 0.7
"""The share of the way to its peak from which an action that is let go runs on."""
ENTRY_FRAMES = 12
WIDEST_PULL = 0.3
"""Metres by which a finger can lead a part higher or wider than the action's take goes."""
DRIVE_LAG = 0.03
PULL_LAG = 0.06
PULL_BACK_LAG = 0.2
AIRBORNE_METRES = 0.25
"""The whole body follows a pull only as its feet rise to this height."""


class _Acting:
    """An action under way. Its `driver` is a finger's id, and `offset` is from the action's path to that finger's."""

    def __init__(self, action: ActionModel, start: Take, driver: int | None, offset: Array) -> None:
        self.action = action
        self.is_finished = False
        self.is_rewound = False
        self._start = start
        self._driver = driver
        self._offset = offset
        self._frame = 0.0
        self._runs_on = driver is None
        self._pull = np.zeros(3)

    def pose(self, fingers: list[Finger], seconds: float) -> Take:
        finger = next((finger for finger in fingers if finger.id == self._driver), None)
        if finger:
            self._drive(finger, seconds)
        else:
            self._driver = None
            self._frame += FPS * seconds if self._runs_on else -FPS * seconds
            self._pull = self._pull * exp(-seconds / PULL_BACK_LAG)
        last = len(self.action.take) - 1
        self._frame = min(max(self._frame, 0), last)
        self.is_finished = self._frame == last and (not finger or self._runs_on)
        self.is_rewound = self._frame == 0 and not finger and not self._runs_on

        # This goes by the frame and not by time, so that a finger that turns back finds the pose that it left.
        share = curves.ease(np.array([self._frame]) / ENTRY_FRAMES)
        pose = self._start.blended(self.action.take.at(np.array([self._frame])), share)
        if ik.ends_limb(self.action.joint):
            ik.move_limb(pose, self.action.joint, self._pull * share[:, None])
        else:
            pose.root[:] += self._pull * curves.ease(feet.sole_heights(pose, pose.positions()).min() / AIRBORNE_METRES)
        return pose

    def _drive(self, finger: Finger, seconds: float) -> None:
        action = self.action
        goal = action.frame_near(finger, self._offset, self._frame)
        frames = (goal - self._frame) * (1 - exp(-seconds / DRIVE_LAG))
        self._frame += float(np.clip(frames, -FASTEST_DRIVE * seconds, FASTEST_DRIVE * seconds))
        self._runs_on = goal >= COMMITTED * action.peak

        point = curves.linear(np.arange(len(action.path)), action.path, np.array([goal]))[0] + self._offset
        pull = finger.nearest(point) - point
        pull *= min(WIDEST_PULL / (rot.norm(pull) + 1e-9), 1)
        self._pull = pull + (self._pull - pull) * exp(-seconds / PULL_LAG)


class Performer:
    """`fingers` are those that are down, and `shown` is the last pose."""

    def __init__(self, models: TouchModels, time: float = 0.0) -> None:
        self.rest = self.shown = standing_take()[:1]
        self.fingers: list[Finger] = []
        self._actions = models.actions
        self._posing = Posing(models.style, self.rest)
        self._time = self._heard = time
        self._strokes: dict[int, deque[tuple[float, Array]]] = {}
        self._spent: set[int] = set()
        """Fingers that have begun an action, and must lift before they begin another."""
        self._acting: _Acting | None = None
        self._steps_back: Take | None = None
        self._steps_began = time

    @property
    def move(self) -> str:
        """POSE, the action that plays, or RETURN while it steps back from one."""
        if self._acting:
            return self._acting.action.name
        return RETURN if self._steps_back else POSE

    def touch(self, time: float, fingers: list[Finger]) -> None:
        down = {finger.id for finger in fingers}
        self.fingers = fingers
        self._heard = time
        self._spent &= down
        self._strokes = {finger_id: stroke for finger_id, stroke in self._strokes.items() if finger_id in down}
        if self.move != POSE:
            return
        for finger in fingers:
            self._extend_stroke(time, finger)
        moving = [finger for finger in fingers if not finger.pinned]
        if len(moving) == 1 and moving[0].id not in self._spent:  # Several fingers only pose.
            self._act_on_stroke(moving[0])

    def perform(self, name: str) -> None:
        """A whole action, with no finger."""
        action = next(action for action in self._actions if action.name == name)
        self._acting = _Acting(action, self.shown, None, np.zeros(3))
        self._strokes.clear()

    def pose(self, time: float) -> Take:
        seconds = max(time - self._time, 0)
        self._time = time
        if self.fingers and time > self._heard + SILENCE_SECONDS:
            self.touch(time, [])
        if self._acting:
            pose = self._acted(self._acting, seconds)
        elif self._steps_back:
            pose = self._stepped_back(self._steps_back)
        else:
            pose = _above_floor(self._posing.pose(self.fingers, seconds))
        self.shown = pose
        return pose

    def _extend_stroke(self, time: float, finger: Finger) -> None:
        stroke = self._strokes.setdefault(finger.id, deque(maxlen=LONGEST_STROKE))
        start = stroke[0][1] if stroke else self.shown.position(finger.joint)[0]
        stroke.append((time, finger.nearest(start)))
        while len(stroke) > 2 and stroke[0][0] < time - STROKE_SECONDS:
            stroke.popleft()

    def _act_on_stroke(self, finger: Finger) -> None:
        times, points = map(np.array, zip(*self._strokes[finger.id]))
        if action := begun_action(self._actions, finger, times, points):
            self._acting = _Acting(action, self.shown, finger.id, points[0] - action.path[0])
            self._spent.add(finger.id)
            self._strokes.clear()

    def _acted(self, acting: _Acting, seconds: float) -> Take:
        pose = _above_floor(acting.pose(self.fingers, seconds))
        if acting.is_finished:
            self._acting = None
            way = np.array([on_floor(pose.root[0]), 0j])
            self._steps_back, _ = steps_along(pose[[0, 0]], way, heading=0.0)
            self._steps_began = self._time
        elif acting.is_rewound:
            self._acting = None
            self._posing.start_from(pose)
        return pose

    def _stepped_back(self, steps: Take) -> Take:
        frame = (self._time - self._steps_began) * FPS
        pose = steps.at(np.array([frame]))
        if frame >= len(steps) - 1:
            self._steps_back = None
            self._posing.start_from(pose)
        return pose


def _above_floor(pose: Take) -> Take:
    pose.root[:, 2] += max(TOE_HEIGHT / 2 - pose.positions()[..., 2].min(), 0)
    return pose
