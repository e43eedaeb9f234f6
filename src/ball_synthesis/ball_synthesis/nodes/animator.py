"""The one animator: it steps a scene's world on the node's clock, and sends each pose."""

from collections.abc import Iterable
from typing import Any

from ball_msgs.msg import AvatarPose
from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter

from ball_character import Argument, Status, load_scene
from ball_character.events import Event
from ball_motion.errors import BallError
from ball_ros import qos
from ball_ros.convert import PoseCodec, to_stamp
from ball_ros.node import BallNode
from ball_synthesis.nodes.asking import Asking
from ball_synthesis.nodes.health import Health
from ball_synthesis.nodes.performing import PerformServer
from ball_synthesis.nodes.sensing import Sensing
from ball_synthesis.nodes.telling import Telling
from ball_synthesis.scene_clock import SceneClock

SHORTEST_STEP = 3_000_000
"""Nanoseconds between two poses that answer a tracker."""
MOST_PENDING = 2000
"""Events that may wait for their stamps, as they do during a pause."""


class Animator(BallNode):
    def __init__(self) -> None:
        super().__init__("animator")
        self._rate = self.parameter("rate", 60.0, "Poses a second", within=(1.0, 1000.0))
        self._duration = self.parameter("duration", 0.0, "Seconds until the scene ends; 0 for never", within=(0.0, 1e9))
        scene = load_scene(self._scene_name())
        if len(scene.players) != 1:
            raise BallError(
                f"{scene.path}: a live scene needs exactly one player; give each its own scene and namespace"
            )
        self._options = self._declare(scene.arguments().values())
        self._world = scene.world(self._options)
        (self._character,) = self._world.characters.values()

        self._scene_clock = SceneClock(1 / self._rate)
        self._codec = PoseCodec()
        self._shown = self._answered = 0
        self._played = 0.0
        self._poses = self.create_publisher(AvatarPose, "pose", qos.STREAM)
        self._telling = Telling(self, self._scene_clock, self._character)
        self._health = Health(self, self._rate)
        self._asking = Asking(self, self._scene_clock, self._send)
        self._performing = PerformServer(self, self._world, self._asking)
        inputs = {topic: kind for skill in self._character.skills for topic, kind in skill.inputs.items()}
        Sensing(self, self._scene_clock, self._world, self._send, self._answer).listen(inputs, self._options)
        for name, act in {
            "pause": self._pause,
            "resume": self._resume,
            "reset": self._reset,
            "clear": self._clear,
        }.items():
            self.serve_trigger(name, act)

    def spin(self) -> None:
        for name in filter(None, self.parameter("waits_for", "", "Nodes that must hear the scene begin").split(",")):
            self.wait_for_listener(name, "animator_state")
        self.create_timer(1 / self._rate, self._tick)
        super().spin()

    def destroy_node(self) -> None:
        self._performing.destroy()
        super().destroy_node()

    def _scene_name(self) -> str:
        scene = self.parameter("scene", "juggle", "The name of a scene, or its YAML file")
        sport = self.parameter("sport", "", "juggle or dribble: another way to name those two scenes")
        spars = self.parameter("spar", False, "Another way to name the scene spar")
        if scene == "juggle" and sport:
            return sport
        return "spar" if scene == "walk" and spars else scene

    def _declare(self, arguments: Iterable[Argument]) -> dict[str, Any]:
        """The values that were given. Where two skills share an argument, each otherwise keeps its own default."""
        given = {}
        for argument in arguments:
            value = self.parameter(
                argument.name, argument.default, argument.description, within=argument.within, live=argument.live
            )  # type: ignore[type-var]
            if value != argument.default:
                try:
                    given[argument.name] = argument.parse(value) if isinstance(value, str) else value
                except ValueError as wanted:
                    raise BallError(f"the parameter {argument.name} is not usable; give {wanted}") from None
        live = {argument.name for argument in arguments if argument.live}

        def follow(parameters: list[Parameter]) -> SetParametersResult:
            given.update({parameter.name: parameter.value for parameter in parameters if parameter.name in live})
            return SetParametersResult(successful=True)

        self.add_on_set_parameters_callback(follow)
        return given

    def _send(self, event: Event) -> None:
        if self._world.pending >= MOST_PENDING:
            raise BallError(f"{MOST_PENDING} messages wait for the scene already")
        self._world.send([event])

    def _tick(self) -> None:
        """While a tracker's samples come, they set the pace."""
        if not 0 <= self.now() - self._answered < 1.5e9 / self._rate or not self._answered:
            self._show(self.now())

    def _answer(self) -> None:
        if self._world.is_prompt and self.now() >= self._shown + SHORTEST_STEP:
            self._show(self.now())
            self._answered = self._shown

    def _show(self, now: int) -> None:
        clock = self._scene_clock
        if not clock.has_begun:
            clock.begin(now)
        elif clock.has_gone_back(now):
            self._start_again("the clock has gone back", now)
        before = clock.time
        if clock.advance(now) and not clock.is_paused:
            self._telling.forget()
        self._health.count_pose(1 / self._rate if clock.is_paused else clock.time - before)
        self._played += clock.time - before

        self._performing.cancel_as_asked()
        frame = self._world.step(clock.time)
        self._telling.tell_plan(frame)
        self._poses.publish(self._codec.encode(frame.poses[self._character.name], to_stamp(now)))
        self._shown = now

        self._telling.tell(frame)
        self._performing.follow(frame.outcomes, frame.activities[self._character.name].move)
        for outcome in frame.outcomes:
            if outcome.status == Status.REFUSED:
                self._asking.warn_of(outcome)
        for warning in frame.warnings:
            self.warn_once(warning)
        self._world.prepare()
        if 0 < self._duration <= self._played:
            self.finish()

    def _start_again(self, reason: str, now: int) -> None:
        self._performing.abort_all(reason)
        self._world.reset()
        self._scene_clock.begin(now)
        self._telling.forget()

    def _pause(self) -> str:
        self._scene_clock.is_paused = True
        return "paused"

    def _resume(self) -> str:
        if self._scene_clock.is_paused and self._scene_clock.has_begun:
            self._scene_clock.advance(self.now())
            self._telling.forget()
        self._scene_clock.is_paused = False
        return "playing"

    def _reset(self) -> str:
        now = self.now()
        self._start_again("the scene was reset", now)
        self._scene_clock.is_paused = False
        self._show(now)  # So the first state's stamp is the scene's second 0, from which a director can count.
        return "started again"

    def _clear(self) -> str:
        return f"cancelled {self._world.cancel()} requests"
