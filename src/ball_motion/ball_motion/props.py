"""Things that stand on the floor: goals, hoops and cones. Sizes are those of the games' rules, in metres."""

from cmath import rect
from dataclasses import dataclass

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import from_floor

GOAL = "goal"
HOOP = "hoop"
CONE = "cone"
KINDS = (GOAL, HOOP, CONE)

GOAL_WIDTH = 7.32
GOAL_HEIGHT = 2.44
"""Inside the posts, and under the bar."""
RIM_HEIGHT = 3.05
RIM_RADIUS = 0.2286
"""Inside the rim."""
BOARD_BEHIND_RIM = 0.38
"""From the rim's centre to the backboard's face."""


@dataclass(frozen=True)
class StageProp:
    """`place` (x + iy) is under the middle of a goal's line, a hoop's rim or a cone.

    `heading` is the radians from the world's x axis to the way that it faces, which is toward the players.
    """

    name: str
    kind: str
    place: complex
    heading: float = 0.0

    def point(self, ahead: float, left: float, up: float) -> Array:
        """Return a point of the prop's own frame, in the world."""
        return from_floor(self.place + complex(ahead, left) * rect(1, self.heading)) + up * rot.UP
