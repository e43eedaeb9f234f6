"""Endless motion with a ball, made one clip ahead.

Frames are the world's ticks. The last clip's exit stays provisional, because the next clip will blend from it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.touches import Touch
from ball_character.bearing import needs_no_care
from ball_character.placement import Placement
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.foot_lock import plant_feet
from ball_motion.rotations import Array
from ball_motion.take import Take, join
from ball_physics.balls import Contact
from ball_physics.plan import BallMotion, follow
from ball_synthesis.arms import keep_hands_out, stop_wrists
from ball_synthesis.blending import calmed, hurried_frames, jolts, rows_at, splice
from ball_synthesis.skills.clips import gaze_and_dodge, placing
from ball_synthesis.skills.clips.gaze_and_dodge import DODGE_EASE_FRAMES, FORESIGHT, WATCH_EASE_FRAMES
from ball_synthesis.skills.clips.library import FPS, Library
from ball_synthesis.skills.clips.roaming import steer_home

HEIGHT = 0.4
AREA = 3.0
SPARE_FRAMES = 2
"""A pose between two ticks needs this many more to be final."""
KEPT_FRAMES = 36
"""Of the past, which corrections and a late viewer may still need."""
CHECKED_BEYOND = 3
"""Frames after a clip's last touch that count toward its flaw, since no later clip could mend them."""
HARMLESS_OVERLAP = 0.007
"""Metres by which the ball may be in the body."""
HARMLESS_ROUGHNESS = 1.8
"""Times the library's `roughest`. Only a limb that snaps jolts more."""
ORIGIN = Placement()


@dataclass(frozen=True)
class Slot:
    """A clip's place in the performance. `start` and `end` are the seconds at which its two blends begin.

    `like` is the library's clip that stands for it when the next is chosen. That is the clip itself, but for a fetch
    and for a clip that was cut short.
    """

    number: int
    clip: Clip
    like: Clip
    start: float
    end: float


class Timing(NamedTuple):
    """The frames that the blend into a clip lasts, and those that are saved by hurrying from touch to touch."""

    blend: int
    saved: int = 0


class Timeline(ABC):
    """It starts at the tick `first_frame`, with the clip `first_number`, and keeps within `area` metres of `home`.

    `height` is how far a juggled ball should rise, in metres. `beat` is the seconds between the scene's beats, or 0.
    """

    attention = 0.0
    """The share of the way to the ball by which the head turns."""
    lead = 0
    """Frames before a touch from which the limb may still be corrected for what comes after it."""
    rise_ratio = 1.0
    """How high the newest flight goes, over how high it was meant to. Its `height` is never a miss."""
    flaw = 0.0
    """How far the newest clip has the ball in the body, or how hard it jolts, over what is harmless."""
    target: complex | None = None
    """A place that the body is to turn toward, before the ball is handed over."""
    is_receiving = False
    """Whether the ball is on its way from another skill, so that the next clip has to go to it."""

    def __init__(
        self,
        library: Library,
        *,
        seed: int,
        home: Placement = ORIGIN,
        first_frame: int = 0,
        first_number: int = 0,
        beat: float = 0.0,
    ) -> None:
        self.library = library
        self.ball = library.ball
        self.seed = seed
        self.home = home
        self.beat = beat
        self.landed = first_frame / FPS
        """The second of the last clip's contact: its touch, or in a dribble its bounce."""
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
        self._before: Clip | None = None  # What the last clip follows.
        self._expected = np.zeros((0, 3))
        self._watching_since = first_frame - WATCH_EASE_FRAMES
        self._heard_frame: int | None = None
        self._checked: dict[int, bool] = {}  # By frame. It is dropped whenever the motion may change.

    @property
    def next_number(self) -> int:
        return self.slots[-1].number + 1 if self.slots else self._first_number

    @property
    def settled(self) -> float:
        """The second up to which motion is final. The next clip is due by then."""
        return (self._settled_frame - SPARE_FRAMES) / FPS

    @property
    def last_frame(self) -> int:
        return self._first_frame + len(self._take) - 1

    @property
    @abstractmethod
    def usual_gap(self) -> float:
        """The seconds from one contact to the next in plain play."""

    @abstractmethod
    def least_gaps(self) -> Array:
        """The fewest seconds from the contact of the library's clip a to that of its clip b, at [a, b]."""

    @abstractmethod
    def soonest(self) -> Array:
        """For each of the library's clips, the first second at which its contact can land if it comes next."""

    @property
    def hand_over_seconds(self) -> float:
        """From the last contact until a ball that is handed over is ready for the next skill."""
        return 0.0

    def turns_left(self) -> int:
        """How many more clips it takes to face the `target`."""
        return 0

    def open_with(self, fetch: Clip, contacts: Sequence[Contact], like: Clip, landed: float) -> None:
        """Start by a clip that is in its place already, and whose `contacts` bring the ball to its last touch."""
        self.landed = landed
        start = self._first_frame
        self._take = fetch.take
        self._planted = fetch.planted
        self._exit_frame = start + fetch.exit_start
        self._touches = placing.shifted(fetch.touches, start)
        self.contacts = list(contacts)
        self._settled_frame = max(self._touches[-1].first - self.lead, start + SPARE_FRAMES + 1)
        self._watching_since = start
        self._watch(start, self._ball_from(start))
        self.slots.append(Slot(self.next_number, fetch, like, start / FPS, self._exit_frame / FPS))

    def followed_by(self, clip: Clip, power: float = 1.0, lands: float | None = None) -> Self:
        """A timeline with one clip more. This one stays as it is, so that another clip can be tried instead.

        With `lands`, the clip's contact is at that second, and not where its own pace would put it.
        """
        longer = self._longer(clip, power, lands)
        if longer.flaw <= 1 and (way_out := self.library.way_out_of(clip)):  # It must not leave the ball in a corner.
            beyond = longer._branch()
            beyond.append(way_out)
            longer.flaw = max(longer.flaw, beyond.flaw)
        return longer

    def cut_short(self, frame: int) -> Self | None:
        """A timeline whose last clip ends at a frame, so that another can play the ball in its place.

        None if that clip has not begun by then, or is too far on.
        """
        if self.is_finished or self._before is None or frame < round(self.slots[-1].start * FPS):
            return None
        cut = self._branch()
        last = cut._take_back(frame)
        if last is None:
            return None
        cut._take = self._take[: last + 1 - self._first_frame]
        cut._planted = self._planted[: len(cut._take)]
        cut._exit_frame = frame
        cut._settled_frame = frame
        # The head is turned to the ball in these frames already. That fades with the blend, as it is turned anew.
        cut._watching_since = frame
        cut._expected = self._expected[:0]
        cut.slots[-1] = replace(self.slots[-1], like=self._before, end=frame / FPS)
        cut._before = None
        return cut

    def can_reach(self, clip: Clip) -> bool:
        """Whether a clip that came next would get to the ball."""
        return True

    def append(self, clip: Clip, power: float = 1.0, timing: Timing | None = None) -> None:
        random = np.random.default_rng([self.seed, self.next_number, 1])
        start = self._exit_frame
        kept = start - self._first_frame
        listed = clip
        clip = self._paced(listed)
        if self.slots:
            timing = timing or self._timing(clip, power, random)
            motion, planted = splice(
                self._from(start), self._planted[kept:], clip.take, clip.planted, clip.entry_end, timing.blend
            )
            self._steer(motion, clip, timing.blend)
        else:
            timing = timing or Timing(clip.entry_end)
            motion, planted = placing.opening(clip, timing.blend)
            motion = self.home.take(motion)
        placing.vary(motion, clip, random)
        plant_feet(motion, planted, continues=bool(self.slots))
        keep_hands_out(motion)
        stop_wrists(motion)
        self._take = join([self._take[:kept], motion])
        self._planted = np.concatenate([self._planted[:kept], planted])

        offset = start + timing.blend - clip.entry_end
        changed = start
        if timing.saved:
            changed = max(self._touches[-1].last, self._settled_frame)
            start = self._hurry(changed, offset + clip.touches[0].first, timing.saved)
            offset -= timing.saved
            self.slots[-1] = replace(self.slots[-1], end=start / FPS)
        calm = calmed(self._from(changed), self.library.roughest)
        self._take = join([self._take[: changed - self._first_frame], calm])

        self._exit_frame = offset + clip.exit_start
        self._play(clip, placing.shifted(clip.touches, offset), power)
        self._mind_the_ball(self._touches[-1].first - self.lead)
        self._before = self.slots[-1].like if self.slots else None
        self.slots.append(Slot(self.next_number, listed, listed, start / FPS, self._exit_frame / FPS))

    def finish(self) -> None:
        """Let the ball go at the last touch, and play the last clip to its end."""
        self._let_go()
        self._mind_the_ball(self.last_frame + 1)
        self.is_finished = True

    def hand_over(self, at: float | None) -> None:
        """End with the ball in play, and ready for the next skill at the second `at` if that can be."""
        count = self._pass_on(at) + 1 - self._first_frame
        self._take = self._take[:count]
        self._planted = self._planted[:count]
        self._mind_the_ball(self.last_frame + 1)
        self.is_finished = True

    def pose(self, frame: int) -> Take:
        index = frame - self._first_frame
        pose = self._take[index : index + 1]
        if (seconds := self._into_nod(frame)) is None:
            return pose
        (freedom,) = gaze_and_dodge.head_freedom(self._touches[-3:], np.array([frame]), self.lead)
        return gaze_and_dodge.nodding(pose, seconds, freedom)

    def is_checked(self, frame: int) -> bool:
        """Whether a frame's pose needs no care. That is found out for all the settled motion at once."""
        if frame <= self._first_frame or self._into_nod(frame) is not None:
            return False
        if frame not in self._checked:
            settled = self._from(frame - 1)[: max(self._settled_frame - frame, 0) + 2]
            self._checked = dict(enumerate(needs_no_care(settled), start=frame))
        return self._checked[frame]

    def _into_nod(self, frame: int) -> float | None:
        """The seconds since the head began to nod, if it is nodding."""
        if self._heard_frame is None:
            return None
        seconds = (frame - self._heard_frame) / FPS
        return seconds if seconds < gaze_and_dodge.NOD_SECONDS else None

    def acknowledge(self, frame: int) -> None:
        """Show from a frame on that a request was heard, unless that is being shown already."""
        if self._heard_frame is None or frame - self._heard_frame >= gaze_and_dodge.NOD_SECONDS * FPS:
            self._heard_frame = frame

    def poses(self, times: Array) -> Take:
        return self._take.at(times * FPS - self._first_frame)

    def sample(self, times: Array, fps: float) -> tuple[Take, BallMotion]:
        """The body and the ball at seconds that rise at a rate, up to `settled`."""
        poses = replace(self.poses(times), fps=fps)
        return poses, follow(self.ball, self.contacts, times, poses)

    def forget(self, time: float) -> None:
        """Drop what is well before a second, so that memory stays flat."""
        needed_from = min(int(time * FPS), self._touches[-1].first, self._settled_frame) - KEPT_FRAMES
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
    def _longer(self, clip: Clip, power: float, lands: float | None) -> Self:
        """A branch with a clip appended, whose contact is at the second `lands` if that is given."""

    @abstractmethod
    def _pass_on(self, at: float | None) -> int:
        """End the plan as the next skill needs it. Gives the frame at which that takes over."""

    @abstractmethod
    def _timing(self, clip: Clip, power: float, random: np.random.Generator) -> Timing:
        """How long it takes to get into a clip."""

    @abstractmethod
    def _play(self, clip: Clip, touches: list[Touch], power: float) -> None:
        """Add the new clip's touches to `_touches` and its contacts to the plan, and fit the limbs to them."""

    @abstractmethod
    def _take_back(self, frame: int) -> int | None:
        """Drop the last clip's touch and its contacts, if they can still change at a frame; else give None.

        Gives the last frame of its motion that another clip can blend from.
        """

    @abstractmethod
    def _let_go(self) -> None:
        """End the plan with the ball on its way to the floor, clear of the body."""

    def _paced(self, clip: Clip) -> Clip:
        """A clip of the library, at the speed at which it is played."""
        return clip

    def _steer(self, motion: Take, clip: Clip, blend: int) -> None:
        """Bend the path of a clip's motion, whose entry lasts `blend` frames, in place."""
        steer_home(motion, self.area, self.home, travels=self.library.travels)

    def _from(self, frame: int) -> Take:
        """A view of the motion from a frame on. Edits to it are edits to the timeline."""
        return self._take[frame - self._first_frame :]

    def _away_from_body(self, frame: int, centre: Array) -> Array:
        """The level direction from the pelvis to a ball."""
        return rot.unit((centre - self._from(frame).root[0]) * [1, 1, 0])

    def _branch(self) -> Self:
        """A copy to go on with. It shares the motion, which `append` replaces before it edits any."""
        branch = copy(self)
        branch.slots = list(self.slots)
        branch.contacts = list(self.contacts)
        branch._touches = list(self._touches)
        branch._checked = {}
        return branch

    def _hurry(self, first: int, last: int, saved: int) -> int:
        """Get from one frame to another in `saved` fewer. Gives the frame on which the last clip's exit then falls."""
        kept = first - self._first_frame
        frames = hurried_frames(len(self._take), kept, last - self._first_frame, saved)
        self._take = join([self._take[:kept], self._take.at(frames[kept:])])
        self._planted = rows_at(self._planted, frames)
        return self._first_frame + int(np.searchsorted(frames, self._exit_frame - self._first_frame))

    def _mind_the_ball(self, until: int) -> None:
        """Watch the ball and keep out of its way. This settles the motion up to a frame."""
        self._checked = {}
        first = self._settled_frame
        self._settled_frame = max(until, first + 1)
        motion = self._from(first)
        centres = self._ball_from(first)
        self._watch(first, centres)
        dodged = centres[: self._settled_frame + DODGE_EASE_FRAMES - first]
        freedom = gaze_and_dodge.pivot_freedom(self._touches[-3:], first + np.arange(len(motion)))
        gaze_and_dodge.dodge(motion, dodged, self.ball.radius, freedom)
        self.flaw = self._flaw(first, centres[: self._settled_frame + self.lead + CHECKED_BEYOND - first])

    def _ball_from(self, first: int) -> Array:
        """The ball's centres (frames, 3), from a frame until FORESIGHT beyond the settled motion."""
        motion = self._from(first)[: self._settled_frame + FORESIGHT - first]
        return follow(self.ball, self.contacts, (first + np.arange(len(motion))) / FPS, motion).track.centres

    def _watch(self, first: int, centres: Array) -> None:
        """Turn the head to the ball, from the first frame of its path to the end of the settled motion."""
        frames = np.arange(first, self._settled_frame)
        watched, self._expected = gaze_and_dodge.gaze_points(self._expected, centres, len(frames))
        attention = self.attention * gaze_and_dodge.head_freedom(self._touches[-3:], frames, self.lead)
        attention *= curves.ease((frames - self._watching_since) / WATCH_EASE_FRAMES)
        gaze_and_dodge.watch(self._from(first)[: len(frames)], watched, attention)

    def _flaw(self, first: int, centres: Array) -> float:
        """Over the frames of the ball's path from `first`. It is under 1 if they are fit to show."""
        body = body_of(self._take.skeleton)
        gaps, _ = body.gaps(body.axes(self._from(first)[: len(centres)]), centres)
        overlap = self.ball.radius - gaps.min()
        jolt = jolts(self._from(max(first - 1, self._first_frame))[: self._settled_frame - first + 1]).max()
        return float(max(overlap / HARMLESS_OVERLAP, jolt / (HARMLESS_ROUGHNESS * self.library.roughest)))
