"""Owns the timeline: `clip` in; `pose`, `contacts` and `animator_state` out."""

import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, ClipSelection, ContactPlan

from ball_analysis.clips import Clip
from ball_physics.nodes.plan_messages import encode_plan
from ball_ros import qos
from ball_ros.convert import PoseCodec, finite, to_header, to_stamp
from ball_synthesis.nodes.clip_node import ClipNode
from ball_synthesis.play import AREA, HEIGHT, start_timeline
from ball_synthesis.sequencer import POWER_RANGE

DECIDE_AHEAD = 0.15
"""Seconds that the selector has, before the timeline needs its next clip."""
LONGEST_STALL = 2.0


class Animator(ClipNode):
    def __init__(self) -> None:
        super().__init__("animator")
        self._rate = self.parameter("rate", 60.0, "Poses a second", within=(1.0, 1000.0))
        self._duration = self.parameter("duration", 0.0, "Seconds until the scene ends; 0 for never", within=(0.0, 1e9))
        self.parameter("height", HEIGHT, "Metres that a juggled ball should rise", within=(0.3, 4.0), live=True)
        self.parameter(
            "area", AREA, "Metres from the origin that the avatar stays within", within=(1.5, 100.0), live=True
        )
        self._poses = self.create_publisher(AvatarPose, "pose", qos.STREAM)
        self._plans = self.create_publisher(ContactPlan, "contacts", qos.LATCHED)
        self._states = self.create_publisher(AnimatorState, "animator_state", qos.LATCHED)
        self._codec = PoseCodec()
        self._timeline = start_timeline(self.library, seed=self.seed)
        self._origin, self._time, self._played, self._plan_number = 0, 0.0, 0.0, 0
        self._asked: tuple[Clip, float] | None = None
        self._gaps: list[float] = []
        self.listen(ClipSelection, "clip", self._ask)
        self.create_timer(1 / self._rate, self._tick)
        self.create_timer(1.0, self._report)

    def spin(self) -> None:
        for name in filter(None, self.parameter("waits_for", "", "Nodes that must hear the scene begin").split(",")):
            self.wait_for_listener(name, "animator_state")
        super().spin()

    def _ask(self, selection: ClipSelection) -> None:
        if selection.clip not in self.library.index:
            raise ValueError(f"there is no clip {selection.clip[:100]!r}")
        if selection.number != self._timeline.next_number or not self._timeline.slots:
            return
        after, chosen = self.library.index[self._timeline.slots[-1].clip.name], self.library.index[selection.clip]
        if np.isinf(self.library.costs[after, chosen]):
            raise ValueError("its clip starts with the ball in the other hand")
        self._asked = self.library.clips[chosen], float(np.clip(finite(np.array(selection.power or 1.0)), *POWER_RANGE))

    def _tick(self) -> None:
        now = self.now()
        time = (now - self._origin) / 1e9
        if not self._timeline.slots or not 0 <= time - self._time <= LONGEST_STALL:
            self._timeline, self._asked = start_timeline(self.library, seed=self.seed), None
            self._origin, self._time, time = now, 0.0, 0.0
        self._gaps.append(time - self._time)
        self._played, self._time = self._played + time - self._time, time
        while not self._timeline.slots or time >= self._timeline.settled:
            self._extend()
        self._poses.publish(self._codec.encode(self._timeline.poses(np.array([time])), to_stamp(now)))
        # Work for later frames comes after the pose, so that it is not late.
        if self._asked or time + 1.5 / self._rate >= self._timeline.settled:
            self._extend()
        if len(self._timeline.slots) > 1 and time >= self._timeline.slots[1].start:
            self._timeline.forget(time)
            self._publish_state()
        if 0 < self._duration <= self._played:
            self.finish()

    def _extend(self) -> None:
        """With no word from the selector, play on as it would with an empty queue."""
        timeline = self._timeline
        timeline.height, timeline.area = self.get_parameter("height").value, self.get_parameter("area").value
        after = timeline.slots[-1].clip if timeline.slots else None
        timeline.append(*(self._asked or (self.sequencer.choose(timeline.next_number, after, []).clip, 1.0)))
        self._asked, self._plan_number = None, self._plan_number + 1
        self._plans.publish(
            encode_plan([(timeline.ball, timeline.contacts)], self._plan_number, self._origin, self._time)
        )
        self._publish_state()

    def _publish_state(self) -> None:
        timeline, origin = self._timeline, self._origin
        playing, last = timeline.slots[0], timeline.slots[-1]
        self._states.publish(
            AnimatorState(
                header=to_header(origin, self._time),
                source=AnimatorState.CLIPS,
                number=playing.number,
                move=playing.clip.move,
                clip=playing.clip.name,
                until=to_stamp(origin, playing.end),
                next_move=timeline.slots[1].clip.move if len(timeline.slots) > 1 else "",
                moves=self.library.moves,
                open_number=timeline.next_number,
                open_after=last.clip.name,
                open_start=to_stamp(origin, last.end),
                open_decide=to_stamp(origin, max(timeline.settled - DECIDE_AHEAD - 2 / self._rate, 0)),
            )
        )

    def _report(self) -> None:
        gaps, self._gaps = self._gaps, []
        if sum(gaps) > 0:
            rate, late = len(gaps) / sum(gaps), max(max(gaps) - 1 / self._rate, 0)
            healthy = rate > 0.9 * self._rate
            self.report(
                "playing" if healthy else "behind",
                healthy=healthy,
                rate_hz=f"{rate:.1f}",
                worst_late_ms=f"{1e3 * late:.1f}",
            )
