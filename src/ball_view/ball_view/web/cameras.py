"""Each page's camera follows the avatar, and keeps whatever angle its user gives it."""

import time

import numpy as np
import viser

from ball_motion import rotations as rot
from ball_motion.rotations import Array

# From the avatar's feet to the camera, and to what it looks at. The panel covers the right of the page.
NEAR_VIEW = np.array([[3.4, -1.3, 1.6], [0.0, 0.7, 1.0]])
WIDE_VIEW = np.array([[4.6, -0.4, 1.7], [0.0, 1.5, 1.0]])
LEASH = 0.7
"""Metres that the avatar may stray from the middle of the view before the camera follows."""
CATCH_UP = 0.15
"""The share of the excess that the camera makes up in each picture."""
RETRY_SECONDS = 0.5
OVERVIEW = 8.0
"""A camera that is zoomed out further than this many metres stays where it is."""


class Cameras:
    def __init__(self, server: viser.ViserServer) -> None:
        self._server = server
        self._view = NEAR_VIEW
        server.initial_camera.position, server.initial_camera.look_at = NEAR_VIEW
        server.initial_camera.fov = 0.8
        # A page that is starting reports cameras that it never shows, so each is placed until it reports our view.
        self._placed: set[int] = set()
        self._sent = 0.0
        server.on_client_connect(self._greet)
        server.on_client_disconnect(lambda client: self._placed.discard(client.client_id))

    def widen(self) -> None:
        """To take in a robot too."""
        self._view = WIDE_VIEW
        self._placed = set()

    def follow(self, pelvis: Array) -> None:
        position, aim = self._view + pelvis * [1, 1, 0]
        is_retry_due = time.monotonic() > self._sent + RETRY_SECONDS
        for client in self._server.get_clients().values():
            camera = client.camera
            if client.client_id in self._placed:
                offset = (aim - camera.look_at) * [1, 1, 0]
                distance = rot.norm(offset)
                if distance > LEASH and rot.norm(camera.position - camera.look_at) < OVERVIEW:
                    camera.position = camera.position + offset * CATCH_UP * (1 - LEASH / distance)
            elif is_retry_due:
                camera.position = position
                camera.look_at = aim
                self._sent = time.monotonic()

    async def _greet(self, client: viser.ClientHandle) -> None:
        client.camera.on_update(self._confirm)

    async def _confirm(self, camera: viser.CameraHandle) -> None:
        if np.allclose(camera.position - camera.look_at, self._view[0] - self._view[1], atol=0.05):
            self._placed.add(camera.client.client_id)
