"""How well the ball meets a character's mesh, and its soles the floor, in the GLB files that `ball synth` writes.

python benchmarks/characters.py [--scenes juggle,dribble] [FILE ...]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

from ball_bringup.cli import run as ball
from ball_motion.formats.table import read_table
from ball_motion.skeleton import INDEX
from characters import write_character
from played_glb import PlayedGlb

DESIGNS = {
    "T": {},
    "arms down": {"rest": "down"},
    "awkward": {"rest": "bent", "axes": "any", "centimetres": True, "twist_bones": True, "slouched": True},
    "stout": {"rest": "A", "girth": 1.5, "shoes": 1.5, "head": 1.6},
    "child": {"rest": "A", "size": 0.6, "head": 1.5},
}
MOVES = {"juggle": ["--moves", "left_instep,right_knee,head,chest,left_knee,right_instep"]}
MOST_TOUCHES = 60


def measure(character: Path, scene: str, folder: Path) -> str:
    command = ["synth", scene, "--rig", str(character), *MOVES.get(scene, ()), "--seconds", "10", "-o"]
    if ball([*command, str(folder / "out.glb")]) or ball([*command, str(folder / "out.csv")]):
        return "refused"
    played = PlayedGlb(folder / "out.glb")
    table = read_table(folder / "out.csv")
    gaps: dict[str, list[float]] = {}
    for number, track in enumerate(table.balls):
        frames = np.flatnonzero([contact in INDEX for contact in track.contacts])
        for frame in frames[:: 1 + len(frames) * len(table.balls) // MOST_TOUCHES]:
            near = range(max(frame - 1, 0), min(frame + 2, len(table.take)))  # The touch lies between two frames.
            gap = min(played.ball_gap(each, f"ball{number}") for each in near)
            gaps.setdefault(track.contacts[frame].split("_")[-1], []).append(100 * gap)
    soles = [100 * played.vertices(frame)[:, 1].min() for frame in range(0, len(table.take), 20)]
    touches = "; ".join(f"{part} {np.median(cm):.1f} ({min(cm):.1f} to {max(cm):.1f})" for part, cm in gaps.items())
    return f"soles {np.median(soles):.1f} ({min(soles):.1f} at least); {touches}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="characters. Default: those that the tests build")
    parser.add_argument("--scenes", default="juggle,dribble,hands")
    options = parser.parse_args()
    print("Centimetres from the floor to the mesh, and from the mesh to the ball: the median, and the range.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        built = (write_character(folder / f"{name}.glb", **design) for name, design in DESIGNS.items())
        for character in options.files or built:
            for scene in options.scenes.split(","):
                print(f"{character.stem}, {scene}: {measure(character, scene, folder)}", flush=True)


if __name__ == "__main__":
    main()
