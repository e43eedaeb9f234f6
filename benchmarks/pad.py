"""Rough copies of each arrow on the pad, drawn in real time in Chromium on a live scene. A size takes 8 minutes."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np
from playwright.sync_api import sync_playwright

from ball_synthesis.skills.touch.models import USUAL_ACTIONS
from live import Graph, stamp_of
from pad_page import SIZES, PadPage, TouchScene
from rough_strokes import RATE, rough_stroke, slow_drag

SLOW_DRAGS = 2

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--size", choices=SIZES, action="append", help="by default, the phone and the laptop")
parser.add_argument("--strokes", type=int, default=20, help="of each action")
parser.add_argument("--domain", type=int, default=17, help="the ROS domain of the scene")
options = parser.parse_args()


def measure(scene, pad, action, random):
    completed = started = 0
    for _ in range(options.strokes):
        known = len(scene.states)
        stroke = rough_stroke(pad.hint(action), random)
        if scene.completes(action, pad, stroke):
            completed += 1
        else:
            moves = [state.move for state in scene.states[known:]]
            stamps = [stamp_of(sent) / 1e9 for sent in scene.touches if not all(own.pinned for own in sent.touches)]
            pace = f"{len(stroke) / RATE:.2f} s drawn in {np.ptp(stamps or [0]):.2f} s"
            print(f"  a missed {action}: {pace}, which played {moves} in {len(scene.poses)} poses", flush=True)
        scene.reset()
        pad.free()
    for _ in range(SLOW_DRAGS):
        known = len(scene.states)
        pad.draw(slow_drag(pad.hint(action), pad.dot("pelvis")[1], random))
        scene.settle()
        started += any(state.move != "pose" for state in scene.states[known:])
        scene.reset()
        pad.free()
    return f"{completed} of {options.strokes} strokes completed; {started} of {SLOW_DRAGS} slow drags began an action"


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    graph = Graph(options.domain, Path(folder))
    try:
        scene = TouchScene(graph)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for size in options.size or ["phone", "laptop"]:
            pad = PadPage(browser, scene, size)
            random = np.random.default_rng(SIZES[size])
            for action in USUAL_ACTIONS:
                print(f"{size}, {action}: {measure(scene, pad, action, random)}", flush=True)
            pad.page.close()
    finally:
        graph.close()
