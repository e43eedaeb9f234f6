"""Each page's camera follows the players or a robot that plays alone, and keeps the angle that its user gives it."""

import time
from collections.abc import Callable, Mapping

import numpy as np
import viser

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Visual
from ball_robots.keepup.paddle import PADDLE
from ball_view.robot_pose import RobotPose
from ball_view.web.lens import FIELD_OF_VIEW, STEEPEST_SINE, Lens, field_for
from ball_view.web.team_view import view_of_all

# From the avatar's feet to the camera, and to what it looks at.
NEAR_VIEW = np.array([[3.2, -1.7, 1.6], [0.0, 0.0, 1.05]])
WIDE_VIEW = np.array([[3.9, -0.6, 1.6], [0.0, 0.65, 1.05]])
"""With a robot to the avatar's left."""
SIDE_VIEW = np.array([[1.1, -3.8, 1.6], [0.6, 0.0, 1.05]])
"""With a rival ahead of the avatar, who would hide it from the front."""
ROBOT_DIRECTION = rot.unit(np.array([0.6, -0.75, 0.3]))
"""From a robot that plays alone to the camera: ahead of it, to its right, and high enough to see a paddle's face."""
ROBOT_SHARE = 0.72
"""How much of the page's height it takes up, with the room for its ball."""
PADDLE_ROOM = 0.65
"""Metres above an arm's paddle, for the ball."""
LEASH = 0.5
"""Metres that the avatar may stray from the middle of the view before the camera follows."""
CATCH_UP = 0.15
"""The share of the excess that the camera makes up in each picture."""
RETRY_SECONDS = 0.5
OVERVIEW = 8.0
"""A camera that is zoomed out further than this many metres stays where it is."""
USUAL_ASPECT = 1.3
"""Of a page that has not yet told its own."""
FRAMING_SECONDS = 1.5
"""How long a camera goes on framing the players after they have moved. Between such times, its user may zoom."""
LENS_PERIOD = 0.03
"""Seconds between two settings of the field of view, at least."""
LENS_STEP = 0.001
"""Radians. A smaller change moves nothing by a pixel, and is not sent."""


def view_of(robot: RobotPose, bounds: Mapping[Visual, Array]) -> Array:
    """A view like NEAR_VIEW of a robot that plays alone. `bounds` are those of its visuals."""
    links_to_world = robot.links_to_world()
    points = [*robot.corners(bounds), *(link_to_world[:3, 3] for link_to_world in links_to_world.values())]
    if PADDLE in links_to_world:
        points.append(links_to_world[PADDLE][:3, 3] + PADDLE_ROOM * rot.UP)
    floor = robot.position * [1, 1, 0]
    low = np.min(points, axis=0) - floor
    high = np.max(points, axis=0) - floor
    size = (high - low).max()
    aim = (low + high) / 2
    distance = size / ROBOT_SHARE / (2 * np.tan(FIELD_OF_VIEW / 2))
    return np.array([aim + distance * ROBOT_DIRECTION, aim])


class Cameras:
    def __init__(self, server: viser.ViserServer) -> None:
        self._server = server
        self._view = NEAR_VIEW
        server.initial_camera.position, server.initial_camera.look_at = NEAR_VIEW
        server.initial_camera.fov = FIELD_OF_VIEW
        # A page that is starting reports cameras that it never shows, so each is placed until it reports our view.
        self._placed: set[int] = set()
        self._lenses: dict[int, Lens] = {}
        self._lenses_due = 0.0
        self._sent = 0.0
        self._framed = np.zeros((0, 3))
        self._frames_until = 0.0
        server.on_client_connect(self._greet)
        server.on_client_disconnect(self._forget)

    def use(self, view: Array) -> None:
        """Every page's camera goes to a view that is another than the last."""
        if view is not self._view:
            self._view = view
            self._framed = np.zeros((0, 3))
            self._placed = set()
            self._server.initial_camera.position, self._server.initial_camera.look_at = view

    def follow(self, root: Array) -> None:
        position, aim = self._view + root * [1, 1, 0]
        for camera in self._placed_cameras(position, aim):
            offset = (aim - camera.look_at) * [1, 1, 0]
            distance = rot.norm(offset)
            if distance > LEASH and rot.norm(camera.position - camera.look_at) < OVERVIEW:
                camera.position = camera.position + offset * CATCH_UP * (1 - LEASH / distance)

    def frame(self, points: Array, first_direction: Array, *, follows: bool) -> None:
        """Keep the `points` (n, 3) in view. A new page looks along `first_direction`, and so do all for new points."""
        if points.shape != self._framed.shape:
            self.use(view_of_all(points, first_direction, USUAL_ASPECT))
        if points.shape != self._framed.shape or abs(points - self._framed).max() > LEASH or not follows:
            self._framed = points
            self._frames_until = time.monotonic() + FRAMING_SECONDS
        for camera in self._placed_cameras(*self._view):
            direction = rot.unit(camera.look_at - camera.position)
            if follows and time.monotonic() < self._frames_until and abs(direction[2]) < STEEPEST_SINE:
                view = np.array([camera.position, camera.look_at])
                wanted = view_of_all(points, direction, camera.aspect or USUAL_ASPECT)
                camera.position, camera.look_at = view + CATCH_UP * (wanted - view)

    def keep_in_view(self, subjects: Callable[[], Array]) -> None:
        """Widen each page's view to hold the points (n, 3) that `subjects` gives. A user's zoom is kept."""
        now = time.monotonic()
        if now < self._lenses_due:
            return
        self._lenses_due = now + LENS_PERIOD
        points = subjects()
        usual_distance = rot.norm(self._view[0] - self._view[1])
        for number, client in self._server.get_clients().items():
            camera = client.camera
            if number not in self._placed or not camera.image_width or not camera.image_height:
                continue
            ahead = camera.look_at - camera.position
            direction = rot.unit(ahead)
            eye = camera.look_at - direction * max(rot.norm(ahead), usual_distance)
            needed = field_for(points, eye, direction, camera.aspect)
            field = self._lenses.setdefault(number, Lens()).step(needed, now)
            if abs(field - camera.fov) > LENS_STEP:
                camera.fov = field

    def _placed_cameras(self, position: Array, aim: Array) -> list[viser.CameraHandle]:
        """Return the cameras that have reported our view. The others are sent it, now and then."""
        is_retry_due = time.monotonic() > self._sent + RETRY_SECONDS
        placed = []
        for client in self._server.get_clients().values():
            if client.client_id in self._placed:
                placed.append(client.camera)
            elif is_retry_due:
                client.camera.position = position
                client.camera.look_at = aim
                self._sent = time.monotonic()
        return placed

    async def _greet(self, client: viser.ClientHandle) -> None:
        client.camera.on_update(self._confirm)

    async def _forget(self, client: viser.ClientHandle) -> None:
        self._placed.discard(client.client_id)
        self._lenses.pop(client.client_id, None)

    async def _confirm(self, camera: viser.CameraHandle) -> None:
        is_new = camera.client.client_id not in self._placed
        if is_new and np.allclose(camera.position - camera.look_at, self._view[0] - self._view[1], atol=0.05):
            self._placed.add(camera.client.client_id)
            self._frames_until = time.monotonic() + FRAMING_SECONDS
