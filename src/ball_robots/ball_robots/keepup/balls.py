"""The balls that a robot can be given. Here `restitution` is against the paddle or the foot, as well as the floor."""

from ball_motion.errors import UnknownNameError
from ball_physics.balls import Ball
from ball_robots.keepup.player import Player

BALLS = {
    "tennis": Ball("tennis", radius=0.033, mass=0.058, restitution=0.78),
    "size3": Ball("football", radius=0.093, mass=0.31, restitution=0.75),
    "size4": Ball("football", radius=0.102, mass=0.37, restitution=0.75),
    "size5": Ball("football", radius=0.11, mass=0.43, restitution=0.75),
}
CONTACT_SECONDS = 0.01
"""How long a bounce lasts. This is a football's figure."""


def choose_ball(name: str, player: Player) -> Ball:
    """Return the ball of this name. With no name, a humanoid has a size 3 football and an arm a tennis ball."""
    if not name:
        return BALLS["size3" if player.anatomy else "tennis"]
    if name.lower() not in BALLS:
        raise UnknownNameError("ball", name, BALLS)
    return BALLS[name.lower()]
