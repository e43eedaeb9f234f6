"""Endless motion with a ball, made one clip ahead.

Frames are numbered from the start of the performance, at the library's rate. The last clip's exit
stays provisional, because the next clip will blend from it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.touches import Touch
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.foot_lock import plant_feet
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_physics.balls import Contact
from ball_physics.plan import BallMotion, follow
from ball_synthesis.blending import calmed, crossfade
from ball_synthesis.skills.clips import gaze_and_dodge
from ball_synthesis.skills.clips.library import FPS, Library
from ball_synthesis.skills.clips.roaming import steer_home

LEAD = 12
"""Frames before a contact from which the limb may still be corrected for what comes after it."""


@dataclass(frozen=True)
class Slot:
    """A clip's place in the performance. `start` and `end` are the seconds at which its two blends begin."""

    number: int
    clip: Clip
    start: float
    end: float


class Timeline(ABC):
    """`height` is how far a juggled ball should rise, and `area` the radius to stay within, in metres."""

    attention = 0.0
    rise_ratio = 1.0
    """How high the newest flight goes, over how high it was meant to."""

    def __init__(self, library: Library, *, seed: int, height: float, area: float) -> None:
        self.library, self.seed, self.height, self.area = library, seed, height, area
        self.ball = library.ball
        self.slots: list[Slot] = []
        self.contacts: list[Contact] = []
        self._take = library.clips[0].take[:0]
        self._planted = np.zeros((0, 2))
        self._first_frame = self._exit_frame = self._settled_frame = 0
        self._touches: list[Touch] = []

    @property
    def next_number(self) -> int:
        return self.slots[-1].number + 1 if self.slots else 0

    @property
    def settled(self) -> float:
        """The second up to which motion is final. The next clip is due by then."""
        return (self._settled_frame - 2) / FPS

    def append(self, clip: Clip, power: float = 1.0) -> None:
        random = np.random.default_rng([self.seed, self.next_number, 1])
        start = self._exit_frame
        if self.slots:
            frames = self._blend_frames(clip, power, random)
            leaving = self._from(start), self._planted[start - self._first_frame :]
            motion, planted = crossfade(*leaving, clip.take, clip.planted, clip.entry_end, frames)
            steer_home(motion, self.area, travels=self.library.travels)
        else:
            frames, turn = clip.entry_end, -float(rot.heading(clip.take.rotations[clip.seams[0], 0]))
            motion = clip.take.placed(turn, complex(-on_floor(clip.take.root[0]) * np.exp(1j * turn)))
            planted = clip.planted.copy()
        _vary(motion, clip, random)
        plant_feet(motion, planted, continues=bool(self.slots))
        self._take = join([self._take[: start - self._first_frame], calmed(motion, self.library.roughest)])
        self._planted = np.concatenate([self._planted[: start - self._first_frame], planted])

        offset = start + frames - clip.entry_end
        self._exit_frame = offset + clip.exit_start
        touches = [replace(touch, first=touch.first + offset, last=touch.last + offset) for touch in clip.touches]
        self._play(clip, touches, power)
        self._mind_the_ball()
        self.slots.append(Slot(self.next_number, clip, start / FPS, self._exit_frame / FPS))

    def sample(self, times: Array, fps: float) -> tuple[Take, BallMotion]:
        """The body and the ball at seconds that rise at a rate, up to `settled`."""
        poses = replace(self.poses(times), fps=fps)
        return poses, follow(self.ball, self.contacts, times, poses)

    def poses(self, times: Array) -> Take:
        return self._take.at(times * FPS - self._first_frame)

    def forget(self, time: float) -> None:
        """Drop what is well before a second, so that memory stays flat."""
        kept = min(int(time * FPS), self._touches[-1].first, self._settled_frame) - 3 * LEAD - self._first_frame
        if kept > 0:
            self._take, self._planted, self._first_frame = (
                self._take[kept:],
                self._planted[kept:],
                self._first_frame + kept,
            )
        while len(self.contacts) > 1 and self.contacts[1].time < self._first_frame / FPS:
            del self.contacts[0]
        while len(self.slots) > 1 and self.slots[1].start <= time:
            del self.slots[0]
        del self._touches[:-3]

    @abstractmethod
    def _blend_frames(self, clip: Clip, power: float, random: np.random.Generator) -> int:
        """How long the blend into a clip lasts."""

    @abstractmethod
    def _play(self, clip: Clip, touches: list[Touch], power: float) -> None:
        """Add the new clip's touches to `_touches` and its contacts to the plan, and fit the limbs to them."""

    def _from(self, frame: int) -> Take:
        """A view of the motion from a frame on. Edits to it are edits to the timeline."""
        return self._take[frame - self._first_frame :]

    def _mind_the_ball(self) -> None:
        first, known = self._settled_frame, self._touches[-1].first
        self._settled_frame = max(known - LEAD, first + 1)
        since = max(first - LEAD, self._first_frame)
        frames = np.arange(since, max(known, self._settled_frame) + 1)
        ball = follow(self.ball, self.contacts, frames / FPS, self._from(since)[: len(frames)]).track.centres
        motion, count = self._from(first), self._settled_frame - first
        frames = first + np.arange(len(motion))
        freedom = dict.fromkeys(gaze_and_dodge.PIVOTS, curves.ease((frames - first) / 10))
        attention = np.full(len(motion), self.attention)
        for touch in self._touches[-3:]:
            apart = np.maximum(touch.first - frames, frames - touch.last)
            side, _, part = touch.joint.partition("_")
            for pivot in {"hand": ("spine", f"{side}_shoulder"), "knee": (f"{side}_hip",), "": ("spine",)}.get(
                part, ()
            ):
                freedom[pivot] = freedom[pivot] * curves.ease((apart - 1) / 10)
            if touch.joint == "head":
                attention *= curves.ease((apart - LEAD) / LEAD)
        watched = curves.smooth(ball, gaze_and_dodge.GAZE_BLUR_SECONDS * FPS)[first - since :]
        gaze_and_dodge.watch(motion[:count], watched[:count], attention[:count])
        gaze_and_dodge.dodge(motion, ball[first - since :], self.ball.radius, freedom)


def _vary(motion: Take, clip: Clip, random: np.random.Generator) -> None:
    """A small turn of the chest and each free arm, so that no two plays of a clip are alike."""
    share = np.sin(np.linspace(0, np.pi, len(motion)))[:, None] ** 2
    busy = {touch.joint for touch in clip.touches}
    for joint, spread in (("chest", 0.02), ("l_shoulder", 0.06), ("r_shoulder", 0.06)):
        if f"{joint[0]}_hand" not in busy:
            ik.turn_joint(motion, joint, rot.from_rotvec(random.normal(0, spread, 3) * share))
