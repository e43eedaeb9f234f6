"""`python -m ball_ros module:Class [--ros-args ...]` runs a node."""

import sys

from ball_ros.process import run

run(sys.argv[1])
