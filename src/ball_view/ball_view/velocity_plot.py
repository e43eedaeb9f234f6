"""The paper's figure 2: the interaction bones' vertical velocity, with the sections found in it."""

from pathlib import Path

from matplotlib.figure import Figure

from ball_analysis.analysis import Analysis
from ball_analysis.touches import height_curve
from ball_motion.files import printable, written_whole

_COLOURS = {"l": "tab:red", "r": "tab:blue", "h": "tab:green"}


def plot_analysis(analysis: Analysis, path: Path) -> None:
    take = analysis.take
    figure = Figure(figsize=(min(max(take.times[-1] * 0.9, 9), 40), 5), layout="constrained")
    curves, bars = figure.subplots(2, sharex=True, gridspec_kw={"height_ratios": [4, 1]})
    velocities = {joint: height_curve(take, joint)[1] for joint in analysis.joints}
    for joint, velocity in velocities.items():
        faint = {"alpha": 0.35, "linestyle": "--"} if joint.endswith("knee") else {}
        curves.plot(take.times, velocity, color=_COLOURS[joint[0]], linewidth=1, label=joint, **faint)
    for touch in analysis.touches:
        colour = _COLOURS[touch.joint[0]]
        velocity = velocities[touch.joint]
        frames = [touch.first, touch.last]
        if touch.first == touch.last:
            near = slice(max(touch.first - round(0.4 * take.fps), 0), touch.first + round(0.4 * take.fps))
            frames += [near.start + int(velocity[near].argmax()), near.start + int(velocity[near].argmin())]
            curves.axvline(take.times[touch.first], color=colour, linestyle=":")
        curves.plot(take.times[frames], velocity[frames], "o", color=colour, markersize=4)
        bars.plot(take.times[frames[:2]], [2, 2], color=colour, linewidth=7, marker="|", solid_capstyle="butt")
        curves.text(
            take.times[touch.last],
            0.99,
            touch.move,
            rotation=90,
            va="top",
            ha="right",
            size=8,
            transform=curves.get_xaxis_transform(),
        )
    for row, sections, colour in ((1, analysis.detached, "0.6"), (0, analysis.stands, "black")):
        for section in sections:
            bars.plot(take.times[list(section)], [row, row], color=colour, linewidth=7, solid_capstyle="butt")
    curves.axhline(0, color="0.5", linewidth=0.5)
    curves.set_ylabel("vertical velocity (m/s)")
    curves.set_title(printable(Path(take.name).name), parse_math=False)
    curves.legend(loc="lower right", ncol=5)
    bars.set(
        yticks=[0, 1, 2], yticklabels=["stand", "detached", "hit or attached"], ylim=(-0.6, 2.6), xlabel="time (s)"
    )
    with written_whole(path) as scratch:
        figure.savefig(scratch, dpi=100)
