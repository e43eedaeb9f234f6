"""Build the ROS interfaces into the wheel, with the ROS build tools that PyPI has."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

INTERFACE_PACKAGES = ("src/ball_msgs", "packaging/tf2_msgs")


class InterfacesHook(BuildHookInterface):  # type: ignore[type-arg]
    """Adds the generated Python packages, and their libraries in the data folder `lib/`."""

    scratch: Path | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if (sys.platform, platform.machine()) != ("linux", "x86_64"):
            return  # No ROS wheels exist here; the offline commands need none.
        self.scratch = Path(tempfile.mkdtemp(prefix="ball-interfaces-"))
        installed = self.scratch / "install"
        prefix = _ros_prefix()
        _point_exports_at_this_python(prefix)
        sources = [Path(self.root, package) for package in INTERFACE_PACKAGES]
        with ThreadPoolExecutor() as pool:
            builds = [pool.submit(_build, source, self.scratch / source.name, installed, prefix) for source in sources]
        for source, build in zip(sources, builds):
            build.result()
            generated = next(installed.glob(f"**/*-packages/{source.name}"))
            for table in ("force_include", "force_include_editable"):
                build_data[table][str(generated)] = source.name
            share = f"share/{source.name}"
            build_data["shared_data"][str(installed / share / "msg")] = f"{share}/msg"
        for library in installed.glob("lib/lib*.so"):
            build_data["shared_data"][str(library)] = f"lib/{library.name}"
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)


def _ros_prefix() -> Path:
    """Where the build requirements went. Under pip that is not sys.prefix."""
    import ament_package

    return next(p for p in Path(ament_package.__file__).parents if (p / "share/ament_index").is_dir())


def _point_exports_at_this_python(prefix: Path) -> None:
    """The ROS wheels name the headers of the machine that built them."""
    import numpy

    headers = f"{sysconfig.get_path('include')};{numpy.get_include()}"
    for export in prefix.glob("share/*/cmake/*generator_pyExport.cmake"):
        text = re.sub(r'"/opt/python/[^"]*"', lambda _: f'"{headers}"', export.read_text())
        export.unlink()  # uv hard-links the file to its cache.
        export.write_text(text)


def _build(source: Path, build: Path, installed: Path, prefix: Path) -> None:
    environment = {
        **os.environ,
        "AMENT_PREFIX_PATH": str(prefix),
        "CMAKE_PREFIX_PATH": str(prefix),
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
    }
    options = [
        "-GNinja",
        "-Wno-dev",
        "-DBUILD_TESTING=OFF",
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_PROJECT_INCLUDE={Path(__file__).with_name('quick_build.cmake')}",
        f"-DCMAKE_INSTALL_PREFIX={installed}",
        f"-DPython3_EXECUTABLE={sys.executable}",
    ]
    for command in (["-S", str(source), "-B", str(build), *options], ["--build", str(build), "--target", "install"]):
        subprocess.run(["cmake", *command], env=environment, check=True)
