"""`ball infer`: add a ball to a take that was captured without one."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from ball_analysis.doubts import ball_doubts, motion_doubts
from ball_analysis.inference import infer
from ball_bringup.cli import warn
from ball_bringup.commands.in_place import check_nothing_lost, is_in_place
from ball_bringup.commands.options import add_analysis, add_output, add_rate, analysis_of, source_of, write_output
from ball_bringup.commands.own_bodies import check_vrm, skinned_document, with_own_character
from ball_bringup.outputs import check_output, reserved
from ball_motion.errors import BallError
from ball_motion.retarget.onto_rig import source_with_balls
from ball_view.character_glb import write_own_take


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis(parser)
    add_rate(parser)
    add_output(parser)


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    with reserved(options.output, in_place=options.output if is_in_place(options) else None):
        _infer(options)


def _infer(options: Namespace) -> None:
    document = skinned_document(options)
    source = source_of(options)
    source, character = with_own_character(source, options) if document else (source, None)
    check_vrm(options, character)
    if options.fps and source.mapped and options.output.suffix.lower() == ".bvh":
        raise BallError(f"{options.output}: a BVH keeps its source's frames; leave out --fps")
    if is_in_place(options):
        check_nothing_lost(source, options, adds_ball=True)
    analysis = analysis_of(source.take, options)
    own = source.performance.resampled(options.fps) if options.fps else source.performance
    fingers = {"": own.fingers[""]} if "" in own.fingers else {}
    performance = replace(infer(analysis, fps=options.fps), fingers=fingers, characters=own.characters)
    doubts = [] if options.contacts else motion_doubts(analysis)
    for doubt in doubts or ball_doubts(analysis, performance):  # The ball of a doubted take needs no second warning.
        warn(f"{source.take.name}: {doubt}")
    rig = partial(source_with_balls, source.mapped, performance.balls) if source.mapped else None
    glb = partial(write_own_take, character, source.mapped, performance) if character and source.mapped else None
    write_output(performance, options, rig=rig, glb=glb)
