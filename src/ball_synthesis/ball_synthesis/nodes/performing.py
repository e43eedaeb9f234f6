"""The action `perform`: a goal is a request, and its result is how that ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ball_msgs.action import Perform
from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from ball_character import Outcome, Request, Status
from ball_motion.errors import BallError
from ball_ros.move_messages import RESULT_SECONDS
from ball_ros.node import BallNode
from ball_synthesis.nodes.asking import Asking
from ball_synthesis.nodes.live_player import LivePlayer


@dataclass
class _Goal:
    """`ending` gets the result. `feedback` is the last that was sent."""

    handle: Any
    ending: Future
    feedback: tuple[str, int, str] | None = None


class PerformServer:
    def __init__(self, node: BallNode, player: LivePlayer, asking: Asking) -> None:
        self._player = player
        self._asking = asking
        self._goals: dict[Request, _Goal] = {}
        self._endings: dict[bytes, Future] = {}
        self._server = ActionServer(
            node,
            Perform,
            player.topic("perform"),
            self._wait_for_ending,
            handle_accepted_callback=self._start,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=RESULT_SECONDS,
        )

    def cancel_as_asked(self) -> None:
        for request, goal in self._goals.items():
            if goal.handle.is_cancel_requested:
                self._player.world.cancel(request)

    def follow(self, outcomes: Sequence[Outcome], move: str) -> None:
        """End the goals that have an outcome, and tell the others how they stand. `move` is what the avatar does."""
        for outcome in outcomes:
            if goal := self._goals.pop(outcome.request, None):
                goal.ending.set_result(Perform.Result(played=outcome.status == Status.PLAYED, reason=outcome.reason))
        for request, goal in self._goals.items():
            stage, ahead = self._player.character.stage_of(request)
            if goal.feedback != (stage, ahead, move):
                goal.feedback = stage, ahead, move
                goal.handle.publish_feedback(Perform.Feedback(stage=stage, ahead=ahead, move=move))

    def abort_all(self, reason: str) -> None:
        while self._goals:
            self._goals.popitem()[1].ending.set_result(Perform.Result(reason=reason))

    def destroy(self) -> None:
        self._server.destroy()

    def _start(self, handle: Any) -> None:
        """Goals are asked for in the order in which they are accepted, which their tasks need not keep."""
        ending = self._endings[bytes(handle.goal_id.uuid)] = Future()
        try:
            request = self._asking.ask(handle.request.name, handle.request.power, handle.request.target)
            self._goals[request] = _Goal(handle, ending)
        except BallError as error:
            ending.set_result(Perform.Result(reason=str(error)))
        handle.execute()

    async def _wait_for_ending(self, handle: Any) -> Perform.Result:
        result = await self._endings.pop(bytes(handle.goal_id.uuid))
        if result.played:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return result
