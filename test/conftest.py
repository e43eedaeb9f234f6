import os
import random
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


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "offline: it is among the live tests, but starts no scene and can run beside them"
    )


def is_live(item):
    return item.path.parent.name == "graph" and not item.get_closest_marker("offline")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The live tests run one at a time in one process, and the rest beside them in another."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("live" if is_live(item) else "offline"))
        if item.get_closest_marker("realtime"):
            item.add_marker(pytest.mark.flaky(reruns=1))


def pytest_terminal_summary(terminalreporter):
    """A test that passed only at its second try may have a race, so its first failure is shown."""
    for report in terminalreporter.stats.get("rerun", []):
        terminalreporter.write_sep("_", f"retried: {report.nodeid}", yellow=True)
        terminalreporter.write_line(report.longreprtext)


def pytest_runtest_setup(item):
    if "PYTEST_XDIST_WORKER" in os.environ and not is_live(item):
        os.nice(19 - os.nice(0))  # The live tests run in real time, so they come first.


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


@pytest.fixture
def graph(tmp_path):
    from live import Graph

    started = Graph(random.SystemRandom().randrange(20, 100), tmp_path)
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
