"""A siteswap as a finished performance."""

from ball_character import load_scene, run
from ball_motion.errors import BallError
from ball_motion.performance import Performance
from ball_synthesis.skills.hands import siteswap


def juggle_pattern(
    pattern: str, seconds: float, *, fps: float = 60.0, height: float = 0.6, spacing: float = 0.44
) -> Performance:
    """A siteswap such as "531", already under way. A 3's `height` and the hands' `spacing` are in metres."""
    if not (seconds > 0 and fps > 0 and height > 0 and spacing > 0):
        raise BallError("seconds, fps, height and spacing must be above 0")
    siteswap.parse(pattern)  # The scene would also take the ways to play that need tracked hands.
    world = load_scene("hands").world({"pattern": pattern, "height": height, "spacing": spacing})
    (performance,) = run(world, seconds=seconds, fps=fps).values()
    return performance
