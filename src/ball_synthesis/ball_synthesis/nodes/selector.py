"""`move` and `command` in; a `clip` out for each place that the animator has open."""

from math import isfinite

from ball_msgs.msg import AnimatorState, ClipSelection, Move, MoveQueue
from std_msgs.msg import String

from ball_ros import qos
from ball_ros.convert import nanoseconds, to_header
from ball_synthesis.nodes.clip_node import ClipNode
from ball_synthesis.request_queue import RequestQueue
from ball_synthesis.sequencer import Choice, Request

FOREIGN_CLOCK = 2 * 10**9
"""A stamp this many nanoseconds from now is from another clock, and is read as now."""


class Selector(ClipNode):
    def __init__(self) -> None:
        super().__init__("selector")
        self._delay = round(
            1e9 * self.parameter("delay", 0.05, "Seconds from a request's stamp to its effect", within=(0.0, 2.0))
        )
        self._queue = RequestQueue()
        self._state: AnimatorState | None = None
        self._sent: tuple[int, Choice] | None = None
        self._last_time = 0
        self._clips = self.create_publisher(ClipSelection, "clip", qos.STREAM)
        self._queue_publisher = self.create_publisher(MoveQueue, "queue", qos.LATCHED)
        self.listen(AnimatorState, "animator_state", self._follow, qos.LATCHED)
        self.listen(Move, "move", lambda move: self._request(move.name, move.power, nanoseconds(move.header.stamp)))
        self.listen(String, "command", lambda command: self._request(command.data, 1.0, self.now()))
        self.create_timer(0.02, self._decide)
        self._show_queue()

    def _request(self, name: str, power: float, stamp: int) -> None:
        if not isfinite(power) or power < 0:
            raise ValueError("its power must be a number, 0 or more")
        now = self.now()
        stamp = stamp if stamp and abs(stamp - now) < FOREIGN_CLOCK else now
        self._queue.add(Request(self.sequencer.resolve(name[:100]), power or 1.0), stamp + self._delay)
        self._show_queue()

    def _follow(self, state: AnimatorState) -> None:
        """A request leaves the queue only once its clip is seen on the timeline."""
        if self._sent and self._sent[0] != state.open_number:
            number, choice = self._sent
            if choice.request and (state.open_number, state.open_after) == (number + 1, choice.clip.name):
                self._queue.remove(choice.request)
                self._show_queue()
            self._sent = None
        if state.open_after not in self.library.index:
            raise ValueError("the animator plays other takes; give both nodes the same motion")
        self._state = state

    def _decide(self) -> None:
        now, state = self.now(), self._state
        if now < self._last_time:
            self._queue.clear()
            self._show_queue()
        self._last_time = now
        if state is None or self._sent or now < nanoseconds(state.open_decide):
            return
        after = self.library.clips[self.library.index[state.open_after]]
        choice = self.sequencer.choose(state.open_number, after, self._queue.due(nanoseconds(state.open_decide)))
        self._sent = state.open_number, choice
        self._clips.publish(
            ClipSelection(
                header=to_header(now),
                number=state.open_number,
                move=choice.clip.move,
                clip=choice.clip.name,
                start=state.open_start,
                power=choice.power,
                request=choice.request.name if choice.request else "",
                link=choice.link,
                queue=self._queue.names(without=choice.request),
            )
        )

    def _show_queue(self) -> None:
        self._queue_publisher.publish(MoveQueue(header=to_header(self.now()), moves=self._queue.names()))
