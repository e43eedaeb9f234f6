"""A performance's frames as pictures."""

from collections.abc import Iterator, Sequence

from PIL import Image

from ball_motion import rotations as rot
from ball_motion.hand_acting import fingers_of
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_motion.skin import Skin
from ball_view.camera import Camera, Size
from ball_view.figures import figure_for
from ball_view.models import BallModel, RigidModel, SkinnedModel
from ball_view.prop_surfaces import Surface, held_surface, pose_of, surfaces_of
from ball_view.studio import Studio

POSED_AT_ONCE = 64
"""Frames. Posing one at a time is slow, and all at once takes memory that grows with the film."""


def render(performance: Performance, frame: int, camera: Camera, size: Size) -> Image.Image:
    return next(render_all(performance, [frame], [camera], size))


def render_all(
    performance: Performance, frames: Sequence[int], cameras: Sequence[Camera], size: Size
) -> Iterator[Image.Image]:
    """Yield a picture of each of the frames, through its camera."""
    players = [_Player(performance, who) for who in performance.takes]
    times = performance.take.times
    balls = [BallModel(ball, times, number) for number, ball in enumerate(performance.balls)]
    standing = [(prop, _rigid(surface)) for prop in performance.props for surface in surfaces_of(prop.kind)]
    in_hand = [(held, _rigid(held_surface(held.prop))) for held in performance.held]
    meshes = [
        *(mesh for player in players for mesh in player.model.meshes),
        *(mesh for ball in balls for mesh in ball.meshes),
        *(model.mesh for _, model in standing),
        *(model.mesh for _, model in in_hand),
    ]
    studio = Studio(meshes, cameras[0].azimuth)
    for prop, model in standing:
        position, rotation = pose_of(prop)
        model.place(studio, position, rot.to_matrix(rotation))

    for frame, camera, *all_bones in zip(frames, cameras, *(player.bones(frames) for player in players)):
        for player, bones in zip(players, all_bones):
            player.model.place(studio, *bones)
        for ball in balls:
            ball.place(studio, frame)
        for held, model in in_hand:
            if held.is_held[frame]:
                positions, rotations = held.poses(performance.takes[held.who][frame : frame + 1])
                model.place(studio, positions[0], rot.to_matrix(rotations[0]))
            else:
                studio.hide(model.mesh)
        yield studio.picture(camera, size)


def figure_of(performance: Performance, who: str = "") -> Skin:
    number = list(performance.takes).index(who)
    build = performance.builds.get(who, "")
    return figure_for(performance.takes[who].skeleton, number, build=build, character=performance.characters.get(who))


class _Player:
    def __init__(self, performance: Performance, who: str) -> None:
        self._take = performance.takes[who]
        self._fingers = fingers_of(performance, who)
        self._skin = figure_of(performance, who)
        self.model = SkinnedModel(self._skin)

    def bones(self, frames: Sequence[int]) -> Iterator[tuple[Array, Array]]:
        """Yield their positions and rotations in each of the frames."""
        for start in range(0, len(frames), POSED_AT_ONCE):
            some = list(frames[start : start + POSED_AT_ONCE])
            yield from zip(*self._skin.pose(self._take[some], self._fingers[some]))


def _rigid(surface: Surface) -> RigidModel:
    return RigidModel(surface.vertices, surface.faces, surface.colour, surface.opacity)
