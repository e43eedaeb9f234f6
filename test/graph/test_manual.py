import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ball_bringup.scene_graph import every_argument_name

DOCS = Path(__file__).parents[2] / "docs"
PAGES = sorted(path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md"))
OFFLINE_COMMANDS = ("ball simulate", "ball synth ", "ball graph ")


def commands_of(page):
    return "".join(re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(), re.S)).splitlines()


def save_files_of(page, folder):
    """Those that a tutorial tells its reader to copy or to save."""
    text = (DOCS / page).read_text()
    for example in re.findall(r"\bcp (examples/\S+)", text):
        shutil.copy(DOCS.parent / example, folder)
    for name, content in re.findall(r"Save this as `(\S+)`:\n\n```\w+\n(.*?)```", text, re.S):
        (folder / name).write_text(content)


def install(project):
    """Register a pyproject.toml's entry points in its own folder, since pip would need the network."""
    metadata = project.with_name("tutorial-1.0.dist-info")
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: tutorial\nVersion: 1.0\n")
    groups = re.findall(r'^\[project\.entry-points\."(.+)"\]\n(\w+) = "(.+)"', project.read_text(), re.M)
    lines = [f"[{group}]\n{name} = {target}\n" for group, name, target in groups]
    (metadata / "entry_points.txt").write_text("".join(lines))


def pages_with_commands():
    for page in PAGES:
        commands = commands_of(page)
        is_offline = all(line.startswith(OFFLINE_COMMANDS) for line in commands)
        if commands:
            yield pytest.param(page, marks=[pytest.mark.offline] if is_offline else [])


@pytest.mark.parametrize("page", list(pages_with_commands()))
def test_the_manuals_commands_run(graph, page):
    """Those in `sh` blocks. A `console` block needs a device, ROS's tools or the reader's own files."""
    save_files_of(page, graph.folder)
    for project in graph.folder.glob("pyproject.toml"):
        install(project)  # `python -m` puts the working folder on the path.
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
        if page.startswith("tutorials/"):
            assert "warning" not in done.stderr, line


def test_the_manual_lists_every_launch_argument():
    assert every_argument_name() <= set(re.findall(r"`(\w+)`", (DOCS / "scenes.md").read_text()))


@pytest.mark.parametrize("page", ["../README.md", *PAGES])
def test_the_manuals_links_lead_somewhere(page):
    path = DOCS / page
    for file, heading in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)#"]*)#?([^)"]*)[)"]', path.read_text()):
        target = path.parent / (file or path.name)
        assert target.exists(), file
        assert not heading or re.search(rf"^#+ {heading.replace('-', ' ')}$", target.read_text(), re.I | re.M), heading


def test_the_readme_leads_to_every_page():
    assert set(PAGES) <= set(re.findall(r"\]\(docs/([^)#]+)", (DOCS.parent / "README.md").read_text()))
