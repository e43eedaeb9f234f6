"""`ball convert`: write a take or a bag in another format."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ball_bringup.bags.inputs import is_bag
from ball_bringup.commands.in_place import check_nothing_lost, is_in_place
from ball_bringup.commands.options import add_output, add_rate, add_take, check_reading, warn_unused, write_output
from ball_bringup.commands.own_bodies import check_vrm, skinned_document, with_own_character
from ball_bringup.outputs import check_bag_input, check_output, reserved
from ball_bringup.scenes import print_warnings
from ball_motion.errors import UnknownNameError
from ball_motion.performance import Performance
from ball_synthesis.takes import load_source
from ball_view.character_glb import write_own_take


def add_arguments(parser: ArgumentParser) -> None:
    add_take(parser)
    add_rate(parser)
    add_output(parser)
    parser.add_argument("--player", metavar="NAME", help="put this player first. A .bvh holds only the first")


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    with reserved(options.output, in_place=options.output if is_in_place(options) else None):
        performance, glb = (_from_bag(options), None) if is_bag(Path(options.take)) else _from_take(options)
    if options.player is not None:
        players = [performance.player, *performance.others]
        if options.player not in players:
            raise UnknownNameError("player", options.player, players, where=options.take)
        performance = performance.seen_by(options.player)
    write_output(performance, options, glb=glb)


def _from_bag(options: Namespace) -> Performance:
    from ball_bringup.bags.contents import performance_of
    from ball_bringup.bags.reading import Bag

    check_bag_input(Path(options.take))
    warn_unused(options, ["map", "source_fps"], "on a bag, whose poses are the avatar's and carry their times")
    return performance_of(Bag(options.take), options.fps)


def _from_take(options: Namespace) -> tuple[Performance, Callable[[Path], None] | None]:
    """Also return what writes a skinned take with its own keys, unless its frames are to change."""
    document = skinned_document(options)
    source = load_source(options.take, rig_map=options.map, source_fps=options.source_fps)
    check_reading(options, [options.take])
    print_warnings([source.performance.take])
    if is_in_place(options):
        check_nothing_lost(source, options, adds_ball=False)
    source, character = with_own_character(source, options) if document else (source, None)
    check_vrm(options, character)
    if options.fps:
        return source.performance.resampled(options.fps), None
    if character and source.mapped and not options.source_fps:
        return source.performance, partial(write_own_take, character, source.mapped, None)
    return source.performance, None
