"""One frame of a performance as a picture."""

import numpy as np
from PIL import Image

from ball_motion.body import body_of
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_view.canvas import Camera, Canvas
from ball_view.looks import Colour, kit
from ball_view.prop_surfaces import Surface, held_surface, standing_surfaces

TRAIL_SECONDS = 0.2


def render(performance: Performance, frame: int, camera: Camera, size: tuple[int, int]) -> Image.Image:
    """One frame, `size` (width, height) pixels, with the last fifth of a second of each ball's path."""
    capsules: list[tuple[Array, float, Colour]] = []
    for number, take in enumerate(performance.takes.values()):
        body = body_of(take.skeleton)
        colours = [kit(number)[material] for material in body.materials]
        capsules += zip(body.axes(take[frame : frame + 1])[0], body.radii, colours)
    surfaces = _surfaces(performance, frame)

    canvas = Canvas(camera, size)
    axes = [ends for ends, _, _ in capsules] + [ball.centres[[frame, frame]] for ball in performance.balls]
    radii = [radius for _, radius, _ in capsules] + [ball.radius for ball in performance.balls]
    triangles = np.concatenate([surface.vertices[surface.faces] for surface in surfaces]) if surfaces else None
    canvas.shade_floor(np.array(axes), np.array(radii), triangles=triangles)
    for ends, radius, colour in capsules:
        canvas.paint(*canvas.cover(ends, radius), np.array(colour))
    for number, ball in enumerate(performance.balls):
        canvas.draw_ball(ball, frame, number)
        for past in range(max(frame - round(TRAIL_SECONDS * performance.take.fps), 0), frame):
            canvas.draw_trail(ball.centres[past : past + 2])
    for surface in sorted(surfaces, key=lambda surface: -surface.opacity):
        canvas.draw_surface(surface)
    return canvas.picture()


def _surfaces(performance: Performance, frame: int) -> list[Surface]:
    """Those of the props that stand and of those that are held, in the world."""
    surfaces = [surface for prop in performance.props for surface in standing_surfaces(prop)]
    for held in performance.held:
        if held.is_held[frame]:
            positions, rotations = held.poses(performance.takes[held.who][frame : frame + 1])
            surfaces.append(held_surface(held.prop).placed(positions[0], rotations[0]))
    return surfaces
