from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ball_bringup.arguments import ARGUMENTS
from ball_bringup.cli import warn
from ball_bringup.commands.options import (
    add_bones,
    add_output,
    add_reading,
    check_reading,
    checked,
    print_take_warnings,
    warn_unused,
    within,
    write_output,
)
from ball_bringup.outputs import check_output, reserved
from ball_bringup.scenes import print_warnings
from ball_motion.errors import BallError
from ball_motion.formats.path import read_path
from ball_motion.hands import USUAL_SPACING
from ball_motion.overwriting import check_input
from ball_motion.performance import Performance
from ball_motion.reading import find_takes, read_source
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.retarget.onto_rig import performed_by
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_physics.anatomy import USUAL_KG
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.play import load_library, load_source, perform
from ball_synthesis.skills.clips.sequencer import POWER_RANGE, Sequencer
from ball_synthesis.skills.hands.play import juggle_pattern
from ball_synthesis.skills.hands.settings import Settings
from ball_synthesis.skills.recovery.play import PUSHED_AT, pushed
from ball_synthesis.skills.recovery.reactions import Reactions
from ball_synthesis.skills.recovery.responder import Responder
from ball_synthesis.stunts import stunt

if TYPE_CHECKING:
    from ball_synthesis.skills.locomotion.motion_graph import MotionGraph

FOR_EVERY_SCENE = ("output", "ball_only", "fps", "motion", "map", "source_fps", "rig")


@dataclass(frozen=True)
class Scene:
    """`options` are those that `play` uses, beside FOR_EVERY_SCENE. With `reads_clips`, its default takes are files,
    which --map and --source-fps apply to."""

    play: Callable[[Namespace, Skeleton | None], Performance]
    options: tuple[str, ...]
    reads_clips: bool = False


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scene", choices=SCENES)
    parser.add_argument("--pattern", default="3", help="hands: a siteswap, such as 531")
    parser.add_argument(
        "--spacing", type=checked(ARGUMENTS["spacing"].parse), default=USUAL_SPACING, help="hands: in metres"
    )
    parser.add_argument("--motion", nargs="+", default=[], metavar="PATH", help=ARGUMENTS["motion"].description)
    add_reading(parser)
    add_bones(parser)
    parser.add_argument("--contacts", nargs="+", default=[], metavar="YAML", help=ARGUMENTS["contacts"].description)
    parser.add_argument("--rig", metavar="FILE", help="play with this rig's proportions, and write a BVH on its joints")
    parser.add_argument(
        "--seconds",
        type=within(float, 0.05, 36000),
        default=10.0,
        help="default: 10. A path or a stunt takes as long as it needs",
    )
    parser.add_argument("--path", type=Path, metavar="CSV", help="walk or dribble: x and y, in metres")
    parser.add_argument(
        "--impulse", type=checked(_vector), default=_vector("-50,0,0"), metavar="X,Y,Z", help="push: in N s"
    )
    parser.add_argument("--at", default="chest", help="push: the body part")
    parser.add_argument("--mass", type=checked(ARGUMENTS["mass"].parse), default=USUAL_KG, help="push, puppet: in kg")
    parser.add_argument("--run", action="store_true", help="walk: run instead")
    parser.add_argument("--turns", type=within(int, 0, 6), help="stunt: whole turns in the air")
    parser.add_argument(
        "--power", type=within(float, *POWER_RANGE), default=1.0, help="of a stunt or of --moves: 1 is as captured"
    )
    parser.add_argument("--moves", default="", metavar="A,B", help="moves to play first, in order")
    parser.add_argument(
        "--seed", type=checked(ARGUMENTS["seed"].parse), default=0, help="juggle, dribble: seeds every choice"
    )
    parser.add_argument("--fps", type=within(float, 1, 1000), default=60.0, help="default: 60")
    parser.add_argument("--height", type=checked(ARGUMENTS["height"].parse), help=ARGUMENTS["height"].description)
    add_output(parser)


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    follows_path = options.path and options.scene in ON_A_PATH
    scene = ON_A_PATH[options.scene] if follows_path else SCENES[options.scene]
    with reserved(options.output):
        rig = read_source(options.rig, rig_map=options.map) if options.rig else None
        takes = find_takes(options.motion)
        if takes or not scene.reads_clips:
            check_reading(options, takes, map_is_used=bool(rig and rig.mapped))
        unused = [name for name in options.given if name not in (*FOR_EVERY_SCENE, *scene.options)]
        for file in filter(None, [options.path, *options.contacts]):  # Even where the scene does not read them.
            check_input(file)
        warn_unused(options, unused, f"on {options.scene} along a path" if follows_path else f"on {options.scene}")
        performance = scene.play(options, rig.take.skeleton if rig else None)
    onto_rig = partial(performed_by, rig.mapped, performance) if rig and rig.mapped else None
    write_output(performance, options, rig=onto_rig)


def _moves(options: Namespace) -> list[str]:
    return [move for move in options.moves.split(",") if move.strip()]


def _warned(performance: Performance) -> Performance:
    """Prints what was asked of it and not met."""
    for warning in performance.take.warnings:
        warn(warning)
    return performance


def _clips(options: Namespace, skeleton: Skeleton | None) -> Performance:
    library = load_library(
        options.scene,
        options.motion,
        bones=options.bones,
        contacts=options.contacts,
        rig_map=None if skeleton else options.map,
        source_fps=options.source_fps,
        skeleton=skeleton,
    )
    print_warnings(library.takes)
    if len(options.contacts) >= len(library.takes):
        warn_unused(options, ["bones"], "with --contacts, which names the joints")
    if not _moves(options):
        warn_unused(options, ["power"], "without --moves")
    performance = perform(
        library,
        options.seconds,
        moves=_moves(options),
        seed=options.seed,
        fps=options.fps,
        height=options.height if options.scene == "juggle" else None,
        power=options.power,
    )
    return _warned(performance)


def _hands(options: Namespace, skeleton: Skeleton | None) -> Performance:
    if skeleton or options.motion:
        raise BallError(
            "hands is played by the standard avatar; to add balls to a take, use `ball infer --sport hands`"
        )
    height = options.height or Settings().height
    return _warned(
        juggle_pattern(options.pattern, options.seconds, fps=options.fps, height=height, spacing=options.spacing)
    )


def _load_graph(options: Namespace, skeleton: Skeleton | None) -> "MotionGraph":
    from ball_synthesis.skills.locomotion.loading import load_graph

    rig_map = None if skeleton else options.map
    print_take_warnings(options, find_takes(options.motion), rig_map=rig_map)
    graph = load_graph(options.scene, options.motion, rig_map=rig_map, source_fps=options.source_fps, skeleton=skeleton)
    if "run" not in graph.parts and options.scene != "spar":
        warn_unused(options, ["run"], "on takes that hold no run; give takes that run with --motion")
    return graph


def _along_path(options: Namespace, skeleton: Skeleton | None) -> Performance:
    from ball_synthesis.skills.locomotion.play import walk_path
    from ball_synthesis.skills.locomotion.walker import Walker

    points = read_path(options.path)
    graph = _load_graph(options, skeleton)
    dribbles = options.scene == "dribble"
    if moves := _moves(options):
        player = Sequencer(load_library("dribble"), options.seed) if dribbles else Walker(graph)
        for move in moves:
            player.resolve(move)  # What is no move of the scene is refused.
        warn_unused(options, ["moves"], f"on {options.scene} along a path")
    return walk_path(graph, points, run=options.run, dribble=dribbles, fps=options.fps, name=str(options.path))


def _graph(options: Namespace, skeleton: Skeleton | None) -> Performance:
    from ball_synthesis.skills.locomotion.play import play_moves

    graph = _load_graph(options, skeleton)
    moves = _moves(options)
    if options.scene == "walk":
        moves = _walking_moves(options, graph)
    spar = options.scene == "spar"
    return _warned(play_moves(graph, options.seconds, moves, spar=spar, power=options.power, fps=options.fps))


def _walking_moves(options: Namespace, graph: "MotionGraph") -> list[str]:
    """With --run, it runs wherever it would walk."""
    from ball_synthesis.skills.locomotion.walker import TURNS, Walker

    moves = list(map(Walker(graph).resolve, _moves(options)))
    if set(moves) <= {"stand", *graph.parts, *TURNS}:
        warn_unused(options, ["power"], "without an action, such as a jump or a kick, in --moves")
    if not (options.run and "run" in graph.parts):
        return moves
    moves = ["run" if move == "walk" else move for move in moves]
    return moves if "run" in moves else ["run", *moves]


def _vector(text: str) -> Array:
    try:
        return np.array([float(word) for word in text.split(",")]).reshape(3)
    except ValueError:
        raise ValueError("three numbers, as 50,0,0") from None


def _push(options: Namespace, skeleton: Skeleton | None) -> Performance:
    """Its takes are of people being pushed."""
    takes = [
        load_source(name, rig_map=options.map, source_fps=options.source_fps).take
        for name in find_takes(options.motion)
    ]
    print_warnings(takes)
    if options.seconds <= PUSHED_AT:
        warn(f"the push comes after {PUSHED_AT:g} s, so it is not shown; give more seconds")
    responder, standing = Responder(Reactions([take.resampled(60) for take in takes]), options.mass), standing_take()
    standing = on_skeleton(standing, skeleton or standing.skeleton)
    return pushed(standing, responder, [(PUSHED_AT, options.at, options.impulse)], options.seconds, options.fps)[0]


def _puppet(options: Namespace, skeleton: Skeleton | None) -> Performance:
    from ball_synthesis.skills.puppet.puppeteer import Puppeteer

    print_take_warnings(options, find_takes(options.motion), rig_map=options.map)
    puppeteer = Puppeteer(
        options.motion, options.mass, rig_map=options.map, source_fps=options.source_fps, skeleton=skeleton
    )
    return puppeteer.perform(options.seconds, _moves(options), options.fps)


def _touch(options: Namespace, _: Skeleton | None) -> Performance:
    """By the strokes of the `demo` sensor."""
    from ball_sensors.scripted_fingers import fingers_at
    from ball_synthesis.skills.touch.models import load_models
    from ball_synthesis.skills.touch.offline import touched

    if options.output.suffix.lower() != ".bvh":
        warn_unused(options, ["rig"], "on touch, unless the output is a .bvh")
    print_take_warnings(options, find_takes(options.motion), rig_map=options.map)
    models = load_models(options.motion, rig_map=options.map, source_fps=options.source_fps)
    return touched(models, fingers_at, options.seconds, options.fps)


def _stunt(options: Namespace, skeleton: Skeleton | None) -> Performance:
    name, *others = find_takes(options.motion) or ["pybullet:backflip"]
    if others:
        raise BallError(f"{others[0]}: a stunt is made from one take; give only one")
    take = load_source(name, rig_map=None if skeleton else options.map, source_fps=options.source_fps).take
    print_warnings([take])
    return Performance(
        stunt(on_skeleton(take, skeleton or take.skeleton), power=options.power, turns=options.turns).resampled(
            options.fps
        )
    )


_CLIP_OPTIONS = ("seconds", "moves", "power", "seed", "bones", "contacts")
SCENES = {
    "juggle": Scene(_clips, (*_CLIP_OPTIONS, "height")),
    "dribble": Scene(_clips, _CLIP_OPTIONS),
    "hands": Scene(_hands, ("seconds", "pattern", "spacing", "height")),
    "walk": Scene(_graph, ("seconds", "moves", "power", "run"), reads_clips=True),
    "spar": Scene(_graph, ("seconds", "moves", "power"), reads_clips=True),
    "stunt": Scene(_stunt, ("power", "turns"), reads_clips=True),
    "push": Scene(_push, ("seconds", "impulse", "at", "mass")),
    "puppet": Scene(_puppet, ("seconds", "moves", "mass"), reads_clips=True),
    "touch": Scene(_touch, ("seconds",)),
}
ON_A_PATH = dict.fromkeys(("walk", "dribble"), Scene(_along_path, ("path", "run", "moves"), reads_clips=True))
