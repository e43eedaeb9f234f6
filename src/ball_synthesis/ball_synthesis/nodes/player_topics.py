"""Everything that the animator takes and sends for one player."""

from collections.abc import Callable, Mapping
from typing import Any

from builtin_interfaces.msg import Time

from ball_character import Frame, Status
from ball_ros.node import BallNode
from ball_synthesis.nodes.asking import Asking, RequestSettings
from ball_synthesis.nodes.live_player import LivePlayer
from ball_synthesis.nodes.performing import PerformServer
from ball_synthesis.nodes.sensing import Sensing
from ball_synthesis.nodes.telling import Telling
from ball_synthesis.scene_clock import SceneClock


class PlayerTopics:
    """`options` are the scene's arguments. `answer` is called after a sample that a prompt skill should show."""

    def __init__(
        self,
        node: BallNode,
        clock: SceneClock,
        player: LivePlayer,
        *,
        settings: RequestSettings,
        options: Mapping[str, Any],
        answer: Callable[[], None],
    ) -> None:
        self._player = player
        self._telling = Telling(node, clock, player)
        self._asking = Asking(node, clock, player, settings)
        self._performing = PerformServer(node, player, self._asking)
        Sensing(node, clock, player, answer).listen(options)

    def before_step(self) -> None:
        self._performing.cancel_as_asked()
        self._player.give_way_or_play_along()

    def tell_pose(self, frame: Frame, stamp: Time) -> None:
        self._telling.tell_pose(frame, stamp)

    def tell(self, frame: Frame) -> None:
        """All but the pose."""
        outcomes = [outcome for outcome in frame.outcomes if self._player.owns(outcome.request)]
        self._telling.tell(frame, outcomes)
        self._performing.follow(outcomes, frame.activities[self._player.name].move)
        for outcome in outcomes:
            if outcome.status == Status.REFUSED and not self._player.is_of_show(outcome.request):  # That warns itself.
                self._asking.warn_of(outcome)

    def forget(self) -> None:
        self._telling.forget()

    def start_again(self, reason: str) -> None:
        self._performing.abort_all(reason)
        self._player.start_again()

    def destroy(self) -> None:
        self._performing.destroy()
