"""Ball flight and impacts, plans of contacts, and the avatar's body in simulation.

Of the modules `flight` and `planner`, the public names are those in each one's own `__all__`.
"""

from ball_physics import flight, planner
from ball_physics.balls import BASKETBALL, FOOTBALL, JUGGLING_BALL, Ball, Contact, Kind
from ball_physics.planner import Limb

__all__ = ["BASKETBALL", "FOOTBALL", "JUGGLING_BALL", "Ball", "Contact", "Kind", "Limb", "flight", "planner"]
