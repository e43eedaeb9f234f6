"""The one animator: it steps a scene's world on the node's clock, and sends each player's pose."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter

from ball_character import Argument, direct_show, load_scene, load_show
from ball_motion.errors import BallError, UnknownNameError
from ball_ros.convert import to_stamp
from ball_ros.node import BallNode
from ball_ros.stage_messages import topic_prefixes
from ball_synthesis.declarations import SHOW
from ball_synthesis.nodes.appearances import declare_appearances
from ball_synthesis.nodes.asking import RequestSettings
from ball_synthesis.nodes.health import Health
from ball_synthesis.nodes.live_player import LivePlayer
from ball_synthesis.nodes.player_topics import PlayerTopics
from ball_synthesis.nodes.scene_topics import SceneTopics
from ball_synthesis.scene_clock import SceneClock
from ball_synthesis.tracker_pace import TrackerPace


class Animator(BallNode):
    def __init__(self) -> None:
        super().__init__("animator")
        self._rate = self.parameter("rate", 60.0, "Poses a second", within=(1.0, 1000.0))
        self._duration = self.parameter("duration", 0.0, "Seconds until the scene ends; 0 for never", within=(0.0, 1e9))
        scene = load_scene(self._scene_name())
        show_file = self.parameter(SHOW.name, "", SHOW.description)
        show = load_show(Path(show_file)) if show_file else None
        if show:
            scene = show.staged(scene)
        self._options = self._declare(scene.arguments().values())
        names = [player.name for player in scene.players]
        first_number = self.parameter("player_number", 0, "Which character its first player has", within=(0, 1000))
        self._options["skeletons"] = declare_appearances(self).skeletons(names, first_number)
        self._world = scene.world(self._options)
        self._choose_who_plays_along()
        self._director = direct_show(show, self._world) if show else None
        if self._director:
            self._world.director = self._director
        self._has_told_of_end = False

        self._scene_clock = SceneClock(1 / self._rate)
        self._pace = TrackerPace(self._rate)
        self._played = 0.0
        self._health = Health(self, self._rate)
        self._scene_topics = SceneTopics(self, self._scene_clock, self._world)
        settings = RequestSettings.declare(self)
        self._players = [
            PlayerTopics(
                self,
                self._scene_clock,
                LivePlayer(self, self._world, name, prefix),
                settings=settings,
                options=self._options,
                answer=self._answer,
            )
            for name, prefix in topic_prefixes(self._world.characters).items()
        ]
        for name, act in {
            "pause": self._pause,
            "resume": self._resume,
            "reset": self._reset,
            "clear": self._clear,
        }.items():
            self.serve_trigger(name, act)

    def spin(self) -> None:
        for path in filter(None, self.parameter("waits_for", "", "Nodes that must hear the scene begin").split(",")):
            player, slash, name = path.rpartition("/")
            self.wait_for_listener(name, f"{player}{slash}animator_state")
        self.create_timer(1 / self._rate, self._tick)
        super().spin()

    def destroy_node(self) -> None:
        for player in self._players:
            player.destroy()
        super().destroy_node()

    def _scene_name(self) -> str:
        scene = self.parameter("scene", "juggle", "The name of a scene, or its YAML file")
        spars = self.parameter("spar", False, "Another way to name the scene spar")
        if scene == "juggle":  # Another scene's skills may have a sport of their own.
            return self.parameter("sport", "", "juggle or dribble: another way to name those two scenes") or scene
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

    def _choose_who_plays_along(self) -> None:
        characters = self._world.characters
        usual = ",".join(name for name, character in characters.items() if character.plays_along)
        chosen = self.parameter("plays_along", usual, "The players that have no sensor, parted by commas").split(",")
        for name in filter(None, chosen):
            if name not in characters:
                raise UnknownNameError("player that plays along", name, characters)
        for name, character in characters.items():
            character.plays_along = name in chosen

    def _tick(self) -> None:
        """While a tracker's samples come, they set the pace."""
        if self._pace.is_near_sample(self.now()):
            self._health.count_skipped_tick()
        else:
            self._show(self.now())

    def _answer(self) -> None:
        now = self.now()
        if self._world.is_prompt and self._pace.answers(now):
            self._show(now)

    def _show(self, now: int) -> None:
        clock = self._scene_clock
        if not clock.has_begun:
            clock.begin(now)
        elif clock.has_gone_back(now):
            self._start_again("the clock has gone back", now)
        before = clock.time
        if clock.advance(now) and not clock.is_paused:
            self._forget()
        self._health.count_pose(1 / self._rate if clock.is_paused else clock.time - before)
        self._played += clock.time - before

        for player in self._players:
            player.before_step()
        frame = self._world.step(clock.time)
        # The ball node places the balls as the first player's pose comes, so that goes out after all that it needs.
        self._scene_topics.tell(frame)
        stamp = to_stamp(now)
        for player in reversed(self._players):
            player.tell_pose(frame, stamp)

        for player in self._players:
            player.tell(frame)
        for warning in frame.warnings:
            self.warn_once(warning)
        self._tell_of_end_of_show()
        self._world.prepare()
        if 0 < self._duration <= self._played:
            self.finish()

    def _tell_of_end_of_show(self) -> None:
        is_over = self._director is not None and self._director.is_over
        if is_over and not self._has_told_of_end:
            self.get_logger().info("the show is over; the service reset plays it again")
        self._has_told_of_end = is_over

    def _start_again(self, reason: str, now: int) -> None:
        for player in self._players:
            player.start_again(reason)
        self._world.reset()
        self._scene_clock.begin(now)
        self._forget()

    def _forget(self) -> None:
        """The scene's origin has moved, so whatever holds its times must be sent again."""
        self._scene_topics.forget()
        for player in self._players:
            player.forget()

    def _pause(self) -> str:
        self._scene_clock.is_paused = True
        return "paused"

    def _resume(self) -> str:
        if self._scene_clock.is_paused and self._scene_clock.has_begun:
            self._scene_clock.advance(self.now())
            self._forget()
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
