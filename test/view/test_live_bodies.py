"""What the live viewers are given of a body, and how `character:=` and `build:=` reach them. No node runs."""

import shutil
import time
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree as xml

import numpy as np
import pytest
import trimesh

from ball_bringup.scenes import plan_launch
from ball_motion import Skeleton
from ball_motion.appearance import Appearance
from ball_motion.athlete import skinning
from ball_motion.errors import BallError
from ball_motion.skeleton import INDEX
from ball_view import body_meshes as meshes_module
from ball_view import urdf
from ball_view.body_meshes import body_meshes
from ball_view.loading import Loading
from characters import write_character


@pytest.fixture(scope="module")
def hero(tmp_path_factory):
    path = tmp_path_factory.mktemp("characters") / "our, hero.glb"
    write_character(path, rest="A")
    return path


def file_at(address):
    return Path(unquote(urlparse(address).path))


def parameters(scene, **given):
    return {node.name: node.parameters for node in plan_launch(scene, {"viewer": "web", **given}).nodes}


def test_rvizs_meshes_stand_as_a_whole_textured_body(hero, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a cache"))
    skeleton = Skeleton.standard()
    meshes = body_meshes(Appearance(character=hero), skeleton)
    loaded = {joint: trimesh.load_scene(file_at(address)) for joint, address in meshes.joints.items()}
    bounds = np.concatenate([scene.bounds + skeleton.rest_positions[INDEX[joint]] for joint, scene in loaded.items()])
    assert abs(bounds[:, 2].min()) < 0.03
    assert 1.6 < bounds[:, 2].max() < 1.9
    assert abs(bounds[:, 1]).max() < 0.4  # Its arms hang down, though the file has them out.
    assert any(mesh.visual.material.image for mesh in loaded["chest"].geometry.values())
    assert all(meshes.muscles)
    assert " " not in meshes.joints["chest"]


def test_the_description_keeps_its_links_joints_and_capsules_beside_the_meshes():
    skeleton = Skeleton.standard()
    plain = xml.fromstring(urdf.describe(skeleton))
    meshed = xml.fromstring(urdf.describe(skeleton, {"head": "file:///a&b/head.obj"}))
    assert [xml.tostring(joint) for joint in meshed.iter("joint")] == list(map(xml.tostring, plain.iter("joint")))
    assert [link.attrib for link in meshed.iter("link")] == [link.attrib for link in plain.iter("link")]
    assert len(meshed.findall("link/collision")) == len(plain.findall("link/visual"))
    assert meshed.find("link[@name='head']/visual/geometry/mesh").get("filename") == "file:///a&b/head.obj"


def test_the_cache_keeps_the_newest_bodies_and_mends_one(hero, monkeypatch):
    monkeypatch.setattr(meshes_module, "BODIES_KEPT", 1)
    skeleton = Skeleton.standard()
    first = body_meshes(Appearance(character=hero), skeleton)
    file_at(first.joints["head"]).unlink()
    assert body_meshes(Appearance(character=hero), skeleton) == first
    assert file_at(first.joints["head"]).is_file()
    second = body_meshes(Appearance(character=hero), Skeleton(skeleton.offsets * 0.8))
    assert file_at(second.joints["head"]).is_file()
    assert not file_at(first.joints["head"]).exists()


def test_without_the_athletes_data_there_are_no_meshes(monkeypatch):
    monkeypatch.setattr(skinning, "data_folder", lambda: None)
    assert body_meshes(Appearance(), Skeleton.standard()) is None


def test_a_body_that_fails_to_load_warns_once_and_changing_bones_load_none():
    def refuse(skeleton):
        asked.append(skeleton)
        raise BallError("hero.glb: it is gone")

    asked, warnings = [], []
    loading = Loading(refuse, warnings.append)
    skeleton = Skeleton.standard()
    for each in [Skeleton.standard() for _ in range(5)] + [skeleton] * 2:
        loading.value(each)
    while not warnings:
        time.sleep(0.01)
    for _ in range(5):
        time.sleep(0.01)
        assert loading.value(skeleton) is None
    assert asked == [skeleton]
    assert warnings == ["the body is drawn as capsules: hero.glb: it is gone"]


def test_each_player_and_the_rival_get_their_own_body(hero, monkeypatch):
    monkeypatch.chdir(hero.parent)
    nodes = parameters("spar", character=f",{hero.name}", build="WOMAN")
    assert nodes["web_viewer"]["character"] == nodes["rival/animator"]["character"] == f",{hero}"
    assert nodes["avatar_publisher"] == {"build": "woman"}
    assert nodes["rival/avatar_publisher"] == {"build": "woman", "character": str(hero), "player_number": 1}

    nodes = parameters("passing", build="woman,man", meshes="false")
    (further,) = (own for name, own in nodes.items() if name.endswith("/avatar_publisher"))
    assert further == {"build": "man", "player_number": 1, "meshes": False}
    assert nodes["markers"] == {"build": "woman,man", "meshes": False}


def test_bad_characters_and_builds_are_refused_before_any_node_starts(hero, tmp_path):
    shutil.copy(__file__, tmp_path / "text.glb")
    for given, cause in (
        ({"character": "nobody.glb"}, "a file that exists"),
        ({"character": str(tmp_path / "text.glb")}, "text.glb"),
        ({"character": f"{hero},{hero}"}, "2 values for one player"),
        ({"build": "giant"}, "man or woman"),
    ):
        with pytest.raises(BallError, match=cause):
            parameters("juggle", **given)
