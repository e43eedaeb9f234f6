"""The web viewer in Chromium, with the skinned body and with a reference beside it in the same run.

The reference is this viewer drawing only capsules. With `--against FOLDER` it is the viewer of another checkout, and
the time to the first pose is compared too. `--scene NAME` and `--character FILE` choose what is shown.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

from ball_msgs.msg import AnimatorState
from playwright.sync_api import Browser, Page, sync_playwright

from ball_bringup.network import dds_profile
from ball_bringup.scenes import CONFIG
from ball_ros import qos
from ball_ros.convert import nanoseconds
from live import Graph, free_port
from pages import undrawn_page, wait_for_skin

DOMAIN = 92
SECONDS = 15
SETTLING_SECONDS = 5
"""A page that has just loaded is still reading the poses that came meanwhile."""
LEAST_RATE = 30
"""Poses a second."""
STARTS = 5
SIZE = {"width": 960, "height": 600}
UNDRAWN_SIZE = (320, 240)
"""Even a blank page is composited in software, so a large one would starve the servers."""
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"]
NODE = "ball_view.nodes.web_viewer:WebViewer"
WITHOUT_SKINS = """
import runpy, ball_view.web.bodies as bodies
bodies.skin_for = lambda *_: None
runpy.run_module("ball_ros", run_name="__main__")
"""
COUNT = """
window.counts = {tips: 0, bones: 0, pictures: 0};
window.Worker = class extends Worker {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({data}) => {
      for (const message of data.messages ?? []) {
        const part = message.name?.replace(RegExp("^(/bodies)?/body/"), ""); // Older viewers have no /bodies.
        if (message.updates?.batched_positions && part in counts) counts[part]++;
      }
    });
  }
};
let lastFrame;
(function look() {
  const frame = window.__viserTestpoints?.rendererInfo?.render.frame;
  counts.pictures += frame !== lastFrame;
  lastFrame = frame;
  requestAnimationFrame(look);
})();
"""


@dataclass(frozen=True)
class Viewer:
    """`batch` is the page's node that each pose of the first player moves."""

    name: str
    process: int
    port: int
    batch: str


def cpu_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def python_path(checkout: Path) -> str:
    return os.pathsep.join(map(str, checkout.absolute().glob("src/*")))


def start_viewer(graph: Graph, name: str, command: Sequence[str], batch: str, *parameters: str) -> Viewer:
    port = free_port()
    words = [word for parameter in (f"port:={port}", "open_browser:=false", *parameters) for word in ("-p", parameter)]
    process = graph.start(*command, NODE, "--ros-args", "-r", "__ns:=/avatar", "-r", f"__node:={name}", *words)
    graph.printed(f"127.0.0.1:{port}")
    return Viewer(name, process.pid, port, batch)


def opened(page: Page, viewer: Viewer) -> Page:
    page.add_init_script(COUNT)
    page.goto(f"http://127.0.0.1:{viewer.port}")
    page.wait_for_function("counts.tips > 30", polling=200)
    if viewer.batch == "bones":
        wait_for_skin(page)
    return page


def rates(pages: dict[Viewer, Page]) -> dict[Viewer, dict[str, float]]:
    """Return what each page counts in a second, with its server's CPU seconds as `cpu`."""

    def counts(viewer: Viewer) -> dict[str, float]:
        return pages[viewer].evaluate("counts") | {"cpu": cpu_seconds(viewer.process), "time": time.monotonic()}

    time.sleep(SETTLING_SECONDS)
    before = {viewer: counts(viewer) for viewer in pages}
    time.sleep(SECONDS)
    gains = {viewer: {key: value - before[viewer][key] for key, value in counts(viewer).items()} for viewer in pages}
    return {viewer: {key: value / gain["time"] for key, value in gain.items()} for viewer, gain in gains.items()}


def print_updates(browser: Browser, viewers: Sequence[Viewer]) -> None:
    """Both at once, in pages that do all but fill pixels, which in software would take every core."""
    pages = {viewer: opened(undrawn_page(browser, *UNDRAWN_SIZE), viewer) for viewer in viewers}
    measured = rates(pages)
    for viewer, rate in measured.items():
        print(
            f"{viewer.name}: the page gets {rate[viewer.batch]:.1f} poses a second; the server takes "
            f"{100 * rate['cpu']:.1f} % of a core, {1000 * rate['cpu'] / rate[viewer.batch]:.2f} ms a pose"
        )
        pages[viewer].close()
    skinned, reference = (measured[viewer]["cpu"] for viewer in viewers)
    print(f"the skinned body takes {skinned / reference:.2f} times the reference's CPU")
    if min(rate[viewer.batch] for viewer, rate in measured.items()) < LEAST_RATE:
        print("a page fell behind, so that ratio may be too low: on a busy machine both servers get an equal share")


def print_drawn(browser: Browser, viewer: Viewer) -> None:
    with browser.new_page(viewport=SIZE) as page:
        page.set_default_timeout(0)
        rate = rates({viewer: opened(page, viewer)})[viewer]
    print(f"{viewer.name}: WebGL in software draws {rate['pictures']:.1f} pictures a second")


def print_viewers(options: argparse.Namespace, folder: Path) -> None:
    node = [sys.executable, "-m", "ball_ros"]
    other = ["env", f"PYTHONPATH={python_path(options.against)}", *node] if options.against else []
    character = [f"character:={options.character.absolute()}"] if options.character else []
    graph = Graph(DOMAIN, folder)
    try:
        graph.launch(options.scene, *character)
        viewers = [
            start_viewer(graph, "skinned", node, "bones", *character),
            start_viewer(graph, "reference", other or [sys.executable, "-c", WITHOUT_SKINS], "tips"),
        ]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=SOFTWARE_WEBGL)
            print_updates(browser, viewers)
            for viewer in () if options.only else viewers:
                print_drawn(browser, viewer)
    finally:
        graph.close()


def first_pose(scene: str, checkout: Path, folder: Path) -> tuple[float, float]:
    """Return the seconds from the command to the first pose, and the CPU seconds so far of its unniced processes."""
    graph = Graph(DOMAIN, Path(tempfile.mkdtemp(dir=folder)))
    graph.environment["PYTHONPATH"] = python_path(checkout)
    try:
        states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
        began = time.time()
        graph.launch(scene, "viewer:=web", f"port:={free_port()}")
        graph.until(lambda: states)
        unniced = [
            process for process in graph.processes() if not os.getpriority(os.PRIO_PROCESS, process) - os.nice(0)
        ]
        return nanoseconds(states[0].header.stamp) / 1e9 - began, sum(map(cpu_seconds, unniced))
    finally:
        graph.close()


def print_first_pose(scene: str, against: Path, folder: Path) -> None:
    """The two take turns. The first start of each fills its caches, and is not counted."""
    checkouts = {"skinned": Path(__file__).parents[1], "reference": against}
    runs = [{name: first_pose(scene, each, folder) for name, each in checkouts.items()} for _ in range(STARTS + 1)]
    for name in checkouts:
        wall, cpu = map(statistics.median, zip(*(run[name] for run in runs[1:])))
        print(f"{name}: first pose in {wall:.2f} s, after {cpu:.2f} s of CPU in the processes that come first")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--scene", default="juggle")
    parser.add_argument("--character", type=Path)
    parser.add_argument("--only", choices=("updates", "start"))
    options = parser.parse_args()
    os.environ.update(dds_profile(CONFIG))  # Or this process would take up to 3 s to notice the nodes.
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "start":
            print_viewers(options, Path(folder))
        if options.against and options.only != "updates":
            print_first_pose(options.scene, options.against, Path(folder))


if __name__ == "__main__":
    main()
