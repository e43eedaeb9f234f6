import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ball_analysis.analysis import SPORT_BONES, analyze
from ball_analysis.report import report_data, report_text
from ball_bringup.commands.options import add_bones
from ball_motion.errors import BallError
from ball_synthesis.play import load_take


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("take", help="a motion file, or builtin:juggle or builtin:dribble")
    parser.add_argument("--sport", required=True, choices=SPORT_BONES)
    add_bones(parser)
    parser.add_argument("--plot", type=Path, metavar="PNG", help="draw the velocity curves and sections")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(options: Namespace) -> None:
    if options.plot and options.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BallError(f"{options.plot}: cannot draw this kind of file; end its name in .png, .svg or .pdf")
    analysis = analyze(load_take(options.take), options.sport, bones=options.bones)
    if options.plot:
        from ball_view.velocity_plot import plot_analysis

        plot_analysis(analysis, options.plot)
    print(json.dumps(report_data(analysis), indent=1) if options.json else report_text(analysis))
