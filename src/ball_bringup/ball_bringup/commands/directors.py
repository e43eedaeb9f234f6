"""How `ball synth` directs each of our scenes. Any other scene is simply asked for its --moves."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from math import ceil
from pathlib import Path
from typing import Any

from ball_bringup.cli import warn
from ball_bringup.commands.options import warn_unused
from ball_character import Request, Show, World, load_scene
from ball_character.names import resolve
from ball_character.show import Step
from ball_character.state import FPS
from ball_motion.errors import BallError
from ball_motion.formats.path import read_path
from ball_motion.reading import find_takes
from ball_motion.take import Take
from ball_synthesis.looping.rounds import SEARCH_SECONDS
from ball_synthesis.performing import Director
from ball_synthesis.takes import load_source, warnings_of

LONGEST_PATH_SECONDS = 36_000.0
Direction = tuple[list[str], Director | None]


def _moves(options: Namespace) -> list[str]:
    return [move for move in options.moves.split(",") if move.strip()] if "moves" in options.given else []


def _ask_at_once(world: World, options: Namespace) -> Direction:
    if not _moves(options):
        warn_unused(options, ["power"], "without --moves")
    return _moves(options), None


@dataclass(frozen=True)
class Script:
    """`direct` gives the moves, and what asks for them unless all are asked for at once. `options` go to the skills.

    `uses` and `ignores` are the options of the command that have, or lack, an effect though its arguments say
    otherwise. `usual_seconds` is how long it plays unless the command says.
    """

    direct: Callable[[World, Namespace], Direction] = _ask_at_once
    options: dict[str, Any] = field(default_factory=dict)
    uses: tuple[str, ...] = ()
    ignores: tuple[str, ...] = ()
    follows_path: bool = False
    usual_seconds: float | None = None

    def seconds(self, options: Namespace) -> float:
        if self.usual_seconds and "seconds" not in options.given:
            return self.usual_seconds
        is_open_ended = self.follows_path or ("show" in options.given and "seconds" not in options.given)
        return LONGEST_PATH_SECONDS if is_open_ended else options.seconds


def plays_clip_files(options: Namespace) -> bool:
    """Whether the scene's default takes are files, which --map and --source-fps apply to."""
    return options.scene in ("walk", "spar", "stunt", "puppet") or (options.scene == "dribble" and bool(options.path))


def juggles_by_hand(options: Namespace) -> bool:
    """Whether the first player opens with juggling by hand, or has juggling balls to play with."""
    if options.scene in ("stunt", "push"):
        return False
    players = load_scene(options.scene).players
    first_skill = next((skill for player in players[:1] for skill in player.skills), "")
    return first_skill in ("hands", "passing") or options.ball == "juggling"


def script_for(options: Namespace) -> Script:
    name = options.scene
    if options.path and name in ("walk", "dribble") and not options.show:
        ignores = ("seconds", "power", "seed", "idle")
        return Script(_along_path, {"dribble": name == "dribble"}, ("path", "run"), ignores, follows_path=True)
    if name in ("juggle", "dribble") and options.contacts and len(options.contacts) >= max(len(options.motion), 1):
        warn_unused(options, ["bones"], "with --contacts, which names the joints")
    if name == "hands" and options.motion:
        raise BallError("hands plays no takes; to add balls to a take, use `ball infer --sport hands`")
    if name == "mirror":
        return _mirror_script(options)
    if options.show and name != "push":
        return Script(options={"pattern": options.pattern} if name == "hands" else {}, ignores=("moves", "power"))
    return {
        "hands": Script(options={"pattern": options.pattern}, ignores=("seed", "power")),
        "walk": Script(_walk_in_turn, uses=("run",), ignores=("seed",)),
        "spar": Script(_spar_in_turn, ignores=("seed",)),
        "puppet": Script(_over_equal_times, ignores=("seed", "power")),
        "touch": Script(_by_fingers, ignores=("seed",)),
        "push": Script(
            options={"reactions": options.motion},
            uses=("motion", "impulse", "at"),
            ignores=("seed", "idle", "moves", "power", "show"),
        ),
    }.get(name, Script())


def as_show(moves: list[str], world: World, options: Namespace) -> Show | None:
    """The path or the moves, if any, as steps that a loop must hold."""
    if "path" in options.given:
        gait = "run" if options.run and "run" in _skills(world)[0].moves else "walk"
        return Show(options.path, (Step((gait,), str(options.path), path=tuple(read_path(options.path) @ [1, 1j])),))
    steps = tuple(Step((move.strip(),), "--moves", power=options.power) for move in moves)
    return Show(Path("--moves"), steps) if steps else None


def _seconds_to_play(options: Namespace) -> float:
    """A loop is looked for in a longer play."""
    return 2 * (options.seconds + SEARCH_SECONDS) if options.loop else options.seconds


def _skills(world: World) -> Any:
    return next(iter(world.characters.values())).skills


def _can_run(world: World, options: Namespace) -> bool:
    if "run" not in _skills(world)[0].moves:
        warn_unused(options, ["run"], "on takes that hold no run; give takes that run with --motion")
        return False
    return options.run


def _along_path(world: World, options: Namespace) -> Direction:
    from ball_synthesis.skills.locomotion.directing import along_path, start_of
    from ball_synthesis.skills.locomotion.route import check_path

    points = read_path(options.path) @ [1, 1j]
    check_path(points, str(options.path))
    if moves := _moves(options):
        skills = _skills(load_scene("dribble").world() if options.scene == "dribble" else world)
        for move in moves:
            resolve(move, skills)  # What is no move of the scene is refused.
        warn_unused(options, ["moves"], f"on {options.scene} along a path")
    player = next(iter(world.characters.values()))
    player.home, player.home_heading = start_of(points)
    return [], along_path(world, points, run=_can_run(world, options))


def _walk_in_turn(world: World, options: Namespace) -> Direction:
    """With --run, it runs wherever it would walk."""
    from ball_synthesis.skills.locomotion.directing import in_turn

    moves = [resolve(move, _skills(world))[0][1] for move in _moves(options)]
    if all(move in ("stand", "walk", "run", "backward") or move.startswith("turn_") for move in moves):
        warn_unused(options, ["power"], "without an action, such as a jump or a kick, in --moves")
    if _can_run(world, options):
        moves = ["run" if move == "walk" else move for move in moves]
        moves = moves if "run" in moves else ["run", *moves]
    return moves, in_turn(world, moves, _seconds_to_play(options), options.power)


def _spar_in_turn(world: World, options: Namespace) -> Direction:
    from ball_synthesis.skills.locomotion.directing import in_turn

    return _moves(options), in_turn(world, _moves(options), _seconds_to_play(options), options.power)


def _over_equal_times(world: World, options: Namespace) -> Direction:
    from ball_synthesis.skills.puppet.directing import over_equal_times

    director = over_equal_times(world, _moves(options), options.seconds, options.power)
    if not options.loop:
        return _moves(options), director
    starts = [options.seconds * number for number in range(ceil(_seconds_to_play(options) / options.seconds))]

    def over_and_over(world: World) -> list[Request]:
        return [replace(request, time=start + request.time) for request in director(world) for start in starts]

    return [], over_and_over


def _mirror_script(options: Namespace) -> Script:
    """The person is a take, as a suit gives it, or else the one of the `demo` sensor."""
    if options.loop or options.show:
        option = "--loop" if options.loop else "--show"
        raise BallError(f"mirror plays only what a person does, so it cannot take {option}; leave that out")
    ignores = ("moves", "power", "idle")
    names = find_takes(options.motion)
    if not names:
        return Script(_by_demo_person, {"idle": "play"}, ignores=ignores)
    if names[1:]:
        raise BallError(f"{names[1]}: mirror follows one take; give only one")
    take = load_source(names[0], rig_map=None if options.rig else options.map, source_fps=options.source_fps).take
    for warning in warnings_of([take]):
        warn(warning)
    return Script(
        partial(_by_take, take),
        {"idle": "play"},
        uses=("motion",),
        ignores=(*ignores, "seed"),
        usual_seconds=len(take) / take.fps,
    )


def _by_take(take: Take, world: World, options: Namespace) -> Direction:
    from ball_motion.sensed_takes import sensed
    from ball_synthesis.skills.mirror.directing import by_person

    return [], by_person(sensed(take, kind="suit", rate=FPS))


def _by_demo_person(world: World, options: Namespace) -> Direction:
    from ball_synthesis.mime.person import endless_mime
    from ball_synthesis.skills.mirror.directing import by_person

    samples = endless_mime(_skills(world)[0].options["sport"], options.seed)
    return [], by_person(takewhile(lambda sample: sample[0] <= options.seconds, samples))


def _by_fingers(world: World, options: Namespace) -> Direction:
    """By the strokes of the `demo` sensor, unless moves are asked for."""
    from ball_sensors.scripted_fingers import fingers_at
    from ball_synthesis.skills.touch.directing import by_fingers

    if moves := _moves(options):
        return moves, None
    warn_unused(options, ["power"], "without --moves")
    return [], by_fingers(world, fingers_at)
