"""Make this checkout's packages and entry points visible to the running Python, without pip.

`./ball` does this under a sourced ROS, where `pip install` would bring in the ROS wheels.
"""

import sys
import sysconfig
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parents[1]


def link_sources(site_packages: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    folders = sorted(setup.parent for setup in ROOT.glob("src/*/setup.py"))
    (site_packages / "ball.pth").write_text("".join(f"{folder}\n" for folder in folders))

    lines = []
    for group, entries in project["entry-points"].items():
        lines.append(f"[{group}]")
        lines += [f"{name} = {target}" for name, target in entries.items()]
    metadata = site_packages / "ball.dist-info"
    metadata.mkdir(exist_ok=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: ball\nVersion: {project['version']}\n")
    (metadata / "entry_points.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    link_sources(Path(sysconfig.get_path("purelib")))
