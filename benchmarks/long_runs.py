"""The statistical tests at their full length, of which `./ball test` runs a sample. Arguments go to pytest."""

import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

from lengths import FULL_LENGTH

command = [sys.executable, "-m", "pytest", "-m", "long_run", "--durations=0", *sys.argv[1:]]
sys.exit(subprocess.call(command, cwd=Path(__file__).parents[1], env={**os.environ, FULL_LENGTH: "1"}))
