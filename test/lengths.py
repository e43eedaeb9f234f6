"""How long a statistical test runs. `./ball test` takes a sample, and benchmarks/long_runs.py takes the full length."""

import os

FULL_LENGTH = "BALL_TEST_FULL_LENGTH"


def length(*, sample, full):
    """A test that calls this carries the mark `long_run`."""
    return full if os.environ.get(FULL_LENGTH) else sample
