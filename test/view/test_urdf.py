import shutil
import subprocess

import pytest

from ball_motion import Skeleton
from ball_view import urdf


def test_check_urdf_accepts_the_description(tmp_path):
    if not shutil.which("check_urdf"):
        pytest.skip("check_urdf (liburdfdom-tools) is not installed")
    (tmp_path / "avatar.urdf").write_text(urdf.describe(Skeleton.standard()))
    tree = subprocess.run(["check_urdf", tmp_path / "avatar.urdf"], capture_output=True, text=True, check=True).stdout
    assert "root Link: pelvis" in tree
    assert all(link in tree for link in urdf.CHILD_LINKS)
