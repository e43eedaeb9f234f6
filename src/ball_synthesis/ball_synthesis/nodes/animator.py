"""What every scene's animator does: it owns the time, and sends `pose`, `contacts` and `animator_state`."""

import secrets
from typing import Any

from ball_msgs.msg import AnimatorState, AvatarPose, ContactPlan
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray

from ball_motion.take import Take
from ball_physics.nodes.plan_messages import encode_plan
from ball_physics.plan import Plan
from ball_ros import qos
from ball_ros.convert import PoseCodec, nanoseconds, to_header, to_stamp
from ball_ros.node import BallNode
from ball_synthesis.nodes.pushes import Pushes

LONGEST_STEP = 2.0
"""Seconds. A longer gap between two poses is a stall, such as a laptop's sleep, and the scene's time skips it."""
TWIN = "another scene plays in this namespace, and their poses mix; stop one, or give it another namespace:="
TWIN_NANOSECONDS = 3 * 10**9
"""A twin that has been silent for this long is gone."""


class Animator(BallNode):
    """A scene's own fills in `begin`, `pose_at` and `prepare`, whose times are seconds after `origin` nanoseconds.

    The response to a push comes before any scene's own pose, and costs it its balls.
    """

    def __init__(self) -> None:
        super().__init__("animator")
        self.rate = self.parameter("rate", 60.0, "Poses a second", within=(1.0, 1000.0))
        self._duration = self.parameter("duration", 0.0, "Seconds until the scene ends; 0 for never", within=(0.0, 1e9))
        self._poses = self.create_publisher(AvatarPose, "pose", qos.STREAM)
        self._plans = self.create_publisher(ContactPlan, "contacts", qos.LATCHED)
        self._states = self.create_publisher(AnimatorState, "animator_state", qos.LATCHED)
        self._codec, self._gaps = PoseCodec(), list[float]()
        self.pushes, self._plan = Pushes(self), Plan()
        self.shown: Take | None = None
        self._state: dict[str, Any] = {}
        self.origin, self.time, self._played, self._plan_number = 0, 0.0, 0.0, 0
        self._instance = secrets.token_hex(4)
        self._twin_heard = 0
        self.listen(DiagnosticArray, "/diagnostics", self._look_for_twin)
        self.create_timer(1.0, self._report)

    def begin(self) -> None:
        """Start afresh: at first, and when the clock jumps back."""
        raise NotImplementedError

    def pose_at(self, time: float) -> Take:
        raise NotImplementedError

    def prepare(self, time: float, pose: Take) -> None:
        """Work for later frames. It comes after the pose, so that that is not late."""

    def after_response(self, pose: Take) -> None:
        """Go on from a pose. Unless `home` says otherwise, that is the scene's first one, so it starts again."""
        self.origin, self.time = self.origin + round(self.time * 1e9), 0.0
        self.begin()

    def home(self) -> Take | None:
        """The pose that a response should end in, if any."""
        return self._first_pose

    def spin(self) -> None:
        for name in filter(None, self.parameter("waits_for", "", "Nodes that must hear the scene begin").split(",")):
            self.wait_for_listener(name, "animator_state")
        self.create_timer(1 / self.rate, self.tick)
        super().spin()

    def tick(self) -> None:
        self.show(self.advance())

    def advance(self) -> int:
        """Bring `time` up to now, which it gives in nanoseconds."""
        now = self.now()
        time = (now - self.origin) / 1e9
        if not self.origin or time < self.time:
            self.origin, self.time, time = now, 0.0, 0.0
            self.pushes.responder.stage, self.shown = "", None
            self.begin()
        elif time > self.time + LONGEST_STEP:
            self._skip(time - self.time - 1 / self.rate)
            time = (now - self.origin) / 1e9
        self._gaps.append(time - self.time)
        self._played, self.time = self._played + time - self.time, time
        return now

    def time_of(self, now: int) -> float:
        """The scene's time at a nanosecond that is about now, also if a stall has only just ended."""
        time = (now - self.origin) / 1e9
        return self.time if time > self.time + LONGEST_STEP else time

    def _skip(self, seconds: float) -> None:
        """Move the origin past a stall, and with it the stamps of all that was announced."""
        self.origin += round(seconds * 1e9)
        if self._plan:
            self.publish_plan(self._plan)
        if self._state:
            stamps = {name: value for name, value in self._state.items() if isinstance(value, Time)}
            later = {name: to_stamp(nanoseconds(stamp), seconds) for name, stamp in stamps.items()}
            self.publish_state(**self._state | later)

    def show(self, now: int) -> None:
        responder, clock = self.pushes.responder, self._played
        responding = responder.stage not in ("", "flinch")
        pose = responder.pose(clock) if responding else self.pose_at(self.time)
        pose = responder.flinched(clock, pose) if responder.stage == "flinch" else pose
        self._poses.publish(self._codec.encode(pose, to_stamp(now)))
        if self.shown is None:
            self._first_pose = pose
        self.shown = pose
        if not responding:
            self.prepare(self.time, pose)
        elif not responder.stage:
            self.after_response(pose)
        responder.watch(clock, pose)
        self._take_pushes(responding)
        self.pushes.show(pose, now)
        if 0 < self._duration <= self._played:
            self.finish()

    def _take_pushes(self, responding: bool) -> None:
        responder = self.pushes.responder
        while self.pushes.waiting:
            responder.push(*self.pushes.waiting.pop(0), busy=bool(self._plan))
        if not responding and responder.stage not in ("", "flinch"):
            responder.home = self.home()
            self.publish_plan([(ball, []) for ball, _ in self._plan])
            self.publish_state(**self._state | {"source": AnimatorState.RESPONSE, "move": "pushed", "next_move": ""})

    def publish_plan(self, plan: Plan) -> None:
        self._plan, self._plan_number = plan, self._plan_number + 1
        self._plans.publish(encode_plan(plan, self._plan_number, self.origin, self.time))

    def publish_state(self, **fields: Any) -> None:
        self._state = fields
        self._states.publish(AnimatorState(header=to_header(self.origin, self.time), **fields))

    def _look_for_twin(self, message: DiagnosticArray) -> None:
        """By its reports, and not by the graph's list of nodes, where one that was killed lingers."""
        for status in message.status:
            instances = {pair.value for pair in status.values if pair.key == "instance"}
            if status.name == self.get_fully_qualified_name() and instances - {self._instance}:
                self._twin_heard = self.now()
                self.warn_once(TWIN)

    def _report(self) -> None:
        gaps, self._gaps = self._gaps, []
        if sum(gaps) <= 0:
            return
        rate = len(gaps) / sum(gaps)
        late = max(max(gaps) - 1 / self.rate, 0)
        if self._twin_heard and abs(self.now() - self._twin_heard) < TWIN_NANOSECONDS:
            summary = TWIN
        else:
            summary = "playing" if rate > 0.9 * self.rate else "behind"
        self.report(
            summary,
            healthy=summary == "playing",
            rate_hz=f"{rate:.1f}",
            worst_late_ms=f"{1e3 * late:.1f}",
            instance=self._instance,
        )
