"""Which juggler of a pair picks up which ball, and the balls that they begin with."""

from ball_character import Placement, WorldState
from ball_character.balls import BallState
from ball_motion import rotations as rot
from ball_motion.hands import USUAL_SPACING
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.hand_passing.duet import SHARE, Duet
from ball_synthesis.skills.hands import figure, throwing
from ball_synthesis.skills.hands.figure import BALL, HANDS, LEFT, RIGHT
from ball_synthesis.skills.hands.own_balls import as_it_is

ELBOW_ROOM = 1.5
"""Metres. A juggler does not go for a ball that lies this near to the one that its partner is fetching."""
FIRST_SLOTS = ((RIGHT, figure.PALM), (LEFT, figure.PALM), (RIGHT, figure.WRIST))


def opening_balls(world: WorldState) -> dict[int, Contact]:
    """By number, in the figure's frame: its first three balls, unless the scene has laid them on the floor.

    They are first those to which the scene gave no place. Each two jugglers that open before it share six.
    """
    holders = _holders(world)
    mine = [state.number for state in world.balls_for_me(BALL.kind) if state.holder]
    others = len(holders) - holders.count("") - len(mine)
    lacking = 2 * SHARE - others % (2 * SHARE) - holders.count("") - len(mine)
    numbers = [*mine, *range(len(world.balls), len(world.balls) + lacking)]
    held = {}
    for number, (side, slot) in zip(numbers, FIRST_SLOTS):
        centre = throwing.spot(side, USUAL_SPACING)
        held[number] = Contact(Kind.CATCH, world.time, HANDS[side], centre, normal=rot.UP, grip=figure.grip(side, slot))
    return held


def held_balls(world: WorldState, placement: Placement) -> dict[int, Contact]:
    """By number, in the frame of the figure so placed: those that are in its hands."""
    mine = [state for state in world.balls if state.holder == world.me and state.carrier in HANDS]
    return {state.number: placement.inverse.contact(as_it_is(state, world)) for state in mine}


def lacking_balls(duet: Duet, world: WorldState) -> int:
    """How many are to hop in to this juggler, since the world has too few for the pair."""
    holders = _holders(world)
    for_pair = 2 * SHARE - sum(holder in ("", *duet.stations) for holder in holders)
    return max(min(for_pair, SHARE - holders.count(world.me)), 0)


def has_all_balls(duet: Duet, world: WorldState) -> bool:
    return sum(holder in duet.stations for holder in _holders(world)) >= 2 * SHARE


def to_fetch(duet: Duet | None, world: WorldState) -> BallState | None:
    """The nearest loose ball on this juggler's half of the floor, while the pair lacks one.

    Passing evens the numbers out afterwards. With no partner, or beside a person, it gathers just its own three.
    """
    if all(state.holder for state in world.balls):
        return None
    loose = [state for state in world.balls_for_me(BALL.kind) if not state.holder]
    if duet is None or duet.partner_of(world.me).is_person:
        return next(iter(loose), None) if _holders(world).count(world.me) < SHARE else None
    if has_all_balls(duet, world):
        return None
    return next((state for state in loose if _nearer_to(state, duet) == world.me), None)


def is_in_the_way(ball: BallState, duet: Duet, world: WorldState) -> bool:
    """Whether the partner is already fetching a ball that lies near this one."""
    number = duet.partner_of(world.me).fetches
    if number is None:
        return False
    other = world.balls[number]
    place = world.bodies[other.holder].place if other.holder else other.resting_place
    return abs(place - ball.resting_place) < ELBOW_ROOM


def _holders(world: WorldState) -> list[str]:
    return [state.holder for state in world.balls if state.ball.kind == BALL.kind]


def _nearer_to(state: BallState, duet: Duet) -> str:
    return min(duet.stations, key=lambda name: abs(duet.stations[name].placement.place - state.resting_place))
