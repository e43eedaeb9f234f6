import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ball_bringup.scene_graph import every_argument_name

DOCS = Path(__file__).parents[2] / "docs"
OFFLINE_COMMANDS = ("ball simulate", "ball synth ", "ball graph ")


def commands_of(page):
    return "".join(re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(), re.S)).splitlines()


def pages_with_commands():
    for page in sorted(path.name for path in DOCS.glob("*.md")):
        commands = commands_of(page)
        is_offline = all(line.startswith(OFFLINE_COMMANDS) for line in commands)
        if commands:
            yield pytest.param(page, marks=[pytest.mark.offline] if is_offline else [])


@pytest.mark.parametrize("page", list(pages_with_commands()))
def test_the_manuals_commands_run(graph, page):
    """Those in `sh` blocks. A `console` block needs a device, ROS's tools or the reader's own files."""
    for line in commands_of(page):
        program, *words = shlex.split(line, comments=True)
        assert program == "ball"
        done = subprocess.run(
            [sys.executable, "-m", "ball_bringup", *words],
            cwd=graph.folder,
            env=graph.environment,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, (line, done.stdout, done.stderr)


def test_the_manual_lists_every_launch_argument():
    assert every_argument_name() <= set(re.findall(r"`(\w+)`", (DOCS / "scenes.md").read_text()))


@pytest.mark.parametrize("page", [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        assert not heading or re.search(rf"^#+ {heading.replace('-', ' ')}$", target.read_text(), re.I | re.M), heading
