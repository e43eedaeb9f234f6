"""An animator's report on /diagnostics: its rate, and whether it has a twin."""

import secrets

from diagnostic_msgs.msg import DiagnosticArray

from ball_ros.node import BallNode

TWIN = "another scene plays in this namespace, and their poses mix; stop one, or give it another namespace:="
BEHIND = "the computer is too busy, so the motion may stutter; close other programs"
TWIN_NANOSECONDS = 3 * 10**9
"""A twin that has been silent for this long is gone."""
SLOWEST_SHARE = 0.9
"""Of the rate that was asked for. Under this, the animator is behind."""
SLOW_REPORTS = 3
"""It warns once it has been behind for this many reports in a row. One slow second is soon forgotten."""


class Health:
    def __init__(self, node: BallNode, rate: float) -> None:
        self._node = node
        self._rate = rate
        self._steps: list[float] = []
        self._skipped_ticks = 0
        self._instance = secrets.token_hex(4)
        self._twin_heard = 0
        self._slow_reports = 0
        node.listen(DiagnosticArray, "/diagnostics", self._look_for_twin)
        node.create_timer(1.0, self._report)

    def count_pose(self, seconds_since_last: float) -> None:
        self._steps.append(seconds_since_last)

    def count_skipped_tick(self) -> None:
        """One that came on time, but gave way to a tracker's sample. It does not put the animator behind."""
        self._skipped_ticks += 1

    def _look_for_twin(self, message: DiagnosticArray) -> None:
        """By its reports, and not by the graph's list of nodes, where one that was killed lingers."""
        for status in message.status:
            instances = {pair.value for pair in status.values if pair.key == "instance"}
            if status.name == self._node.get_fully_qualified_name() and instances - {self._instance}:
                self._twin_heard = self._node.now()
                self._node.warn_once(TWIN)

    def _report(self) -> None:
        steps = self._steps
        self._steps = []
        skipped_ticks = self._skipped_ticks
        self._skipped_ticks = 0
        if sum(steps) <= 0:
            return
        rate = len(steps) / sum(steps)
        late = max(max(steps) - 1 / self._rate, 0)
        keeps_up = rate + skipped_ticks / sum(steps) > SLOWEST_SHARE * self._rate
        self._slow_reports = 0 if keeps_up else self._slow_reports + 1
        if self._twin_heard and abs(self._node.now() - self._twin_heard) < TWIN_NANOSECONDS:
            summary = TWIN
        else:
            summary = "playing" if self._slow_reports < SLOW_REPORTS else BEHIND
        self._node.report(
            summary,
            healthy=summary == "playing",
            rate_hz=f"{rate:.1f}",
            worst_late_ms=f"{1e3 * late:.1f}",
            instance=self._instance,
        )
