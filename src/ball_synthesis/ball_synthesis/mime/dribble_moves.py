"""The key poses of the generated dribbler's moves, and the order in which it plays them.

They are set by eye. Positions are metres: x ahead, y left and z up. Angles are degrees, as `figure` takes them.
"""

from dataclasses import dataclass

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class Station:
    """The body while the right hand has the ball.

    `hand` and `pelvis` are positions from the middle of the stance, `fingers` is the way that they point along the
    floor, and `hips` and `chest` are angles.
    """

    hand: Numbers
    fingers: Numbers
    pelvis: Numbers
    hips: Numbers
    chest: Numbers


@dataclass(frozen=True)
class Move:
    """The right hand lets the ball go at the station `release`, and it is caught at the station `catch`.

    The stance moves by `travel`, as x + iy. The left foot sets out `lead` seconds before the push, and lands `overstep`
    beyond its place. The right one follows. A move that does not travel keeps the ball in the same hand, and one foot
    shuffles.
    """

    release: Station
    catch: Station
    travel: complex = 0j
    lead: float = 0.0
    overstep: complex = 0j


_SIDE = Station(
    hand=(0.29, -0.45, 0.82), fingers=(1, -0.25), pelvis=(-0.18, -0.04, 0.79), hips=(1, 19, -8), chest=(7, 31, -13)
)
_FRONT = Station(
    hand=(0.38, -0.36, 0.76), fingers=(1, -0.2), pelvis=(-0.2, -0.075, 0.76), hips=(3, 23, -7), chest=(12, 38, -12)
)
_BACK = Station(
    hand=(-0.36, -0.37, 0.83), fingers=(-0.2, -1), pelvis=(-0.11, -0.04, 0.765), hips=(2, 8, -6), chest=(10, 11, -22)
)
_AHEAD = Station(
    hand=(0.3, -0.35, 0.77), fingers=(1, -0.4), pelvis=(-0.16, -0.04, 0.75), hips=(0, 22, -22), chest=(8, 39, -14)
)
_BEHIND = Station(
    hand=(-0.33, -0.39, 0.77), fingers=(0.1, -1), pelvis=(-0.17, -0.01, 0.745), hips=(3, 15, 10), chest=(18, 20, -20)
)
MOVES = {
    "dribble": Move(_SIDE, _SIDE),
    "cross": Move(_FRONT, _FRONT, travel=-0.1 + 0.15j, lead=0.06),
    "back": Move(_BACK, _BACK, travel=0.02 + 0.14j, lead=0.04),
    "legs": Move(_AHEAD, _BEHIND, travel=0.2 + 0j, lead=0.17, overstep=0.15 - 0.07j),
}
FIRST_STATION = _SIDE
# Each move follows each other somewhere, so that any can be played from wherever the ball was caught.
ROUTINE = """
    dribble dribble dribble cross dribble dribble back dribble legs cross cross back cross legs back back legs legs
    dribble cross dribble dribble legs dribble dribble
""".split()  # noqa: SIM905
