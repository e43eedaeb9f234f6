"""Every benchmark that takes under a few minutes. `all.py DATA` adds those that need the recordings in that folder."""

import subprocess
import sys
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as folder:
    runs = [["scenes"], *(["running", part] for part in ("rates", "avatars", "restarts")), ["hands"], ["gestures"]]
    runs += [["robots"], ["pushes", f"{folder}/pushes.png"], ["touch"], ["recording", "20"]]
    runs += [["keepup", "cost", "football", "pushes", "--seeds", "2"]]
    runs += [["kicks"], ["court"], ["passing", "40"], ["props"], ["clip_cues"], ["shows"], ["players", "10"]]
    runs += [["athlete", "1"], ["characters"], ["fingers", "3"], ["films"]]
    runs += [["viewer"], ["framing"], ["pad", "--strokes", "2"]]
    for data in map(Path, sys.argv[1:2]):
        runs += [
            ["reading", str(data / "cmu/144_05.bvh")],
            ["walking", f"{data}/cmu/16_*", "1", *map(str, data.glob("paths/*"))],
        ]
    for name, *arguments in runs:
        print(f"\n== {name}", *arguments[:1], flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments], check=True)
