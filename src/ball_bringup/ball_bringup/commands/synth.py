from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import numpy as np

from ball_bringup.arguments import ARGUMENTS
from ball_bringup.commands.options import add_bones, add_output, add_reading, checked, within
from ball_bringup.outputs import check_output, write
from ball_bringup.scenes import print_warnings
from ball_motion.errors import BallError
from ball_motion.formats.path import read_path
from ball_motion.hands import USUAL_SPACING
from ball_motion.performance import Performance
from ball_motion.reading import find_takes, read_source
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.retarget.onto_rig import performed_by
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_physics.anatomy import USUAL_KG
from ball_synthesis.hands.play import juggle_pattern
from ball_synthesis.hands.settings import Settings
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.play import HEIGHT, load_library, load_source, perform
from ball_synthesis.responses.play import PUSHED_AT, pushed
from ball_synthesis.responses.reactions import Reactions
from ball_synthesis.responses.responder import Responder
from ball_synthesis.sequencer import POWER_RANGE
from ball_synthesis.stunts import stunt


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scene", choices=SCENES)
    parser.add_argument("--pattern", default="3", help="hands: a siteswap, such as 531")
    parser.add_argument(
        "--spacing", type=checked(ARGUMENTS["spacing"].parse), default=USUAL_SPACING, help="hands: in metres"
    )
    parser.add_argument(
        "--motion", nargs="+", action="extend", default=[], metavar="PATH", help=ARGUMENTS["motion"].description
    )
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
    parser.add_argument("--run", action="store_true", help="run the path")
    parser.add_argument("--turns", type=within(int, 0, 6), help="stunt: whole turns in the air")
    parser.add_argument("--power", type=within(float, *POWER_RANGE), default=1.0, help="stunt, spar: 1 is as captured")
    parser.add_argument("--moves", default="", metavar="A,B", help="moves to play first, in order")
    parser.add_argument("--seed", type=checked(ARGUMENTS["seed"].parse), default=0)
    parser.add_argument("--fps", type=within(float, 1, 1000), default=60.0, help="default: 60")
    parser.add_argument("--height", type=checked(ARGUMENTS["height"].parse), help=ARGUMENTS["height"].description)
    add_output(parser)


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    rig = read_source(options.rig, rig_map=options.map) if options.rig else None
    performance = SCENES[options.scene](options, rig.take.skeleton if rig else None)
    onto_rig = partial(performed_by, rig.mapped, performance) if rig and rig.mapped else None
    write(performance, options.output, ball_only=options.ball_only, rig=onto_rig)


def _clips(options: Namespace, skeleton: Skeleton | None) -> Performance:
    if options.path and options.scene == "dribble":
        return _graph(options, skeleton)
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
    moves = [move for move in options.moves.split(",") if move.strip()]
    return perform(
        library, options.seconds, moves=moves, seed=options.seed, fps=options.fps, height=options.height or HEIGHT
    )


def _hands(options: Namespace, skeleton: Skeleton | None) -> Performance:
    if skeleton or options.motion:
        raise BallError(
            "hands is played by the standard avatar; to add balls to a take, use `ball infer --sport hands`"
        )
    height = options.height or Settings().height
    return juggle_pattern(options.pattern, options.seconds, fps=options.fps, height=height, spacing=options.spacing)


def _graph(options: Namespace, skeleton: Skeleton | None) -> Performance:
    from ball_synthesis.graph.loading import load_graph
    from ball_synthesis.graph.play import play_moves, walk_path

    points = read_path(options.path) if options.path and options.scene != "spar" else None
    graph = load_graph(
        options.scene,
        options.motion,
        rig_map=None if skeleton else options.map,
        source_fps=options.source_fps,
        skeleton=skeleton,
    )
    if points is not None:
        return walk_path(
            graph, points, run=options.run, dribble=options.scene == "dribble", fps=options.fps, name=str(options.path)
        )
    moves = [move for move in options.moves.split(",") if move.strip()]
    return play_moves(graph, options.seconds, moves, spar=options.scene == "spar", power=options.power, fps=options.fps)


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
    responder, standing = Responder(Reactions([take.resampled(60) for take in takes]), options.mass), standing_take()
    standing = on_skeleton(standing, skeleton or standing.skeleton)
    return pushed(standing, responder, [(PUSHED_AT, options.at, options.impulse)], options.seconds, options.fps)[0]


def _puppet(options: Namespace, _: Skeleton | None) -> Performance:
    from ball_synthesis.puppetry import Puppeteer

    puppeteer = Puppeteer(options.motion, options.mass, rig_map=options.map, source_fps=options.source_fps)
    return puppeteer.perform(options.seconds, [move for move in options.moves.split(",") if move.strip()], options.fps)


def _touch(options: Namespace, _: Skeleton | None) -> Performance:
    """By the strokes of the `demo` sensor."""
    from ball_sensors.scripted_fingers import fingers_at
    from ball_synthesis.touch.models import load_models
    from ball_synthesis.touch.offline import touched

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


SCENES = {
    "juggle": _clips,
    "dribble": _clips,
    "hands": _hands,
    "walk": _graph,
    "spar": _graph,
    "stunt": _stunt,
    "push": _push,
    "puppet": _puppet,
    "touch": _touch,
}
