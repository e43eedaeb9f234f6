"""--size and --camera, for every command that draws, and the progress that it shows meanwhile."""

import re
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from ball_bringup.cli import warn
from ball_view.camera import Size
from ball_view.shot import SIZE_LIMITS, VIEWS, Shot, is_within_limits

PICTURES = (".png", ".gif", ".mp4")
NAMED_SIZES = {"480p": (854, 480), "720p": (1280, 720), "1080p": (1920, 1080)}
TERMINAL_SECONDS = 0.25
"""How often a terminal's line is written anew."""
LONG_JOB_SECONDS = 10.0
LOG_LINES = 5
"""A log gets no line until a job has proved long, and then one for each fifth of it."""


def add_film_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--size",
        type=_size,
        metavar="WxH",
        help=f"of a .png, .gif or .mp4, in pixels, or {', '.join(NAMED_SIZES)}, which is the largest",
    )
    parser.add_argument(
        "--camera", type=str.lower, choices=VIEWS, help="of a .png, .gif or .mp4. Default: one that frames the play"
    )


def shot_of(options: Namespace) -> Shot:
    """Warns of what has no effect on the kind of file that is written."""
    suffix = options.output.suffix.lower()
    for name in ("size", "camera"):
        if name in options.given and suffix not in PICTURES:
            warn(f"{options.given[name]} has no effect on a {suffix} file; it is for {', '.join(PICTURES)}")
    if suffix == ".mp4" and options.size and any(side % 2 for side in options.size):
        warn("some players cannot show an .mp4 with an odd width or height; give even ones if yours does not")
    return Shot(size=options.size, camera=options.camera or "", progress=Progress(options.output))


def _size(text: str) -> Size:
    name = text.strip().lower()
    if name in NAMED_SIZES:
        return NAMED_SIZES[name]
    if sides := re.fullmatch(r"(\d{1,9}) ?[x\N{MULTIPLICATION SIGN}] ?(\d{1,9})", name):
        size = int(sides[1]), int(sides[2])
        if is_within_limits(size):
            return size
    raise ArgumentTypeError(
        f"{text!r} is not usable; give {', '.join(NAMED_SIZES)}, or WIDTHxHEIGHT with {SIZE_LIMITS}"
    )


class Progress:
    """Says on the standard error how far a film is. It is first called with none done, which starts its clock."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path = path
        self._clock = clock
        self._start = 0.0
        self._shown_at = 0.0
        self._logged_part = -1

    def __call__(self, done: int, count: int) -> None:
        now = self._clock()
        if not done:
            self._start = self._shown_at = now
            return
        seconds = now - self._start
        text = f"drawing frame {done} of {count}, {seconds * (count - done) / done:.0f} s left"
        if sys.stderr.isatty():
            if done == count or now - self._shown_at >= TERMINAL_SECONDS:
                self._shown_at = now
                print(f"{text if done < count else '':56}", end="\r", file=sys.stderr, flush=True)
        elif seconds >= LONG_JOB_SECONDS and done < count and done * LOG_LINES // count > self._logged_part:
            self._logged_part = done * LOG_LINES // count
            print(f"ball: {self._path}: {text}", file=sys.stderr, flush=True)
