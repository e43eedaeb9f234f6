"""Skinned bodies in both viewers, live and in a replay."""

import shutil

import numpy as np
from ball_msgs.msg import AvatarPose, Push
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from ball_bringup.scenes import plan_launch
from ball_motion.characters import read_character
from ball_motion.skeleton import INDEX
from ball_ros import qos
from ball_ros.convert import PoseCodec
from characters import write_character
from live import free_port
from pages import undrawn_page, wait_for_skin

# A point of the world, as a pixel of the page.
PIXEL = """point => {
  const {camera, nodeRefFromName} = window.__viserMutable;
  const seen = nodeRefFromName[""].localToWorld(camera.position.clone().set(...point)).project(camera);
  const {width, height} = window.__viserMutable.canvas.getBoundingClientRect();
  return [(1 + seen.x) * width / 2, (1 - seen.y) * height / 2];
}"""
# What the page holds of the first body: its skin's lowest and highest point as posed, and whether capsules show.
BODY = """() => {
  const nodes = window.__viserMutable.nodeRefFromName;
  const body = {heights: [], textures: 0, capsules: false};
  nodes["/bodies/body/tubes"].traverse((each) => (body.capsules ||= each.isInstancedMesh2 && each.material.visible));
  nodes["/bodies/body/skin"].traverse((mesh) => {
    if (!mesh.isSkinnedMesh) return;
    body.textures += Boolean(mesh.material.map?.image);
    mesh.skeleton.update();
    for (let index = 0; index < mesh.geometry.attributes.position.count; index++) {
      const vertex = mesh.getVertexPosition(index, mesh.position.clone());
      body.heights.push(nodes[""].worldToLocal(mesh.localToWorld(vertex)).z);
    }
  });
  return body;
}"""


def meshes_in(arrays):
    markers = arrays[-1].markers if arrays else []
    return [marker for marker in markers if marker.ns == "body" and marker.type == Marker.MESH_RESOURCE]


def test_a_character_is_played_drawn_pushed_and_replayed(graph, browser, tmp_path, capsys):
    hero = graph.folder / "hero.glb"
    write_character(hero, rest="A")
    character = read_character(hero)
    poses = graph.record(AvatarPose, "pose")
    pushes = graph.record(Push, "push")
    arrays = graph.record(MarkerArray, "markers")
    graph.launch("touch", "character:=hero.glb", "sensor:=none", "record:=run", "viewer:=web", f"port:={free_port()}")
    address = graph.printed(r"http://127\.0\.0\.1:\d+")[0]
    graph.until(lambda: poses)
    with undrawn_page(browser, 1000, 700) as page:
        page.goto(address)
        wait_for_skin(page)
        pose = PoseCodec().decode(poses[-1])
        np.testing.assert_allclose(pose.skeleton.offsets, character.skeleton.offsets, atol=1e-3)

        (positions,), (rotations,) = character.skin.pose(pose, None)
        parts = [character.skin.deformed(part, positions, rotations)[0] for part in character.skin.parts]
        heights = np.concatenate(parts)[:, 2]
        body = page.evaluate(BODY)
        np.testing.assert_allclose(np.sort(body["heights"])[[0, -1]], [heights.min(), heights.max()], atol=0.02)
        assert body["textures"]
        assert not body["capsules"]

        shin = pose.positions()[0, [INDEX["r_knee"], INDEX["r_ankle"]]].mean(axis=0)
        graph.until(lambda: page.mouse.click(*page.evaluate(PIXEL, shin.tolist())) or graph.wait(0.5) or pushes)
        assert pushes[0].joint == "r_knee"

    graph.until(lambda: meshes_in(arrays))
    assert {"avatar/head", "avatar/l_ankle"} < {marker.header.frame_id for marker in meshes_in(arrays)}
    late = graph.record(String, "robot_description", qos.LATCHED)
    graph.until(lambda: late and meshes_in(arrays)[0].mesh_resource in late[-1].data)
    graph.wait(0.3)
    graph.ends_cleanly()

    def replay(**given):
        launch = plan_launch("replay", {"bag": str(graph.folder / "run"), "viewer": "web", **given})
        return {node.name: node.parameters for node in launch.nodes}

    assert replay().keys() == {"player", "web_viewer"}
    assert replay()["web_viewer"]["character"] == str(hero)
    assert replay(meshes="false")["markers"]["meshes"] is False
    shutil.rmtree(tmp_path / "XDG_CACHE_HOME" / "ball" / "body_meshes")
    hero.unlink()
    capsys.readouterr()
    elsewhere = replay()
    assert elsewhere["player"]["without_markers"]
    assert "character" not in elsewhere["markers"]
    assert "hero.glb, which cannot be used here" in capsys.readouterr().err
