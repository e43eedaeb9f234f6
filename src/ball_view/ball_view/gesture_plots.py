"""Pictures of the shipped gestures, and of how well gestures are told apart."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

import numpy as np

from ball_analysis.gestures.shapes import SHAPES
from ball_motion.files import printable, written_whole
from ball_motion.rotations import Array


def shapes_svg(lit: str = "", *, columns: int = 5) -> str:
    """Each gesture from its dot to its arrow, as the person who draws it sees it. The `lit` one stands out."""
    cells = []
    for place, (name, parts) in enumerate(SHAPES.items()):
        line = np.concatenate([part[:: 2 if len(parts) == 1 else 40] for part in parts]).conj() * 24 + 50 + 36j
        way = (line[-1] - line[-2]) / abs(line[-1] - line[-2])
        head = line[-1] + way * np.array([2, -10 + 6j, -10 - 6j])
        line_points, head_points = (" ".join(f"{p.real:.1f},{p.imag:.1f}" for p in points) for points in (line, head))
        words = name.replace("_c", "|c").replace("_", " ").split("|")
        cells.append(
            f'<g transform="translate({place % columns * 100},{place // columns * 100})">'
            f'<rect x="2" y="2" width="96" height="96" rx="8" fill="{"#ffd84d" if name == lit else "#eef1f7"}"/>'
            f'<polyline points="{line_points}" fill="none" stroke="#223" stroke-width="3" stroke-linejoin="round"/>'
            f'<circle cx="{line[0].real:.1f}" cy="{line[0].imag:.1f}" r="5" fill="#2a6fd6"/>'
            f'<polygon points="{head_points}" fill="#223"/>'
            + "".join(f'<text x="50" y="{80 + 12 * row}">{escape(text)}</text>' for row, text in enumerate(words))
            + "</g>"
        )
    box = f"0 0 {100 * columns} {100 * -(-len(cells) // columns)}"
    font = 'font-family="sans-serif" font-size="11.5"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" {font} text-anchor="middle">{"".join(cells)}</svg>\n'
    )


def plot_evaluation(pairs: Array, curves: Mapping[str, Mapping[str, Mapping[float, float]]], path: Path) -> None:
    """The confusion matrix of (true, given) labels, and for each quantity in `curves` its lines of percent correct."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.5 + 4.5 * len(curves), 6), layout="constrained")
    widths = [1.5] + [1] * len(curves)
    matrix, *others = figure.subplots(1, len(widths), gridspec_kw={"width_ratios": widths}, squeeze=False)[0]
    labels = sorted(set(pairs.ravel()), key=lambda label: label.zfill(9) if label.isdigit() else label)
    counts = np.zeros((len(labels), len(labels)))
    np.add.at(counts, tuple(np.vectorize(labels.index)(pairs).T), 1)
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    matrix.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=10)
    for row, column in np.argwhere(shares >= 1):
        colour = "white" if shares[row, column] > 40 else "black"
        matrix.text(column, row, f"{shares[row, column]:.0f}", ha="center", va="center", size=7, color=colour)
    matrix.set_xticks(range(len(labels)), labels, rotation=90, parse_math=False)
    matrix.set_yticks(range(len(labels)), labels, parse_math=False)
    matrix.set(xlabel="named as", ylabel="performed", title="percent of each gesture")
    for axes, (quantity, lines) in zip(others, curves.items()):
        for name, line in lines.items():
            axes.plot(list(line), list(line.values()), "o-", label=printable(name))
        axes.set(xlabel=quantity, ylabel="percent correct", xscale="log", ylim=(None, 100))
        axes.set_xticks(list(line), [f"{value:g}" for value in line])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.legend()
    with written_whole(path) as scratch:
        figure.savefig(scratch, dpi=100)
