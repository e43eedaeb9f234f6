"""Options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ball_analysis.analysis import SPORT_BONES, Analysis, analyze, interaction_joints
from ball_analysis.contact_file import read_contacts
from ball_bringup.cli import warn
from ball_bringup.commands.film_options import add_film_options, shot_of
from ball_bringup.outputs import DRAWING_BODIES, GLB_SUFFIXES, SUFFIXES, write
from ball_bringup.scenes import print_warnings
from ball_character import Argument
from ball_motion.errors import BallError
from ball_motion.performance import Performance
from ball_motion.reading import Source
from ball_motion.retarget.map_file import read_rig_map
from ball_motion.rig import Rig
from ball_motion.take import Take
from ball_synthesis.takes import GENERATED, load_source
from ball_view.figures import BUILDS
from ball_view.pictures import FASTEST_GIF_FPS


def checked(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """A launch argument's parser, for argparse."""

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as wanted:
            raise ArgumentTypeError(f"{text!r} is not usable; give {wanted}") from None

    return convert


def within(kind: type, low: float, high: float) -> Callable[[str], Any]:
    """A parser of an int or a float between two limits."""
    return checked(Argument("", kind(low), "", within=(low, high)).parse)


def warn_unused(options: Namespace, names: Iterable[str], when: str) -> None:
    """Warn of each of these options that was given. `when` ends the sentence "it has no effect"."""
    for name in names:
        if name in options.given:
            warn(f"{options.given[name]} has no effect {when}")


def add_reading(parser: ArgumentParser) -> None:
    parser.add_argument("--map", metavar="YAML", help="a YAML file that overrides what is guessed about a rig")
    parser.add_argument(
        "--source-fps", type=within(float, 0.5, 10_000), help="the takes' true frame rate. Default: what each file says"
    )


def check_reading(options: Namespace, takes: Sequence[str], *, map_is_used: bool = False) -> None:
    """Warns of --map and --source-fps where none of the takes is read by them."""
    files = [name for name in takes if name not in GENERATED]
    if options.map and not map_is_used and all(name.lower().endswith(".csv") for name in files):
        read_rig_map(Path(options.map))  # What is no map at all is refused.
        warn_unused(options, ["map"], "on a table or a built-in take, which is on the avatar already")
    if not files:
        warn_unused(options, ["source_fps"], "on a built-in take")


def add_take(parser: ArgumentParser) -> None:
    parser.add_argument("take", help="a motion file, or a name such as builtin:juggle, pybullet:walk or cmu:06_10")
    add_reading(parser)


def source_of(options: Namespace) -> Source:
    source = load_source(options.take, rig_map=options.map, source_fps=options.source_fps)
    check_reading(options, [options.take])
    print_warnings([source.take])
    return source


def print_take_warnings(options: Namespace, takes: Iterable[str], *, rig_map: str | None) -> None:
    """Print the takes' warnings, for a loader that does not hand back the takes that it has read."""
    print_warnings(load_source(name, rig_map=rig_map, source_fps=options.source_fps).take for name in takes)


def add_bones(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bones", nargs="+", default=[], help="interaction bones: feet, knees, head, chest, hands, left_foot, ..."
    )


def add_analysis(parser: ArgumentParser) -> None:
    add_take(parser)
    parser.add_argument("--sport", required=True, choices=SPORT_BONES)
    add_bones(parser)
    parser.add_argument("--contacts", type=Path, metavar="YAML", help="use these contacts instead of finding them")


def analysis_of(take: Take, options: Namespace) -> Analysis:
    if options.contacts:
        interaction_joints(options.sport, options.bones)  # Unknown bones are refused all the same.
        warn_unused(options, ["bones"], "with --contacts, which names the joints")
        return read_contacts(options.contacts, take, options.sport)
    return analyze(take, options.sport, bones=options.bones)


def add_rate(parser: ArgumentParser) -> None:
    parser.add_argument("--fps", type=within(float, 1, 1000), help="the output's frame rate. Default: the take's own")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help=f"its ending picks the format: {', '.join(SUFFIXES)}"
    )
    parser.add_argument("--ball-only", action="store_true", help="leave the body out")
    parser.add_argument("--build", type=str.lower, choices=BUILDS, help="of our own body, in a .glb or a picture")
    add_film_options(parser)


def write_output(
    performance: Performance,
    options: Namespace,
    *,
    rig: Callable[[], Rig] | None = None,
    glb: Callable[[Path], None] | None = None,
) -> None:
    """Write a performance as the options of `add_output` and --fps ask. `rig` and `glb` are as for `outputs.write`."""
    if options.build:
        performance = _with_build(performance, options, has_own_bones=glb is not None)
    film_fps = options.fps if "fps" in options.given else None
    if film_fps and film_fps > FASTEST_GIF_FPS and options.output.suffix.lower() == ".gif":
        warn(f"a GIF plays at {FASTEST_GIF_FPS:g} frames a second at most; write an .mp4 for --fps {film_fps:g}")
    shot = shot_of(options)
    write(performance, options.output, ball_only=options.ball_only, rig=rig, glb=glb, film_fps=film_fps, shot=shot)


def _with_build(performance: Performance, options: Namespace, *, has_own_bones: bool) -> Performance:
    suffix = options.output.suffix.lower()
    users = {*performance.characters, *([""] if has_own_bones and suffix in GLB_SUFFIXES else [])}
    ours = [who for who in performance.takes if who not in users]
    if options.ball_only or suffix not in DRAWING_BODIES:
        warn_unused(options, ["build"], "on a file that holds no body's surface; it is for .glb and pictures")
    elif not ours:
        warn_unused(options, ["build"], "on a rig of your own")
    return replace(performance, builds=dict.fromkeys(ours, options.build))


def check_plot(path: Path | None) -> None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BallError(f"{path}: cannot draw this kind of file; end its name in .png, .svg or .pdf")
