"""`ball analyze`: find the contacts, sections and clips of a take."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ball_analysis.analysis import NoContactsError
from ball_analysis.contact_file import check_contacts_name, has_remarks, write_contacts
from ball_analysis.doubts import motion_doubts
from ball_analysis.report import report_data, report_text
from ball_bringup.cli import warn
from ball_bringup.commands.options import add_analysis, analysis_of, check_plot, source_of
from ball_bringup.outputs import reserved
from ball_motion.overwriting import same_file


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="YAML", help="write the contacts, to be corrected by hand")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="draw the velocity curves and sections")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(options: Namespace) -> None:
    check_plot(options.plot)
    if options.output:
        check_contacts_name(options.output)
    with reserved(options.output, options.plot, in_place=options.output if _rewrites_contacts(options) else None):
        _analyze(options)


def _rewrites_contacts(options: Namespace) -> bool:
    """Whether -o only writes the file of --contacts back, with all that it holds."""
    if not (options.output and options.contacts and same_file(options.output, options.contacts)):
        return False
    return not has_remarks(options.contacts)


def _analyze(options: Namespace) -> None:
    take = source_of(options).take
    try:
        analysis = analysis_of(take, options)
    except NoContactsError:
        if not options.json:  # What was assumed may be why.
            print("\n  ".join([take.name, *take.notes]))
        raise
    doubts = [] if options.contacts else motion_doubts(analysis)
    for doubt in doubts:
        warn(f"{take.name}: {doubt}")
    if options.output:
        write_contacts(analysis, options.output)
    if options.plot:
        from ball_view.velocity_plot import plot_analysis

        plot_analysis(analysis, options.plot)
    print(json.dumps(report_data(analysis, doubts), indent=1) if options.json else report_text(analysis))
