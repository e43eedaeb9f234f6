import signal
import subprocess
import sys

import pytest

COMMAND = """
import signal, sys, time
from ball_bringup import cli

def run(words):
    try:
        try:
            signal.raise_signal(int(words[1]))
        except BaseException:
            print("swallowed")
        time.sleep(20)
        print("went on")
    finally:
        time.sleep(0.35)
        print("cleaned up")

cli.run = run
cli.main()
"""


@pytest.mark.parametrize(("name", "stop", "status"), [("launch", signal.SIGINT, 0), ("simulate", signal.SIGTERM, 143)])
def test_a_stop_that_a_library_swallows_still_ends_the_command_and_lets_it_clean_up(name, stop, status):
    done = subprocess.run([sys.executable, "-c", COMMAND, name, str(stop.value)], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (status, "swallowed\ncleaned up\n", "")
