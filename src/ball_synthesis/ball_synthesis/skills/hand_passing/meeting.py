"""Where two jugglers stand to pass. Distances are between their pelvises, in metres."""

from cmath import phase

from ball_character import Placement, WorldState
from ball_motion.errors import BallError

USUAL_DISTANCE = 2.4
PASSING_DISTANCES = (1.8, 3.2)
"""Within these they only turn to each other. A nearer pass is hardly more than a self, and a further one is flat."""
MEETING_DISTANCES = (0.8, 10.0)
"""From within these they walk to the usual distance."""


def places_for(partner: str, world: WorldState) -> dict[str, Placement]:
    """By name, for this juggler and its partner, on the line between them. BallError says why they cannot meet."""
    names = [name for name in world.bodies if name in (world.me, partner)]
    first, second = (world.bodies[name].place for name in names)
    way = second - first
    nearest, furthest = MEETING_DISTANCES
    if not nearest <= round(abs(way), 2) <= furthest:
        raise BallError(
            f"{names[0]} and {names[1]} stand {abs(way):.2f} m apart, which is too "
            f"{'near' if abs(way) < nearest else 'far'} to pass; place them {nearest:g} to {furthest:g} m apart"
        )
    is_in_range = PASSING_DISTANCES[0] <= round(abs(way), 2) <= PASSING_DISTANCES[1]
    walk = 0 if is_in_range else way / abs(way) * (abs(way) - USUAL_DISTANCE) / 2
    return {names[0]: Placement(first + walk, phase(way)), names[1]: Placement(second - walk, phase(-way))}
