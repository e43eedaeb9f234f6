import signal
import subprocess
import sys

import pytest

COMMAND = """
import time
from ball_bringup import cli

def run(words):
    try:
        import library
        library.work()
        time.sleep(20)
        print("went on")
    finally:
        time.sleep(0.3)
        print("cleaned up")

cli.run = run
cli.main()
"""
SWALLOWS_A_STOP = """
import signal

def work():
    try:
        signal.raise_signal({stop})
    except BaseException:
        print("swallowed")
"""
IS_STOPPED_WHILE_IMPORTED = """
import signal, time

for _ in range({times}):
    signal.raise_signal({stop})
time.sleep(0.3)
print("imported")

def work():
    pass
"""


@pytest.mark.parametrize(("name", "stop", "status"), [("launch", signal.SIGINT, 0), ("simulate", signal.SIGTERM, 143)])
@pytest.mark.parametrize(
    ("library", "times", "output"),
    [
        pytest.param(SWALLOWS_A_STOP, 1, "swallowed\n", id="swallowed"),
        pytest.param(IS_STOPPED_WHILE_IMPORTED, 1, "imported\n", id="in an import"),
        pytest.param(IS_STOPPED_WHILE_IMPORTED, 2, "", id="twice in an import"),
    ],
)
def test_a_stop_inside_a_library_ends_the_command_after_its_clean_up(
    tmp_path, name, stop, status, library, times, output
):
    (tmp_path / "library.py").write_text(library.format(stop=stop.value, times=times))
    done = subprocess.run([sys.executable, "-c", COMMAND, name], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (status, f"{output}cleaned up\n", "")
