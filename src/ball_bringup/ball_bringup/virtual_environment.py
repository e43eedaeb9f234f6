"""`ros2` always runs on the system's Python, while our libraries and the user's pip packages are in a venv."""

import os
import site
import sys
from pathlib import Path


def adopt_active() -> str:
    """Let this process import from the active virtual environment, if any. Gives the Python that nodes should use."""
    folder = os.environ.get("VIRTUAL_ENV")
    if not folder or Path(folder) == Path(sys.prefix):
        return sys.executable
    libraries = Path(folder, "lib", f"python{sys.version_info.major}.{sys.version_info.minor}", "site-packages")
    if not libraries.is_dir():  # It was made with another Python, whose compiled libraries would not load.
        return sys.executable
    # As in the environment's own Python, its libraries come after PYTHONPATH and before the system's.
    system_folders = set(site.getsitepackages())
    index = next((index for index, entry in enumerate(sys.path) if entry in system_folders), len(sys.path))
    if str(libraries) not in sys.path:
        sys.path.insert(index, str(libraries))
    site.addsitedir(str(libraries))
    return str(Path(folder, "bin", "python"))


PYTHON = adopt_active()
