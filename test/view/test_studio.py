import numpy as np
import pytest

from ball_motion import rotations as rot
from ball_motion.skin import Part, Skin
from ball_view import meshes
from ball_view.backdrop import backdrop
from ball_view.camera import Camera
from ball_view.embree import RayScene
from ball_view.models import RigidModel, SkinnedModel
from ball_view.studio import SUN_ASIDE, SUN_ELEVATION, Studio

SIZE = 161, 121
CAMERA = Camera(np.array([0, 0, 0.8]), 2.4, 0.0, 0.3)
RED = (0.8, 0.0, 0.0)
BLUE = (0.0, 0.0, 0.8)
TO_SUN = -Camera(np.zeros(3), 1.0, SUN_ASIDE, SUN_ELEVATION).basis[2]


def ball(radius, colour, opacity=1.0):
    vertices, faces = meshes.sphere(24)
    return RigidModel(radius * vertices, faces, colour, opacity)


def picture_of(*placed, camera=CAMERA):
    studio = Studio([model.mesh for model, _ in placed], camera.azimuth)
    for model, position in placed:
        model.place(studio, np.array(position, float), np.eye(3))
    return np.array(studio.picture(camera, SIZE), int)


def at(picture, point, camera=CAMERA):
    x, y, _ = camera.project(np.array([point], float), SIZE)
    return picture[int(y[0]), int(x[0])]


@pytest.mark.parametrize("count", [1, 16, 203])
def test_each_ray_meets_the_nearest_triangle_also_after_they_move(count):
    random = np.random.default_rng(count)
    scene = RayScene(120, np.split(np.arange(120).reshape(-1, 3), 2))
    directions = random.normal(size=(3, count))
    for _ in range(2):
        scene.vertices[:] = random.normal(size=(120, 3))
        for mesh in range(2):
            scene.update(mesh, is_seen=True, casts_shadow=True)
        scene.commit()
        hits = scene.nearest(np.zeros((3, 1)), directions, np.zeros(1), np.full(count, 50.0))

        # A ray through a triangle is a sum of its corners with no negative weight.
        weights = np.linalg.solve(scene.vertices.reshape(-1, 3, 3).transpose(0, 2, 1), directions[None])
        distances = np.where((weights >= 0).all(axis=1), 1 / weights.sum(axis=1), np.inf)
        np.testing.assert_array_equal(hits.rays, np.flatnonzero(distances.min(axis=0) < 50))
        np.testing.assert_array_equal(20 * hits.meshes + hits.faces, distances.argmin(axis=0)[hits.rays])
        np.testing.assert_allclose(hits.distances, distances.min(axis=0)[hits.rays], rtol=1e-3, atol=1e-5)


def test_a_sphere_is_shaded_smoothly_and_its_edge_is_blended():
    picture = picture_of((ball(0.7, RED), CAMERA.target))
    row = picture[SIZE[1] // 2]
    inside = row[row[:, 1] < 30, 0]
    assert len(inside) == pytest.approx(1.4 / CAMERA.span * SIZE[1], abs=3)
    assert np.ptp(inside) > 40
    assert len(set(inside)) > 35  # Flat faces would give a dozen shades.
    is_blended = (picture[:60, :, 1] > 40) & (picture[:60, :, 1] < 170)
    assert is_blended.sum() > 40


def test_a_box_keeps_its_edges():
    vertices, faces = meshes.solid("box")
    picture = picture_of((RigidModel(vertices, faces, RED), [0, 0, 0.5]))
    assert (at(picture, [0.5, -0.4, 0.1]) == at(picture, [0.5, 0.4, 0.9])).all()
    assert (at(picture, [0.4, 0, 1]) != at(picture, [0.5, 0, 0.9])).any()


def test_shadows_fall_on_the_floor_and_on_other_things():
    centre = np.array([0, 0, 0.6])
    large = ball(0.4, RED), centre
    small = ball(0.12, BLUE), centre + 0.9 * TO_SUN
    alone = picture_of(large)
    shadow = centre - TO_SUN * centre[2] / TO_SUN[2]
    bare = np.array(backdrop(CAMERA, SIZE), int)
    assert (at(alone, shadow) < at(bare, shadow) - 30).all()
    assert (at(alone, shadow * [1, -2, 1]) == at(bare, shadow * [1, -2, 1])).all()
    sunniest = centre + 0.4 * TO_SUN
    assert at(picture_of(large, small), sunniest)[0] < at(alone, sunniest)[0] - 40


def test_glass_is_seen_through_and_the_floor_hides_what_is_under_it():
    behind = ball(0.2, RED), CAMERA.target + 0.8 * CAMERA.basis[2]
    red, _, blue = at(picture_of(behind, (ball(0.4, BLUE, 0.3), CAMERA.target)), CAMERA.target)
    assert min(red, blue) > 50
    assert (picture_of((ball(0.3, RED), [0, 0, -0.31])) == backdrop(CAMERA, SIZE)).all()


def test_a_skin_follows_its_bones_and_shows_its_texture_the_right_way_up():
    corners = np.array([[0, -0.5, 1.3], [0, 0.5, 1.3], [0, 0.5, 0.3], [0, -0.5, 0.3]])
    texels = np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [0, 0, 0, 0]]], np.uint8)
    card = Part(
        "card",
        corners,
        np.tile(rot.FORWARD, (4, 1)),
        np.array([[0, 2, 1], [0, 3, 2]]),
        bones=np.tile([0, 1, 0, 0], (4, 1)),
        weights=np.tile([0.5, 0.5, 0, 0], (4, 1)),
        colour=(1, 1, 1),
        uv=np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]]),
        texture=texels.repeat(4, axis=0).repeat(4, axis=1),
    )
    unturned = np.tile(rot.IDENTITY, (2, 1))
    model = SkinnedModel(Skin(("a", "b"), (-1, 0), np.zeros((2, 3)), unturned, (card,), pose=None))
    studio = Studio(model.meshes, 0.0)
    model.place(studio, np.array([[0, 0, 0], [0, 1.0, 0]]), unturned)
    picture = np.array(studio.picture(CAMERA, SIZE), int)
    for channel, point in enumerate([[0, 0.25, 1.05], [0, 0.75, 1.05], [0, 0.25, 0.55]]):
        assert (at(picture, point) > 100).tolist() == [each == channel for each in range(3)]
    assert at(picture, [0, 0.75, 0.55]).min() > 120  # The floor, through the clear corner.
