"""The animator of `juggle` and `dribble`: `clip` in."""

import numpy as np
from ball_msgs.msg import AnimatorState, ClipSelection

from ball_analysis.clips import Clip
from ball_motion.take import Take
from ball_ros.convert import finite, to_stamp
from ball_ros.errors import BadMessageError
from ball_synthesis.nodes.animator import Animator
from ball_synthesis.nodes.clip_parameters import sequencer_of
from ball_synthesis.play import AREA, HEIGHT, height_warnings, start_timeline
from ball_synthesis.skills.clips.sequencer import POWER_RANGE

FLIGHTS_TO_JUDGE = 7
DECIDE_AHEAD = 0.15
"""Seconds that the selector has, before the timeline needs its next clip."""


class ClipAnimator(Animator):
    def __init__(self) -> None:
        super().__init__()
        self._sequencer = sequencer_of(self)
        self._library = self._sequencer.library
        self.parameter("height", HEIGHT, "Metres that a juggled ball should rise", within=(0.3, 4.0), live=True)
        self.parameter(
            "area", AREA, "Metres from the origin that the avatar stays within", within=(1.5, 100.0), live=True
        )
        self.begin()
        self.listen(ClipSelection, "clip", self._ask)

    def begin(self) -> None:
        self._timeline = start_timeline(self._library, seed=self._sequencer.seed)
        self._rise_ratios: list[float] = []
        self._asked: tuple[Clip, float] | None = None

    def pose_at(self, time: float) -> Take:
        while not self._timeline.slots or time >= self._timeline.settled:
            self._extend()
        return self._timeline.poses(np.array([time]))

    def prepare(self, time: float, pose: Take) -> None:
        if self._asked or time + 1.5 / self.rate >= self._timeline.settled:
            self._extend()
        if len(self._timeline.slots) > 1 and time >= self._timeline.slots[1].start:
            self._timeline.forget(time)
            self._tell()

    def _ask(self, selection: ClipSelection) -> None:
        library = self._library
        if selection.clip not in library.index:
            raise BadMessageError(f"there is no clip {selection.clip[:100]!r}")
        if selection.number != self._timeline.next_number or not self._timeline.slots:
            return
        after, chosen = library.index[self._timeline.slots[-1].clip.name], library.index[selection.clip]
        if np.isinf(library.costs[after, chosen]):
            raise BadMessageError("its clip starts with the ball in the other hand")
        self._asked = library.clips[chosen], float(np.clip(finite(np.array(selection.power or 1.0)), *POWER_RANGE))

    def _extend(self) -> None:
        """With no word from the selector, play on as it would with an empty queue."""
        timeline = self._timeline
        timeline.height, timeline.area = self.get_parameter("height").value, self.get_parameter("area").value
        after = timeline.slots[-1].clip if timeline.slots else None
        timeline.append(*(self._asked or (self._sequencer.choose(timeline.next_number, after, []).clip, 1.0)))
        self._asked = None
        self._check_height()
        self.publish_plan([(timeline.ball, timeline.contacts)])
        self._tell()

    def _check_height(self) -> None:
        self._rise_ratios.append(self._timeline.rise_ratio)
        height = self._timeline.height
        if len(self._rise_ratios) == FLIGHTS_TO_JUDGE and height != HEIGHT:
            for warning in height_warnings(height, height * float(np.median(self._rise_ratios))):
                self.warn_once(warning)

    def _tell(self) -> None:
        timeline, origin = self._timeline, self.origin
        playing, last = timeline.slots[0], timeline.slots[-1]
        self.publish_state(
            source=AnimatorState.CLIPS,
            number=playing.number,
            move=playing.clip.move,
            clip=playing.clip.name,
            until=to_stamp(origin, playing.end),
            next_move=timeline.slots[1].clip.move if len(timeline.slots) > 1 else "",
            moves=self._library.moves,
            open_number=timeline.next_number,
            open_after=last.clip.name,
            open_start=to_stamp(origin, last.end),
            open_decide=to_stamp(origin, max(timeline.settled - DECIDE_AHEAD - 2 / self.rate, 0)),
        )
