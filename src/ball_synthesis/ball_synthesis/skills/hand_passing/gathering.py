"""Which juggler of a pair picks up which ball, and the balls that they begin with."""

from ball_character import WorldState
from ball_character.balls import BallState
from ball_motion import rotations as rot
from ball_motion.hands import USUAL_SPACING
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.hand_passing.duet import SHARE, Duet
from ball_synthesis.skills.hands import figure, throwing
from ball_synthesis.skills.hands.figure import BALL, HANDS, LEFT, RIGHT

ELBOW_ROOM = 1.5
"""Metres. A juggler does not go for a ball that lies this near to the one that its partner is fetching."""
FIRST_SLOTS = ((RIGHT, figure.PALM), (LEFT, figure.PALM), (RIGHT, figure.WRIST))


def first_balls(world: WorldState, *, is_opening: bool) -> dict[int, Contact]:
    """By number, in the figure's frame: the balls that are put in its hands, where the world has too few for a pair.

    At the opening, they are first those to which the scene gave no place.
    """
    present = [state for state in world.balls if state.ball.kind == BALL.kind]
    mine = [state.number for state in present if state.holder == world.me]
    if mine and not is_opening:
        return {}
    numbers = [*mine, *range(len(world.balls), len(world.balls) + _lacking(world, present))]
    held = {}
    for number, (side, slot) in zip(numbers, FIRST_SLOTS):
        centre = throwing.spot(side, USUAL_SPACING)
        grip = figure.grip(side, slot)
        held[number] = Contact(Kind.CATCH, world.time, HANDS[side], centre, normal=rot.UP, grip=grip)
    return held


def _lacking(world: WorldState, present: list[BallState]) -> int:
    """Each other juggler's first three are its own. Any further ones, and those on the floor, could be this one's."""
    holders = [state.holder for state in present]
    others = set(holders) - {"", world.me}
    theirs = sum(min(holders.count(name), SHARE) for name in others) if others else SHARE
    return min(SHARE + theirs - len(present), SHARE)


def to_fetch(duet: Duet | None, world: WorldState) -> BallState | None:
    """The nearest loose ball on this juggler's half of the floor, while the pair lacks one.

    Passing evens the numbers out afterwards. With no partner, or beside a person, it gathers just its own three.
    """
    if all(state.holder for state in world.balls):
        return None
    loose = [state for state in world.balls_for_me(BALL.kind) if not state.holder]
    holders = [state.holder for state in world.balls if state.ball.kind == BALL.kind]
    if duet is None or duet.stations[duet.partner_of(world.me)].is_person:
        return next(iter(loose), None) if holders.count(world.me) < SHARE else None
    if sum(holder in duet.stations for holder in holders) >= 2 * SHARE:
        return None
    return next((state for state in loose if _nearer_to(state, duet) == world.me), None)


def is_in_the_way(ball: BallState, duet: Duet | None, world: WorldState) -> bool:
    """Whether the partner is already fetching a ball that lies near this one."""
    number = duet.stations[duet.partner_of(world.me)].fetches if duet else None
    if duet is None or number is None:
        return False
    other = world.balls[number]
    place = world.bodies[other.holder].place if other.holder else other.resting_place
    return abs(place - ball.resting_place) < ELBOW_ROOM


def _nearer_to(state: BallState, duet: Duet) -> str:
    return min(duet.stations, key=lambda name: abs(duet.stations[name].placement.place - state.resting_place))
