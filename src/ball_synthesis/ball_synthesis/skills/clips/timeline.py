"""Endless motion with a ball, made one clip ahead.

Frames are the world's ticks. The last clip's exit stays provisional, because the next clip will blend from it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.touches import Touch
from ball_character.placement import Placement
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.foot_lock import plant_feet
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_physics.balls import Contact
from ball_physics.plan import BallMotion, follow
from ball_synthesis.blending import calmed, splice
from ball_synthesis.skills.clips import gaze_and_dodge
from ball_synthesis.skills.clips.library import FPS, Library
from ball_synthesis.skills.clips.roaming import steer_home

HEIGHT = 0.9
AREA = 3.0
LEAD = 12
"""Frames before a contact from which the limb may still be corrected for what comes after it."""
DODGE_EASE_FRAMES = 10
VARIATION = {"chest": 0.02, "l_shoulder": 0.06, "r_shoulder": 0.06}
"""Radians by which each is turned at random, so that no two plays of a clip are alike."""
ORIGIN = Placement()


@dataclass(frozen=True)
class Slot:
    """A clip's place in the performance. `start` and `end` are the seconds at which its two blends begin.

    `like` is the library's clip that stands for it when the next is chosen. That is the clip itself, but for a fetch.
    """

    number: int
    clip: Clip
    like: Clip
    start: float
    end: float


class Timeline(ABC):
    """It starts at the tick `first_frame`, with the clip `first_number`, and keeps within `area` metres of `home`.

    `height` is how far a juggled ball should rise, in metres.
    """

    attention = 0.0
    """The share of the way to the ball by which the head turns."""
    rise_ratio = 1.0
    """How high the newest flight goes, over how high it was meant to."""

    def __init__(
        self, library: Library, *, seed: int, home: Placement = ORIGIN, first_frame: int = 0, first_number: int = 0
    ) -> None:
        self.library = library
        self.ball = library.ball
        self.seed = seed
        self.home = home
        self.height = HEIGHT
        self.area = AREA
        self.slots: list[Slot] = []
        self.contacts: list[Contact] = []
        self.is_finished = False
        self._first_number = first_number
        self._take = library.clips[0].take[:0]
        self._planted = np.zeros((0, 2))
        self._first_frame = first_frame
        self._exit_frame = first_frame
        self._settled_frame = first_frame
        self._touches: list[Touch] = []

    @property
    def next_number(self) -> int:
        return self.slots[-1].number + 1 if self.slots else self._first_number

    @property
    def settled(self) -> float:
        """The second up to which motion is final. The next clip is due by then."""
        return (self._settled_frame - 2) / FPS

    @property
    def last_frame(self) -> int:
        return self._first_frame + len(self._take) - 1

    def open_with(self, fetch: Clip, contacts: Sequence[Contact], like: Clip) -> None:
        """Start by a clip that is in its place already, and whose `contacts` bring the ball to its last touch."""
        start = self._first_frame
        self._take = fetch.take
        self._planted = fetch.planted
        self._exit_frame = start + fetch.exit_start
        self._touches = _shifted(fetch.touches, start)
        self.contacts = list(contacts)
        self._settled_frame = self._touches[-1].first - LEAD
        self.slots.append(Slot(self.next_number, fetch, like, start / FPS, self._exit_frame / FPS))

    def append(self, clip: Clip, power: float = 1.0) -> None:
        random = np.random.default_rng([self.seed, self.next_number, 1])
        start = self._exit_frame
        kept = start - self._first_frame
        if self.slots:
            frames = self._blend_frames(clip, power, random)
            motion, planted = splice(
                self._from(start), self._planted[kept:], clip.take, clip.planted, clip.entry_end, frames
            )
            steer_home(motion, self.area, self.home, travels=self.library.travels)
        else:
            frames = clip.entry_end
            motion = self.home.take(_at_the_origin(clip))
            planted = clip.planted.copy()
        _vary(motion, clip, random)
        plant_feet(motion, planted, continues=bool(self.slots))
        self._take = join([self._take[:kept], calmed(motion, self.library.roughest)])
        self._planted = np.concatenate([self._planted[:kept], planted])

        offset = start + frames - clip.entry_end
        self._exit_frame = offset + clip.exit_start
        self._play(clip, _shifted(clip.touches, offset), power)
        self._mind_the_ball(self._touches[-1].first)
        self.slots.append(Slot(self.next_number, clip, clip, start / FPS, self._exit_frame / FPS))

    def finish(self) -> None:
        """Let the ball go at the last touch, and play the last clip to its end."""
        self._let_go()
        self._mind_the_ball(self.last_frame, lead=-1)
        self.is_finished = True

    def pose(self, frame: int) -> Take:
        index = frame - self._first_frame
        return self._take[index : index + 1]

    def poses(self, times: Array) -> Take:
        return self._take.at(times * FPS - self._first_frame)

    def sample(self, times: Array, fps: float) -> tuple[Take, BallMotion]:
        """The body and the ball at seconds that rise at a rate, up to `settled`."""
        poses = replace(self.poses(times), fps=fps)
        return poses, follow(self.ball, self.contacts, times, poses)

    def forget(self, time: float) -> None:
        """Drop what is well before a second, so that memory stays flat."""
        needed_from = min(int(time * FPS), self._touches[-1].first, self._settled_frame) - 3 * LEAD
        if (old := needed_from - self._first_frame) > 0:
            self._take = self._take[old:]
            self._planted = self._planted[old:]
            self._first_frame = needed_from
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

    @abstractmethod
    def _let_go(self) -> None:
        """End the plan with the ball on its way to the floor, clear of the body."""

    def _from(self, frame: int) -> Take:
        """A view of the motion from a frame on. Edits to it are edits to the timeline."""
        return self._take[frame - self._first_frame :]

    def _away_from_body(self, frame: int, centre: Array) -> Array:
        """The level direction from the pelvis to a ball."""
        return rot.unit((centre - self._from(frame).root[0]) * [1, 1, 0])

    def _mind_the_ball(self, known: int, lead: int = LEAD) -> None:
        """Watch the ball and keep out of its way, whose path is `known` up to a frame. This settles the motion."""
        first = self._settled_frame
        self._settled_frame = max(known - lead, first + 1)
        since = max(first - LEAD, self._first_frame)
        ball_frames = np.arange(since, min(max(known, self._settled_frame), self.last_frame) + 1)
        carrying = self._from(since)[: len(ball_frames)]
        centres = follow(self.ball, self.contacts, ball_frames / FPS, carrying).track.centres

        motion = self._from(first)
        freedom, attention = self._freedom(first + np.arange(len(motion)))
        count = self._settled_frame - first
        watched = curves.smooth(centres, gaze_and_dodge.GAZE_BLUR_SECONDS * FPS)[first - since :]
        gaze_and_dodge.watch(motion[:count], watched[:count], attention[:count])
        gaze_and_dodge.dodge(motion, centres[first - since :], self.ball.radius, freedom)

    def _freedom(self, frames: Array) -> tuple[dict[str, Array], Array]:
        """How far each pivot may dodge, and the head may watch, in these frames. What plays the ball stays put."""
        freedom = dict.fromkeys(gaze_and_dodge.PIVOTS, curves.ease((frames - frames[0]) / DODGE_EASE_FRAMES))
        attention = np.full(len(frames), self.attention)
        for touch in self._touches[-3:]:
            apart = np.maximum(touch.first - frames, frames - touch.last)
            for pivot in _pivots_of(touch.joint):
                freedom[pivot] = freedom[pivot] * curves.ease((apart - 1) / DODGE_EASE_FRAMES)
            if touch.joint == "head":
                attention *= curves.ease((apart - LEAD) / LEAD)
        return freedom, attention


def _pivots_of(joint: str) -> tuple[str, ...]:
    """Those whose dodge would move a joint."""
    side, _, part = joint.partition("_")
    return {"hand": ("spine", f"{side}_shoulder"), "knee": (f"{side}_hip",), "": ("spine",)}.get(part, ())


def _shifted(touches: Sequence[Touch], frames: int) -> list[Touch]:
    return [replace(touch, first=touch.first + frames, last=touch.last + frames) for touch in touches]


def _at_the_origin(clip: Clip) -> Take:
    turn = -float(rot.heading(clip.take.rotations[clip.seams[0], 0]))
    return clip.take.placed(turn, complex(-on_floor(clip.take.root[0]) * np.exp(1j * turn)))


def _vary(motion: Take, clip: Clip, random: np.random.Generator) -> None:
    share = np.sin(np.linspace(0, np.pi, len(motion)))[:, None] ** 2
    busy = {touch.joint for touch in clip.touches}
    for joint, spread in VARIATION.items():
        if f"{joint[0]}_hand" not in busy:
            ik.turn_joint(motion, joint, rot.from_rotvec(random.normal(0, spread, 3) * share))
