import os
import random
from itertools import cycle
from pathlib import Path

import pytest
from hypothesis import settings

# Set before anything starts DDS or numpy, here or in a child.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for name in ("DISPLAY", "WAYLAND_DISPLAY", "ROS_STATIC_PEERS"):
    os.environ.pop(name, None)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")

TIMED, LIVE, OFFLINE = "timed", "live", "offline"
NICENESS = {TIMED: 0, LIVE: 5, OFFLINE: 19}
DOMAINS = {TIMED: range(20, 50), LIVE: range(50, 80), OFFLINE: range(80, 100)}
"""Tests that run side by side must not meet on the graph."""


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "offline: it is among the live tests, but starts no scene and can run beside them"
    )


def lane_of(item):
    """Three processes run the tests. Two of them each take a lane of live tests first, and all share the rest."""
    fixtures = set(item.fixturenames)
    if item.path.parent.name != "graph" or item.get_closest_marker("offline") or not fixtures & {"graph", "run"}:
        return OFFLINE
    if item.get_closest_marker("realtime") or fixtures & {"chromium", "run"}:
        return TIMED
    return LIVE


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # A browser takes most of the machine, so those tests come when the other live lane is nearly done.
    items.sort(key=lambda item: (NICENESS[lane_of(item)], lane_of(item) == TIMED and "chromium" in item.fixturenames))
    for item in items:
        lane = lane_of(item)
        item.add_marker(pytest.mark.xdist_group(item.path.stem if lane == OFFLINE else lane))
        if lane != OFFLINE:
            item.add_marker(pytest.mark.flaky(reruns=1))  # A stall of the machine can fail any live test.


def pytest_terminal_summary(terminalreporter):
    """A test that passed only at its second try may have a race, so its first failure is shown."""
    for report in terminalreporter.stats.get("rerun", []):
        terminalreporter.write_sep("_", f"retried: {report.nodeid}", yellow=True)
        terminalreporter.write_line(report.longreprtext)


def pytest_runtest_setup(item):
    if "PYTEST_XDIST_WORKER" in os.environ:
        os.nice(max(NICENESS[lane_of(item)] - os.nice(0), 0))


@pytest.fixture(scope="session")
def data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the recordings in ../shared/data are not here")
    return folder


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "ROS_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.fixture
def ball(capsys):
    """Runs a `ball` command line in this process. Gives its status, output and errors."""
    from ball_bringup.cli import run

    def call(*words):
        try:
            status = run([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def refusal(ball):
    """Runs a command that must refuse its input. Gives the one line that it says."""

    def call(*words):
        status, _, errors = ball(*words)
        assert status != 0
        assert errors.count("\n") == 1, errors
        return errors

    return call


@pytest.fixture(scope="session")
def domains():
    """Each lane's, in turn, since a test's node stays on its graph until Python has collected it."""
    shuffler = random.SystemRandom()
    return {lane: cycle(shuffler.sample(own, len(own))) for lane, own in DOMAINS.items()}


@pytest.fixture
def graph(request, tmp_path, domains):
    from live import Graph

    started = Graph(next(domains[lane_of(request.node)]), tmp_path)
    yield started
    started.close()


@pytest.fixture(scope="session")
def chromium():
    """Starts a browser with the given flags."""
    import shutil

    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-quic"]
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=[*quiet, *flags])


@pytest.fixture(scope="session")
def browser(chromium):
    with chromium("--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing") as started:
        yield started
