"""One frame of a performance as a picture."""

import numpy as np
from PIL import Image

from ball_motion.body import COLOURS, body_of
from ball_motion.performance import Performance
from ball_view.canvas import Camera, Canvas

TRAIL_SECONDS = 0.2


def render(performance: Performance, frame: int, camera: Camera, size: tuple[int, int]) -> Image.Image:
    """One frame, `size` (width, height) pixels, with the last fifth of a second of each ball's path."""
    pose = performance.take[frame : frame + 1]
    body = body_of(pose.skeleton)
    axes = body.axes(pose)[0]
    spheres = [ball.centres[[frame, frame]] for ball in performance.balls]
    canvas = Canvas(camera, size)
    canvas.shade_floor(np.array([*axes, *spheres]), np.array([*body.radii, *(b.radius for b in performance.balls)]))
    for ends, radius, material in zip(axes, body.radii, body.materials):
        canvas.paint(*canvas.cover(ends, radius), np.array(COLOURS[material]))
    for number, ball in enumerate(performance.balls):
        canvas.draw_ball(ball, frame, number)
        for past in range(max(frame - round(TRAIL_SECONDS * pose.fps), 0), frame):
            canvas.draw_trail(ball.centres[past : past + 2])
    return canvas.picture()
