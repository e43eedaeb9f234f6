"""A take may be its command's output too, but only where the new file holds all that the old one did."""

import re
from argparse import Namespace
from pathlib import Path

from ball_motion.errors import BallError
from ball_motion.formats.table import has_remarks
from ball_motion.overwriting import same_file
from ball_motion.reading import Source
from ball_motion.rig import END_SITE
from ball_motion.skeleton import JOINTS


def is_in_place(options: Namespace) -> bool:
    """Only a BVH file or a table can be written back whole."""
    take = Path(options.take).expanduser()
    suffixes = {take.suffix.lower(), options.output.suffix.lower()}
    return suffixes in ({".bvh"}, {".csv"}) and same_file(take, options.output)


def check_nothing_lost(source: Source, options: Namespace, *, adds_ball: bool) -> None:
    """`adds_ball` is for `infer`, which keeps a BVH file's rig and replaces a table's balls."""
    if lost := _what_is_lost(source, options, adds_ball=adds_ball):
        raise BallError(f"{options.output}: it is also an input, and {lost} would be lost; write to another file")


def _what_is_lost(source: Source, options: Namespace, *, adds_ball: bool) -> str | None:
    if options.ball_only:
        return "its body"
    if options.fps not in (None, source.take.fps):
        return "its own frames"
    if not source.mapped:
        if adds_ball and source.performance.balls:
            return "its ball"
        if adds_ball and (source.performance.others or source.performance.props or source.performance.held):
            return "its other players or its props"
        return "its notes or extra columns" if has_remarks(options.output) else None
    if adds_ball:
        return None
    if not all(name in (*JOINTS, END_SITE) or re.fullmatch(r"ball\d+", name) for name in source.mapped.rig.names):
        return "its own rig"
    return "its first frames" if source.mapped.first_frame else None
