from argparse import ArgumentParser, Namespace

from ball_bringup.arguments import ARGUMENTS
from ball_bringup.commands.options import add_bones, add_output, checked, within
from ball_bringup.outputs import writer_for
from ball_bringup.scenes import load_scene
from ball_synthesis.play import HEIGHT, load_library, perform


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scene", help="juggle or dribble")
    parser.add_argument(
        "--motion", nargs="+", action="extend", default=[], metavar="PATH", help=ARGUMENTS["motion"].description
    )
    add_bones(parser)
    parser.add_argument("--seconds", type=within(float, 0.05, 36000), default=10.0, help="default: 10")
    parser.add_argument("--moves", default="", metavar="A,B", help="moves to play first, in order")
    parser.add_argument("--seed", type=checked(ARGUMENTS["seed"].parse), default=0)
    parser.add_argument("--fps", type=within(float, 1, 1000), default=60.0, help="default: 60")
    parser.add_argument(
        "--height", type=checked(ARGUMENTS["height"].parse), default=HEIGHT, help=ARGUMENTS["height"].description
    )
    add_output(parser)


def run(options: Namespace) -> None:
    sport, write = load_scene(options.scene)["parameters"]["sport"], writer_for(options.output)
    library = load_library(sport, options.motion, bones=options.bones)
    moves = [move for move in options.moves.split(",") if move.strip()]
    write(
        perform(library, options.seconds, moves=moves, seed=options.seed, fps=options.fps, height=options.height),
        options.output,
    )
