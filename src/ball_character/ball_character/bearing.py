"""The last word on every pose, whichever skill made it: joints in range, a solid floor, and breath."""

from math import cos, pi, radians

from ball_character.state import TICK
from ball_motion import posture
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take

STILL_SPEED = 0.003
"""m/s. A body whose every part is slower than this looks frozen."""
STILL_SECONDS = 0.1
"""A briefer stillness is only the turn of a slow movement."""
BREATH_SECONDS = 3.4
BREATH_LIFT = radians(2.0)
"""How far the chest tips back as it fills."""

_CHEST = INDEX["chest"]


def needs_no_care(take: Take) -> list[bool]:
    """For each tick of a take but the first, whether the pose is in range, above the floor and visibly moving.

    A skill that has its poses ahead of time can ask this of many at once, which costs far less than one at a time.
    """
    axes = body_of(take.skeleton).axes(take)
    moves = abs(axes[1:] - axes[:-1]).max(axis=(1, 2, 3)) > STILL_SPEED * TICK
    return (moves & posture.is_sound(take, axes)[1:]).tolist()


class Bearing:
    """A skill that holds a pose gets a breath at a time, each of which runs to its end."""

    def __init__(self) -> None:
        self._last: tuple[float, Take, Array | None] | None = None
        """The last pose, with its time and, if they were needed, its capsules' axes."""
        self._moved_at = 0.0
        self._breath_began = -BREATH_SECONDS

    def apply(self, time: float, pose: Take, *, is_checked: bool = False) -> Take:
        """A one-frame take. The given one is never edited, since a skill may show it again.

        A pose that `is_checked` has passed `needs_no_care`.
        """
        if is_checked and time >= self._breath_began + BREATH_SECONDS:
            self._last = time, pose, None
            self._moved_at = time
            return pose

        axes = body_of(pose.skeleton).axes(pose)
        self._note_stillness(time, pose, axes)
        breath = (time - self._breath_began) / BREATH_SECONDS
        if breath >= 1 and posture.is_in_range(pose) and posture.too_deep(pose, axes).max() <= 0:
            return pose

        pose = pose.copy()
        if breath < 1:
            fullness = (1 - cos(2 * pi * breath)) / 2
            tip = rot.about(rot.LEFT, -BREATH_LIFT * fullness)
            pose.rotations[:, _CHEST] = rot.multiply(pose.rotations[:, _CHEST], tip)
        if not posture.is_in_range(pose):
            posture.hold_in_range(pose)
        if posture.too_deep(pose).max() > 0:
            posture.keep_above_floor(pose)
        return pose

    def _note_stillness(self, time: float, pose: Take, axes: Array) -> None:
        last_time, last_pose, last_axes = self._last or (time, pose, axes)
        if last_axes is None:
            last_axes = body_of(last_pose.skeleton).axes(last_pose)
        self._last = time, pose, axes
        if abs(axes - last_axes).max() > STILL_SPEED * (time - last_time):
            self._moved_at = time
        elif time >= max(self._moved_at + STILL_SECONDS, self._breath_began + BREATH_SECONDS):
            self._breath_began = time
