"""Rough copies of each arrow on the pad, drawn in real time in Chromium on a live scene. A size takes 8 minutes.

A busy machine starves the animator. With --paused, the touches that the pad publishes are played offline instead.
"""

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
from std_srvs.srv import Trigger

from ball_ros.touch_messages import decode_touches
from ball_synthesis.skills.touch.models import USUAL_ACTIONS, load_models
from live import Graph, call, stamp_of
from pad_page import SIZES, PadPage, TouchScene
from rough_strokes import is_completed, played, rough_stroke, slow_drag

SLOW_DRAGS = 2

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--size", choices=SIZES, action="append", help="by default, the phone and the laptop")
parser.add_argument("--strokes", type=int, default=20, help="of each action")
parser.add_argument("--paused", action="store_true", help="pause the scene, and play the published touches offline")
parser.add_argument("--domain", type=int, default=17, help="the ROS domain of the scene")
options = parser.parse_args()
models = load_models()


def live(scene, pad, action, points):
    """Whether the points complete the action, and whether they begin any."""
    known = len(scene.states)
    is_complete = scene.completes(action, pad, points)
    has_begun = any(state.move != "pose" for state in scene.states[known:])
    scene.reset()
    pad.says("Swipe the")  # No part lingers any more.
    scene.reset()  # Or the next stroke would begin while that part is still on its way back, and miss it.
    return is_complete, has_begun


def offline(scene, pad, action, points):
    def is_down(message):
        return not all(touch.pinned for touch in message.touches)

    scene.touches.clear()
    pad.draw(points)
    scene.graph.until(lambda: scene.touches and not is_down(scene.touches[-1]) and any(map(is_down, scene.touches)))
    held = list(filter(is_down, scene.touches))
    samples = [
        ((stamp_of(sent) - stamp_of(held[0])) / 1e9, [finger for finger in decode_touches(sent) if not finger.pinned])
        for sent in held
    ]
    moves, take = played(models, [*samples, (samples[-1][0], [])], fps=10, seconds=6)
    return is_completed(action, moves, take), moves != ["pose"]


def measure(scene, pad, action, random):
    attempt = offline if options.paused else live
    arrow = pad.hint(action)
    scale = pad.dot("pelvis")[1]
    completed = sum(attempt(scene, pad, action, rough_stroke(arrow, random))[0] for _ in range(options.strokes))
    begun = sum(attempt(scene, pad, action, slow_drag(arrow, scale, random))[1] for _ in range(SLOW_DRAGS))
    return f"{completed} of {options.strokes} strokes completed; {begun} of {SLOW_DRAGS} slow drags began an action"


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    graph = Graph(options.domain, Path(folder))
    try:
        scene = TouchScene(graph)
        if options.paused:
            call(graph, Trigger, "pause")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for size in options.size or ["phone", "laptop"]:
            pad = PadPage(browser, scene, size)
            random = np.random.default_rng(SIZES[size])
            for action in USUAL_ACTIONS:
                print(f"{size}, {action}: {measure(scene, pad, action, random)}", flush=True)
            pad.page.close()
    finally:
        graph.close()
