"""The elbows' bend and torque over an exercise, and left against right."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ball_motion.files import written_whole
from ball_motion.rotations import Array


def plot_exercise(times: Array, bends: Array, torques: Array, figures: dict[str, Array], path: Path) -> None:
    figure = Figure(figsize=(11, 6), layout="constrained")
    shown = ["repetitions", "range_deg", "work_j"]
    axes = figure.subplot_mosaic([["bend"] * 3, ["torque"] * 3, shown])  # type: ignore[list-item]
    for side, (name, colour) in enumerate((("left", "tab:red"), ("right", "tab:blue"))):
        axes["bend"].plot(times, np.degrees(bends[:, side]), color=colour, label=name, linewidth=1)
        axes["torque"].plot(times, torques[:, side], color=colour, linewidth=1)
        for key in shown:
            axes[key].bar_label(axes[key].barh(name, figures[key][side], color=colour), fmt="%.3g", label_type="center")
            axes[key].set_title(key.replace("_deg", " (degrees)").replace("_j", " (J)"))
    axes["bend"].set(ylabel="elbow bend (degrees)", title="Estimates from the avatar's pose; not medical measurements")
    axes["torque"].set(ylabel="elbow torque (N m)", xlabel="time (s)")
    axes["bend"].legend(loc="upper right", ncol=2)
    with written_whole(path) as scratch:
        figure.savefig(scratch, dpi=100)
