"""FBX files, sound and damaged, and `FILE#NAME`."""

import io
import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from ball_motion import BallError, read_take
from ball_motion import rotations as rot
from ball_motion.formats import fbx
from ball_motion.formats.fbx_triangles import triangulate
from ball_motion.overwriting import never_reading
from ball_motion.reading import find_takes, open_document, read_rig
from ball_motion.take_names import short_name, split_animation
from ball_synthesis.skills.touch import models
from characters import write_character

INCH = 0.0254
TICKS = 46_186_158_000  # In a second.
ELL = [(2, 0, 0), (2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0)]
"""A face with an area of 3, over which a fan from its first corner would fold."""


def listed(name, values):
    values = np.ravel(values).tolist()
    return f"{name}: *{len(values)} {{\n a: {','.join(map(str, values))}\n}}"


def properties(**values):
    lines = []
    for name, value in values.items():
        kind = "Vector3D" if isinstance(value, tuple) else "Number"
        lines.append(f'P: "{name.replace("_", " ")}", "{kind}", "", "A", {",".join(map(str, np.ravel(value)))}')
    return "Properties70: {\n" + "\n".join(lines) + "\n}"


def typed_fbx(path, texture="cloth.png"):
    """As Maya and 3ds Max write it: text, in inches, z up, at 25 frames a second, with sparse keys.

    An arm has a pre-rotation, and a door has a pivot. Both swing by a right angle in a second.
    A plate has a geometric transform and a texture. A skinned patch has a vertex with five bones.
    """
    ell = f"{listed('Vertices', ELL)}\n{listed('PolygonVertexIndex', [0, 1, 2, 3, 4, -6])}"
    uvs = f"""LayerElementUV: 0 {{
        MappingInformationType: "ByPolygonVertex"
        ReferenceInformationType: "Direct"
        {listed("UV", np.array(ELL)[:, :2] / 2)}
    }}"""
    hinged = properties(Lcl_Translation=(0, 0, 40), RotationActive=1, PreRotation=(0, 0, 90))
    pivoted = properties(RotationPivot=(10, 0, 0), ScalingPivot=(10, 0, 0))
    objects = [
        f'Model: 1, "Model::Arm", "LimbNode" {{\n{hinged}\n}}',
        f'Model: 2, "Model::Hand", "LimbNode" {{\n{properties(Lcl_Translation=(20, 0, 0))}\n}}',
        f'Model: 3, "Model::Door", "Null" {{\n{pivoted}\n}}',
        'Model: 4, "Model::Handle", "Null" {\n}',
        f'Model: 5, "Model::Plate", "Mesh" {{\n{properties(GeometricTranslation=(100, 0, 0))}\n}}',
        'Model: 6, "Model::Patch", "Mesh" {\n}',
        f'Geometry: 10, "Geometry::Plate", "Mesh" {{\n{ell}\n{uvs}\n}}',
        f'Geometry: 11, "Geometry::Patch", "Mesh" {{\n{ell}\n}}',
        'Material: 12, "Material::Cloth", "" {\nShadingModel: "lambert"\n}',
        f'Texture: 13, "Texture::Cloth", "" {{\nRelativeFilename: "{texture}"\n}}',
        'Deformer: 14, "Deformer::Skin", "Skin" {\n}',
        'AnimationStack: 20, "AnimStack::Take 001", "" {\n}',
        'AnimationStack: 21, "AnimStack::Swing", "" {\n}',
        'AnimationLayer: 22, "AnimLayer::Base", "" {\n}',
        f'AnimationCurveNode: 23, "AnimCurveNode::R", "" {{\n{properties(**{"d|X": 0, "d|Y": 0, "d|Z": 0})}\n}}',
        f"""AnimationCurve: 24, "AnimCurve::", "" {{
            {listed("KeyTime", [TICKS, 2 * TICKS])}
            {listed("KeyValueFloat", [0, 90])}
            {listed("KeyAttrFlags", [4])}
            {listed("KeyAttrDataFloat", [0, 0, 0, 0])}
            {listed("KeyAttrRefCount", [2])}
        }}""",
    ]
    links = [(1, 0), (2, 1), (3, 0), (4, 3), (5, 0), (6, 0), (10, 5), (11, 6), (12, 5), (14, 11), (22, 21), (23, 22)]
    for number, weight in enumerate([0.1, 0.05, 0.2, 0.3, 0.4]):
        hold = [listed("Indexes", [0]), listed("Weights", [weight])]
        hold += [listed("Transform", np.eye(4)), listed("TransformLink", np.eye(4))]
        objects.append(f'Model: {30 + number}, "Model::Finger{number}", "LimbNode" {{\n}}')
        objects.append(f'Deformer: {40 + number}, "SubDeformer::", "Cluster" {{\n' + "\n".join(hold) + "\n}")
        links += [(30 + number, 2), (30 + number, 40 + number), (40 + number, 14)]
    connections = [f'C: "OO",{child},{parent}' for child, parent in links]
    to_properties = [(13, 12, "DiffuseColor"), (23, 1, "Lcl Rotation"), (23, 3, "Lcl Rotation"), (24, 23, "d|Z")]
    connections += [f'C: "OP",{child},{parent},"{name}"' for child, parent, name in to_properties]
    axes = {"UpAxis": 2, "UpAxisSign": 1, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0, "CoordAxisSign": 1}
    sections = {
        "FBXHeaderExtension": ["FBXVersion: 7400"],
        "GlobalSettings": [properties(**axes, UnitScaleFactor=2.54, TimeMode=10)],
        "Objects": objects,
        "Connections": connections,
    }
    text = "".join(f"{name}: {{\n" + "\n".join(lines) + "\n}\n" for name, lines in sections.items())
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"; FBX 7.4.0 project file\n{text}")
    return path


def in_metres_y_up(points):
    x, y, z = np.array(points, dtype=float).T
    return np.stack([x, z, -y], axis=-1) * INCH


def primitive_of(document, name):
    node = next(node for node in document.tree["nodes"] if node["name"] == name)
    return document.tree["meshes"][node["mesh"]]["primitives"][0]


def warnings_of(document):
    return document.tree["asset"].get("extras", {}).get("ball_warnings", [])


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    """Its texture is a TGA file in a folder, named in another case and by a path on the artist's computer."""
    path = typed_fbx(tmp_path_factory.mktemp("typed") / "arm.fbx", r"C:\Users\me\art\Cloth.TGA")
    (path.parent / "Textures").mkdir()
    Image.new("RGB", (2, 2), (200, 10, 30)).save(path.parent / "Textures" / "cloth.tga")
    open_document(path)
    return path


@pytest.fixture(scope="module")
def hero(tmp_path_factory):
    """One character with two animations, as `hero.glb` and as binary FBX. This is the folder."""
    folder = tmp_path_factory.mktemp("hero")
    takes = {"Walk": read_take("pybullet:walk").resampled(60), "Kick": read_take("pybullet:spinkick").resampled(60)}
    for name in ("hero.glb", "hero.fbx"):
        write_character(folder / name, rest="A", axes="any", animations=takes)
    return folder


@pytest.mark.parametrize("pick", ["", "#Walk", "#Kick"])
def test_a_take_as_fbx_and_as_glb_gives_the_same_motion(hero, pick):
    from_fbx = read_take(f"{hero}/hero.fbx{pick}")
    from_glb = read_take(f"{hero}/hero.glb{pick}")
    assert from_fbx.fps == from_glb.fps == 60
    np.testing.assert_allclose(from_fbx.positions(), from_glb.positions(), atol=0.001)


def test_axes_unit_pre_rotations_and_pivots_are_obeyed(typed):
    rig = read_rig(typed)
    assert (len(rig), rig.fps, rig.notes) == (26, 25, ())
    positions, _ = rig.world()
    angle = np.radians(90 * 10 / 25)
    hand = [(0, 20, 40), (-20 * np.sin(angle), 20 * np.cos(angle), 40), (-20, 0, 40)]
    np.testing.assert_allclose(positions[[0, 10, 25], rig.names.index("Hand")], in_metres_y_up(hand), atol=1e-5)
    handle = [(0, 0, 0), (10, -10, 0)]
    np.testing.assert_allclose(positions[[0, 25], rig.names.index("Handle")], in_metres_y_up(handle), atol=1e-5)


def test_a_mesh_keeps_its_place_outline_and_texture(typed):
    document = open_document(typed)
    primitive = primitive_of(document, "Plate")
    vertices = document.values(primitive["attributes"]["POSITION"])
    rig = read_rig(typed)
    positions, rotations = rig.rest_world()
    plate = rig.names.index("Plate")
    in_world = positions[plate] + rot.rotate(rotations[plate], vertices)
    np.testing.assert_allclose(in_world, in_metres_y_up(np.add(ELL, (100, 0, 0))), atol=1e-5)

    a, b, c = in_world[document.values(primitive["indices"]).astype(int).reshape(-1, 3).T]
    areas = np.cross(b - a, c - a)[:, 1] / 2 / INCH**2
    assert areas.min() >= -1e-3
    assert areas.sum() == pytest.approx(3, abs=1e-3)

    np.testing.assert_allclose(document.values(primitive["attributes"]["TEXCOORD_0"])[[0, 4]], [(1, 1), (0, 0)])
    image = Image.open(io.BytesIO(document.image(0)))
    assert (image.format, image.getpixel((0, 0))[:3]) == ("PNG", (200, 10, 30))
    assert not warnings_of(document)


def test_a_vertex_keeps_its_four_largest_weights(typed):
    document = open_document(typed)
    attributes = primitive_of(document, "Patch")["attributes"]
    bones = [document.tree["nodes"][node]["name"] for node in document.tree["skins"][0]["joints"]]
    weights = document.values(attributes["WEIGHTS_0"])
    first = {bones[int(joint)]: weight for joint, weight in zip(document.values(attributes["JOINTS_0"])[0], weights[0])}
    assert first == pytest.approx({"Finger4": 0.4, "Finger3": 0.3, "Finger2": 0.2, "Finger0": 0.1})
    np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-6)


def test_a_polygon_that_crosses_itself_is_still_cut_up():
    points = np.random.default_rng(0).random((12, 3)) * (1, 1, 0)
    triangles, faces = triangulate(points, np.array([(0, 2), (2, 10)]))
    assert faces.tolist() == [1] * 8
    assert set(triangles.ravel()) == set(range(2, 12))


@pytest.mark.parametrize("stated", ["../outside.png", "{folder}/outside.png", "link.png"])
def test_a_texture_outside_the_folder_is_a_warning(tmp_path, stated):
    Image.new("RGB", (2, 2)).save(tmp_path / "outside.png")
    path = typed_fbx(tmp_path / "inside" / "arm.fbx", stated.format(folder=tmp_path))
    (path.parent / "link.png").symlink_to(tmp_path / "outside.png")
    document = open_document(path)
    assert "images" not in document.tree
    assert [".png' is missing" in warning for warning in warnings_of(document)] == [True]


def test_a_texture_is_not_written_over(typed):
    with never_reading([typed.parent / "Textures" / "cloth.tga"]), pytest.raises(BallError, match="would be lost"):
        open_document(typed)


def test_a_file_is_converted_once_until_it_changes_and_a_take_has_no_meshes(tmp_path, monkeypatch):
    runs = []
    run = subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *words, **options: runs.append(1) or run(*words, **options))
    path = typed_fbx(tmp_path / "arm.fbx")
    assert b'"meshes"' not in fbx.fbx_as_glb(path, meshes=False)
    assert read_rig(f"{path}#Swing").names == read_rig(path).names
    assert len(runs) == 1
    path.write_text(path.read_text().replace("Hand", "Paw"))
    assert "meshes" in open_document(path).tree
    assert "Paw" in read_rig(path).names
    assert len(runs) == 2


DAMAGE = {
    "empty": (lambda data: b"", "empty"),
    "cut": (lambda data: data[: len(data) // 2], "cut short"),
    "scrambled": (lambda data: data[:2000] + np.random.default_rng(1).bytes(len(data)), "export it again"),
    "glb": (lambda data: b"glTF\x02\0\0\0", r"\.glb file"),
    "obj": (lambda data: b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not an FBX file"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_file_gets_one_line(hero, tmp_path, refusal, kind):
    damage, cause = DAMAGE[kind]
    path = tmp_path / "damaged.fbx"
    path.write_bytes(damage((hero / "hero.fbx").read_bytes()))
    assert re.search(f"damaged.fbx: .*{cause}", refusal("convert", path, "-o", tmp_path / "out.csv"))


def test_text_that_is_cut_short_is_not_half_read(tmp_path):
    path = typed_fbx(tmp_path / "arm.fbx")
    text = path.read_text()
    path.write_text(text[: text.index('C: "OP"')])
    with pytest.raises(BallError, match="cut short"):
        read_rig(path)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ("import ctypes; ctypes.string_at(0)", "stopped on it"),
        ("bytearray(8 << 30)", "too much memory"),
        ("while True: pass", "too long"),
    ],
)
def test_a_library_that_crashes_grows_or_hangs_costs_one_line(tmp_path, monkeypatch, failure, cause):
    """The real process runs under its real limits, apart from a shorter time, and the library fails in it."""
    sabotage = "import ball_motion.formats.fbx_process as p, ufbx\np.BASE_CPU_SECONDS = 1\n"
    sabotage += f"ufbx.load_memory = lambda *_, **__: exec({failure!r})\n"
    run = subprocess.run

    def run_sabotaged(command, **options):
        return run([*command[:2], sabotage + command[2], *command[3:]], **options)

    monkeypatch.setattr(subprocess, "run", run_sabotaged)
    with pytest.raises(BallError, match=cause):
        read_rig(typed_fbx(tmp_path / "arm.fbx"))


def test_an_unknown_animation_is_answered_with_the_known_ones(hero, tmp_path, refusal):
    line = refusal("convert", f"{hero}/hero.fbx#Run", "-o", tmp_path / "out.csv")
    assert all(name in line for name in ("'Run'", "Walk", "Kick"))


def test_a_format_with_one_take_has_no_names(tmp_path):
    with pytest.raises(BallError, match=r"holds one take.*leave out #Run"):
        read_take(tmp_path / "walk.bvh#Run")


def test_a_mark_in_a_real_name_is_part_of_it(hero, tmp_path):
    path = shutil.copy(hero / "hero.glb", tmp_path / "a.glb#2, b.glb")
    assert split_animation(path) == (str(path), "")
    assert find_takes([f"{path}#Walk"]) == [f"{path}#Walk"]
    assert len(read_take(f"{path}#Walk")) == len(read_take(f"{hero}/hero.glb#Walk")) != len(read_take(path))


def test_lists_and_globs_keep_their_picks(hero):
    found = find_takes([f"{hero}/hero.fbx#Kick [2], {hero}/*.glb#Walk,{hero}/h*.fbx#Walk"])
    assert found == [f"{hero}/hero.fbx#Kick [2]", f"{hero}/hero.glb#Walk", f"{hero}/hero.fbx#Walk"]
    assert short_name(f"{hero}/hero.fbx#mixamo.com") == "hero#mixamo.com"


def test_a_picked_file_is_not_written_over(hero, refusal):
    assert "would be lost" in refusal("convert", f"{hero}/hero.glb#Walk", "-o", hero / "hero.glb")
    with never_reading([hero / "hero.glb"]), pytest.raises(BallError, match="would be lost"):
        find_takes([f"{hero}/*.glb#Walk"])


def test_a_cache_notices_that_a_picked_file_has_changed(tmp_path):
    path = tmp_path / "hero.fbx"
    path.write_text("one")
    before = models._cache_path([f"{path}#Walk"], None, None)
    path.write_text("another")
    assert models._cache_path([f"{path}#Walk"], None, None) != before
