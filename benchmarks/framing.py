"""How much of the time a phone that is held upright shows every ball, and the whole avatar, in the web viewer."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

from playwright.sync_api import Browser, sync_playwright

from in_view import PORTRAIT, open_viewer, shares_in_view
from live import Graph, free_port

DOMAIN = 93
SECONDS = 30
SCENES = ("juggle", "dribble", "hands", "walk dribble:=true", "play")
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"]


def measure(browser: Browser, scene: str) -> None:
    """`scene` is a name and its arguments. Its demo drives it."""
    with tempfile.TemporaryDirectory() as folder:
        graph = Graph(DOMAIN, Path(folder))
        try:
            graph.launch(*scene.split(), "viewer:=web", f"port:={free_port()}")
            with open_viewer(graph, browser, PORTRAIT) as page:
                shares = shares_in_view(page, SECONDS)
        finally:
            graph.close()
    print(f"{scene}: every ball {shares['balls']:.1%}, the whole avatar {shares['bodies']:.1%} of {SECONDS} s")


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=SOFTWARE_WEBGL)
        for scene in sys.argv[1:] or SCENES:
            measure(browser, scene)


if __name__ == "__main__":
    main()
