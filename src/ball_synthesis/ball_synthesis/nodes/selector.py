"""`gesture`, `joy`, `move` and `command` in; a `clip` out for each place that the animator has open."""

from ball_msgs.msg import AnimatorState, ClipSelection, MoveQueue

from ball_ros import qos
from ball_ros.convert import nanoseconds, to_header
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode
from ball_synthesis.nodes.clip_parameters import sequencer_of
from ball_synthesis.nodes.requests import listen_for_requests
from ball_synthesis.request_queue import RequestQueue
from ball_synthesis.skills.clips.sequencer import Choice, Request


class Selector(BallNode):
    def __init__(self) -> None:
        super().__init__("selector")
        self.sequencer = sequencer_of(self)
        self.library = self.sequencer.library
        self._queue = RequestQueue()
        self._state: AnimatorState | None = None
        self._sent: tuple[int, Choice] | None = None
        self._last_time = 0
        self._clips = self.create_publisher(ClipSelection, "clip", qos.STREAM)
        self._queue_publisher = self.create_publisher(MoveQueue, "queue", qos.LATCHED)
        self.listen(AnimatorState, "animator_state", self._follow, qos.LATCHED)
        listen_for_requests(self, self.sequencer.resolve, self._request)
        self.create_timer(0.02, self._decide)
        self._show_queue()

    def _request(self, request: Request, effective: int) -> None:
        self._queue.add(request, effective)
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
            raise BadMessageError("the animator plays other takes; give both nodes the same motion")
        self._state = state if state.source == AnimatorState.CLIPS else None
        self._sent = self._sent if self._state else None

    def _decide(self) -> None:
        now, state = self.now(), self._state
        if now < self._last_time:
            self._queue.clear()
            self._sent = None
            self._show_queue()
            if state and nanoseconds(state.header.stamp) > now:
                self._state = state = None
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
