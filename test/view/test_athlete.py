"""The default body: that it is dressed, bends without collapsing, and meets the ball and the floor."""

import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from ball_bringup.commands import doctor
from ball_motion import rotations as rot
from ball_motion.athlete import baking, makehuman, skinning
from ball_motion.body import body_of
from ball_motion.errors import UnknownNameError
from ball_motion.hand_shapes import SHAPES
from ball_motion.sheet import sphere
from ball_motion.skeleton import INDEX, JOINTS, Skeleton, both, to_world
from ball_motion.take import Take
from ball_view import looks
from ball_view.figures import BUILDS, figure_for, muscle_parts, rigid_parts
from drawn_gaps import EVERY_JUGGLING_MOVE, contact_errors, gap_to_mesh, sole_heights, synthesized

ROOT = Path(__file__).parents[2]
STANDARD = Skeleton.standard()
each_build = pytest.mark.parametrize("build", BUILDS)


def posed(skeleton=STANDARD, **degrees):
    """One frame, with some joints turned about x, y and z in their parents' frames."""
    local = np.tile(rot.IDENTITY, (1, len(JOINTS), 1))
    for joint, angles in degrees.items():
        local[0, INDEX[joint]] = rot.from_euler("xyz", np.radians(angles))
    return Take(skeleton, skeleton.rest_positions[:1], to_world(local), 60.0)


def bones_of(skin, take):
    """With flat hands, as the capsules' are."""
    positions, rotations = skin.pose(take, SHAPES["flat"][None])
    return positions[0], rotations[0]


def surface(skin, take, *materials):
    parts = [part for part in skin.parts if part.material in materials or not materials]
    return np.concatenate([skin.deformed(part, *bones_of(skin, take))[0] for part in parts])


def lanky():
    offsets = STANDARD.offsets * 1.1
    offsets[both("wrist")] *= 1.2
    offsets[both("toe")] *= [1.1, 1, 1.3]
    offsets[INDEX["spine"]] *= 1.8
    return Skeleton(offsets)


@each_build
def test_the_mesh_is_well_formed_and_modest(build):
    skin = figure_for(STANDARD, build=build)
    assert skin.names[: len(JOINTS)] == JOINTS
    assert all(parent < bone for bone, parent in enumerate(skin.parents))
    assert sum(len(part.faces) for part in skin.parts) < 24_000
    for part in skin.parts:
        assert np.allclose(part.weights.sum(axis=1), 1) and part.weights.min() >= 0
        assert np.allclose(rot.norm(part.normals), 1)
        first, second, third = part.vertices[part.faces.T]
        facing = rot.dot(rot.cross(second - first, third - first), part.normals[part.faces].mean(axis=1))
        assert (facing < -1e-9).mean() < 0.025, part.material  # A sock is crumpled inside its shoe.
    assert "anny" not in sys.modules


@each_build
def test_there_is_no_skin_under_the_kit_and_the_kit_has_no_holes(build):
    skin = figure_for(STANDARD, build=build)
    take = posed(l_shoulder=(80, 0, 0), r_shoulder=(-80, 0, 0))
    heights = surface(skin, take, "skin")[:, 2]
    is_trunk = abs(surface(skin, take, "skin")[:, 1]) < 0.2
    assert not (is_trunk & (heights > 0.8) & (heights < 1.4)).any()
    assert heights.min() > 0.3

    # Wherever one looks at the trunk from, the first thing seen is cloth that faces one.
    cloth = [part for part in skin.parts if part.material in ("shirt", "shorts")]
    meshes = [trimesh.Trimesh(skin.deformed(part, *bones_of(skin, take))[0], part.faces) for part in cloth]
    kit = trimesh.util.concatenate(meshes)
    angles, levels = np.random.default_rng(0).uniform((0, 0.87), (2 * np.pi, 1.3), (200, 2)).T
    outward = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(200)])
    faces = kit.ray.intersects_first(outward + np.outer(levels, rot.UP), -outward)
    assert (faces >= 0).all() and (rot.dot(kit.face_normals[faces], outward) > 0).all()


@each_build
@pytest.mark.parametrize(
    ("start", "end", "shares", "degrees"),
    [
        ("l_elbow", "l_wrist", (0.3, 0.5, 0.7, 0.9, 1.0), {"l_elbow": (0, -90, 0), "l_wrist": (0, 0, 115)}),
        ("l_elbow", "l_wrist", (0.3, 0.5, 0.7, 0.9, 1.0), {"l_elbow": (0, -90, 0), "l_wrist": (0, 0, -115)}),
        ("l_shoulder", "l_elbow", (0.25, 0.4, 0.6), {"l_shoulder": (170, 0, 0)}),
        ("l_shoulder", "l_elbow", (0.25, 0.4, 0.6), {"l_shoulder": (10, -165, 0)}),
        ("l_hip", "l_knee", (0.3, 0.5), {"l_hip": (15, -120, 0), "l_knee": (0, 130, 0)}),
    ],
)
def test_a_limb_keeps_its_thickness(build, start, end, shares, degrees):
    skin = figure_for(STANDARD, build=build)

    def thickness(take):
        """The mean distance from the bone of the rings of flesh at the shares of its length."""
        origin = take.position(start)[0]
        return rot.norm(rot.reject(surface(skin, take) - origin, rot.unit(take.position(end)[0] - origin)))

    origin, tip = skin.rest_positions[[INDEX[start], INDEX[end]]]
    at_rest = np.concatenate([part.vertices for part in skin.parts]) - origin
    along = at_rest @ (tip - origin) / rot.dot(tip - origin, tip - origin)
    radii = rot.norm(rot.reject(at_rest, rot.unit(tip - origin)))
    bent = thickness(posed(**degrees))
    for share in shares:
        ring = (abs(along - share) < 0.04) & (radii < 0.085)
        assert bent[ring].mean() > 0.8 * radii[ring].mean(), share


@pytest.mark.parametrize(
    ("words", "joints"),
    [
        (("juggle", "--seconds", 22, "--moves", EVERY_JUGGLING_MOVE), {"head", "chest", "l_knee", "r_ankle", "l_toe"}),
        (("dribble", "--seconds", 3, "--moves", "crossover"), {"l_hand", "r_hand"}),
        (("hands", "--seconds", 1.5), {"l_hand", "r_hand"}),
        (("play", "--show", ROOT / "examples/rally.yaml", "--seconds", 6), {"r_ankle"}),
        (("play", "--show", ROOT / "examples/cones_and_layup.yaml"), {"l_hand", "r_hand"}),
    ],
    ids=["juggle", "dribble", "hands", "kicks", "court"],
)
def test_what_is_drawn_is_what_the_ball_and_the_floor_touch(tmp_path, words, joints):
    performance = synthesized(tmp_path, *words)
    for build in BUILDS:
        skin = figure_for(performance.take.skeleton, build=build)
        errors = contact_errors(performance, skin, every=30)
        assert joints <= set(errors)
        assert abs(np.concatenate(list(errors.values()))).max() < 0.01
        drawn, capsules = sole_heights(performance.take[::10], skin)
        assert abs(drawn - capsules)[capsules < 0.005].max() < 0.01


@each_build
@pytest.mark.parametrize("skeleton", [lanky(), Skeleton(STANDARD.offsets * 0.7)], ids=["lanky", "child"])
def test_it_fits_other_proportions(build, skeleton):
    skin = figure_for(skeleton, build=build)
    take = posed(skeleton, l_hip=(0, -90, 0), l_knee=(0, 90, 0), r_shoulder=(-90, 0, 0))
    assert surface(skin, take)[:, 2].min() == pytest.approx(0, abs=0.002)
    body = body_of(skeleton)
    approaches = {"head": (0.7, 0, 1), "l_knee": (-0.2, 0, 1), "l_toe": (0.3, 0, 1), "r_hand": (0, 0, -1)}
    for joint, direction in approaches.items():
        path = take.position(joint) + np.outer(np.arange(0, 0.5, 0.001), rot.unit(np.array(direction)))
        centre = path[np.argmax(body.gaps(body.axes(take)[0], path)[0].min(axis=1) > 0.11)]
        assert abs(gap_to_mesh(skin, *bones_of(skin, take), centre, 0.11)) < 0.01, joint


def test_players_differ_in_build_and_colour():
    figures = [figure_for(STANDARD, number) for number in range(8)]
    shirts = {part.colour for figure in figures for part in figure.parts if part.material == "shirt"}
    assert len(shirts) == 8
    assert figures[0].rest_positions is figure_for(STANDARD, 5, build="man").rest_positions
    assert figures[1].rest_positions is figure_for(STANDARD, 4, build="woman").rest_positions
    with pytest.raises(UnknownNameError, match="man, woman"):
        figure_for(STANDARD, build="giant")


def test_the_muscles_lie_on_the_front_and_back_of_each_upper_arm():
    skin = figure_for(STANDARD)
    take = posed(l_shoulder=(30, -40, 0), l_elbow=(0, -90, 0))
    places = [("l_shoulder", 1), ("l_shoulder", -1), ("r_shoulder", 1), ("r_shoulder", -1)]
    for patch, (joint, ahead) in zip(muscle_parts(skin, STANDARD), places, strict=True):
        vertices = skin.deformed(patch, *bones_of(skin, take))[0]
        x, _, z = rot.unrotate(take.rotations[0, INDEX[joint]], vertices - take.position(joint)).mean(axis=0)
        assert 0.025 < ahead * x < 0.06 and -0.25 < z < -0.15


def test_a_muscle_stands_out_from_every_skin_at_any_activation():
    muscles = np.array([looks.muscle_colour(activation) for activation in np.linspace(0, 1, 51)])
    skins = np.array([skin for skin, _ in looks.COMPLEXIONS])
    assert rot.norm(muscles[:, None] - skins).min() > 0.3
    assert muscles[[0, 25, -1]].argmax(axis=1).tolist() == [2, 1, 0]  # Blue, green and red.


def test_the_rigid_parts_follow_the_skinned_body():
    skin = figure_for(STANDARD, build="woman")
    take = posed(l_shoulder=(40, 0, 0), l_elbow=(0, -60, 0), r_hip=(0, -50, 0), r_knee=(0, 60, 0))
    placed = [
        take.position(joint) + rot.rotate(take.rotations[0, INDEX[joint]], part.vertices)
        for joint, parts in rigid_parts(skin, STANDARD).items()
        for part in parts
    ]
    distances, _ = KDTree(np.concatenate(placed)).query(surface(skin, take))
    assert np.median(distances) < 0.001 and distances.max() < 0.05


def test_a_cut_leaves_a_clean_edge_and_loses_no_area():
    ball = sphere(np.zeros(3), 1.0, np.ones(1))
    above, below = ball.split(ball.vertices[:, 2] - 0.3)
    areas = [trimesh.Trimesh(sheet.vertices, sheet.faces, process=False).area for sheet in (ball, above, below)]
    assert areas[0] == pytest.approx(areas[1] + areas[2])
    assert np.allclose(above.vertices[above.border(), 2], 0.3)


def test_the_bake_is_kept_and_a_stale_or_damaged_one_is_made_again(tmp_path, monkeypatch):
    made = baking.baked(makehuman.data_folder(), "man")
    bakes = []
    monkeypatch.setattr(baking, "bake", lambda *_: bakes.append(1) or made)

    def load():
        return baking.baked.__wrapped__(makehuman.data_folder(), "man")

    shutil.rmtree(tmp_path / "XDG_CACHE_HOME", ignore_errors=True)
    load()
    assert np.array_equal(load().parts[1].vertices, made.parts[1].vertices) and len(bakes) == 1
    (stored,) = (tmp_path / "XDG_CACHE_HOME").rglob("*.npz")
    stored.write_bytes(stored.read_bytes()[:5000])
    load()
    monkeypatch.setattr(baking, "FORMAT", baking.FORMAT + 1)
    load()
    monkeypatch.setenv("XDG_CACHE_HOME", str(stored))  # Nothing can be written below a file.
    assert load() is made and len(bakes) == 4


@pytest.mark.parametrize(("folder", "cause"), [(None, "is not installed"), (Path("nowhere"), "cannot be read")])
def test_without_its_data_the_capsules_are_drawn_and_the_doctor_says_why(monkeypatch, folder, cause):
    assert doctor._athlete()[0]
    monkeypatch.setattr(skinning, "data_folder", lambda: folder)
    assert figure_for(Skeleton.standard()).names == JOINTS
    is_well, text = doctor._athlete()
    assert is_well is None and cause in text and "--no-deps" in text and makehuman.REQUIREMENT in text


def test_the_script_only_warns_if_it_cannot_get_the_data(tmp_path, capsys):
    (tmp_path / ".venv").mkdir()
    (tmp_path / "packaging").mkdir()
    pins = shutil.copy(ROOT / "packaging/athlete-pip.txt", tmp_path / "packaging")
    assert makehuman.REQUIREMENT in Path(pins).read_text().splitlines()
    install = runpy.run_path(shutil.copy(ROOT / "ball", tmp_path))["install_athlete"]

    def said(pip, retry):
        install(pip, retry=retry)
        return capsys.readouterr().err

    assert "warning" in said("false", retry=False)
    assert not said("echo", retry=False)
    assert "warning" not in said("echo", retry=True)
    assert "--no-deps" in (tmp_path / ".venv/athlete.log").read_text()
    assert not said("false", retry=True)
