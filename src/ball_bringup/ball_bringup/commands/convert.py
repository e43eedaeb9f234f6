"""`ball convert`: write a take, a bag or a video of a person in another format."""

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
from ball_motion.reading import VIDEO_SUFFIXES
from ball_motion.tracked_takes import Sample, tracked_take
from ball_synthesis.takes import load_source
from ball_view.character_glb import write_own_take


def add_arguments(parser: ArgumentParser) -> None:
    add_take(parser)
    add_rate(parser)
    add_output(parser)
    parser.add_argument("--player", metavar="NAME", help="put this player first. A .bvh holds only the first")
    parser.add_argument(
        "--pose-model",
        default="",
        metavar="TASK",
        help="MediaPipe's model, for a video. Default: in ball's data folder",
    )


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    with reserved(options.output, in_place=options.output if is_in_place(options) else None):
        performance, glb = _read(options)
    if options.player is not None:
        players = [performance.player, *performance.others]
        if options.player not in players:
            raise UnknownNameError("player", options.player, players, where=options.take)
        performance = performance.seen_by(options.player)
    write_output(performance, options, glb=glb)


def _read(options: Namespace) -> tuple[Performance, Callable[[Path], None] | None]:
    path = Path(options.take)
    if path.suffix.lower() in VIDEO_SUFFIXES:
        return _from_video(options), None
    warn_unused(options, ["pose_model"], "on anything but a video")
    return (_from_bag(options), None) if is_bag(path) else _from_take(options)


def _from_video(options: Namespace) -> Performance:
    from ball_bringup.videos import bodies_in_video

    warn_unused(options, ["map"], "on a video, which has no rig")
    samples = bodies_in_video(Path(options.take), model=options.pose_model, true_fps=options.source_fps)
    return _followed(samples, options)


def _followed(samples: list[Sample], options: Namespace) -> Performance:
    take = tracked_take(samples, options.take)
    print_warnings([take])
    return Performance(take.resampled(options.fps) if options.fps else take)


def _from_bag(options: Namespace) -> Performance:
    from ball_bringup.bags.contents import performance_of
    from ball_bringup.bags.reading import Bag
    from ball_bringup.bags.tracked_bodies import bodies_in_bag, has_only_bodies

    check_bag_input(Path(options.take))
    warn_unused(options, ["map", "source_fps"], "on a bag, whose poses are the avatar's and carry their times")
    bag = Bag(options.take)
    if has_only_bodies(bag):
        return _followed(bodies_in_bag(bag), options)
    return performance_of(bag, options.fps)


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
