"""A body at the origin that fingers pose, and whose actions strokes begin and drive."""

from collections import deque

import numpy as np

from ball_character.state import FPS
from ball_motion import posture
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_physics.balls import FOOTBALL
from ball_synthesis.skills.locomotion.obstacles import STEPPING_ROOM, Obstacles
from ball_synthesis.skills.locomotion.stepping import steps_along
from ball_synthesis.skills.touch.acting import Acting
from ball_synthesis.skills.touch.kicked_ball import SPOT
from ball_synthesis.skills.touch.models import TouchModels
from ball_synthesis.skills.touch.posing import Posing
from ball_synthesis.skills.touch.strokes import begun_action

POSE = "pose"
RETURN = "return"
SILENCE_SECONDS = 0.5
"""Fingers that are not heard of for this long have lifted, or lost their connection."""
LONGEST_STEP = 0.1
"""Seconds. The rest of a longer step is a stall of our own, in which fingers could not be heard."""
LONGEST_STROKE = 600
"""So many of a finger's last points are matched against the actions."""
_BALL = Obstacles(np.array([SPOT]), np.array([FOOTBALL.radius]))


class Performer:
    """`fingers` are those that are down, and `shown` is the last pose. With `has_ball`, it steps round the spot."""

    def __init__(self, models: TouchModels, time: float = 0.0) -> None:
        self.fingers: list[Finger] = []
        self.has_ball = False
        self._actions = models.actions
        self._posing = Posing(models.style)
        self.shown = self.rest
        self._time = time
        self._silence = 0.0
        self._strokes: dict[int, deque[tuple[float, Array]]] = {}
        self._spent: set[int] = set()
        """Fingers that have begun an action, and must lift before they begin another."""
        self._acting: Acting | None = None
        self._steps_back: Take | None = None
        self._steps_began = time

    @property
    def rest(self) -> Take:
        """The pose that the body would have now with no finger on it. It breathes, and shifts its weight."""
        return self._posing.rest

    @property
    def move(self) -> str:
        """POSE, the action that plays, or RETURN while it steps back from one."""
        if self._acting:
            return self._acting.action.name
        return RETURN if self._steps_back else POSE

    def touch(self, time: float, fingers: list[Finger]) -> None:
        down = {finger.id for finger in fingers}
        self.fingers = fingers
        self._silence = 0.0
        self._spent &= down
        self._strokes = {finger_id: stroke for finger_id, stroke in self._strokes.items() if finger_id in down}
        if self._acting:
            self._acting.touch(fingers)
        if self.move != POSE:
            return
        for finger in fingers:
            self._extend_stroke(time, finger)
        moving = [finger for finger in fingers if not finger.pinned]
        if len(moving) > 1:  # Several fingers only pose, even once all but one have lifted.
            self._strokes.clear()
        elif moving and moving[0].id not in self._spent:
            self._act_on_stroke(moving[0])

    def perform(self, name: str, power: float = 1.0) -> None:
        """A whole action, with no finger."""
        action = next(action for action in self._actions if action.name == name)
        self._acting = Acting(action.at_power(power), self.shown)
        self._strokes.clear()

    def pose(self, time: float) -> Take:
        seconds = max(time - self._time, 0)
        self._time = time
        self._silence += min(seconds, LONGEST_STEP)
        if self.fingers and self._silence > SILENCE_SECONDS:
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

    def _act_on_stroke(self, finger: Finger) -> None:
        times, points = map(np.array, zip(*self._strokes[finger.id]))
        if drive := begun_action(self._actions, finger, times, points):
            self._acting = Acting(drive.action, self.shown, drive)
            self._spent.add(finger.id)
            self._strokes.clear()

    def _acted(self, acting: Acting, seconds: float) -> Take:
        pose = _above_floor(acting.pose(seconds))
        if acting.is_finished:
            self._acting = None
            way = np.array([on_floor(pose.root[0]), 0j])
            if self.has_ball:
                way = _BALL.way_round(way[0], 0j, STEPPING_ROOM)
            self._steps_back, _ = steps_along(join([self.shown, pose]), way, heading=0.0)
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
    if posture.too_deep(pose).max() > 0:
        posture.keep_above_floor(pose)
    return pose
