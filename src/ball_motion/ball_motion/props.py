"""Things that stand on the floor: goals, hoops and cones. Sizes are those of the games' rules, in metres."""

from cmath import phase, rect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations
from math import cos, pi, tau

import numpy as np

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
GOAL_DEPTH = 2.0
NET_HEIGHT = 2.3
"""At the back of a goal."""
NET_THICKNESS = 0.02
NET_MESH = 0.2
"""Between the strands that are drawn."""
POST_RADIUS = 0.06
STAY_RADIUS = 0.02

RIM_HEIGHT = 3.05
RIM_RADIUS = 0.2286
"""Inside the rim."""
BOARD_BEHIND_RIM = 0.38
"""From the rim's centre to the backboard's face."""
RIM_WIRE_RADIUS = 0.01
RIM_SIDES = 16
BOARD_SIZE = (0.04, 1.8, 1.05)
BOARD_BOTTOM = 2.9
BASKET_DEPTH = 0.42
BASKET_RADIUS = 0.145
"""At the lower end of a hoop's net."""
BASKET_CORDS = 12
CORD_RADIUS = 0.004
POLE_BEHIND_RIM = 2.0
POLE_RADIUS = 0.07

CONE_RADIUS = 0.1
CONE_HEIGHT = 0.3

BOX = "box"
CAPSULE = "capsule"
FRAME = "frame"
BOARD = "board"
NET = "net"
PLASTIC = "plastic"
WHITE = (0.95, 0.95, 0.95)
ORANGE = (0.95, 0.4, 0.08)
GREY = (0.35, 0.37, 0.4)

Point = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Solid:
    """A part of a prop: a box, a capsule along its z axis, or a cone that points up its z axis.

    `size` is its extent along x, y and z, without a capsule's round caps. `position` is the middle of that extent, and
    `rotation` is xyzw. `material` is FRAME, BOARD, NET or PLASTIC.
    """

    shape: str
    size: Point
    position: Array
    rotation: Array
    material: str
    colour: Point

    @property
    def radius(self) -> float:
        """Of a capsule, or of a cone's base."""
        return self.size[0] / 2

    @property
    def ends(self) -> Array:
        """Of its z axis: (2, 3)."""
        half = rot.rotate(self.rotation, rot.UP * self.size[2] / 2)
        return np.array([self.position - half, self.position + half])

    @property
    def opacity(self) -> float:
        """A goal's net and a backboard are seen through."""
        return {NET: 0.25, BOARD: 0.6}.get(self.material, 1.0) if self.shape == BOX else 1.0

    def strands(self) -> Array:
        """Return the lines of a mesh that fills a flat box: (lines, 2, 3)."""
        half = np.array(self.size) / 2
        lines = []
        for along, across in permutations(np.argsort(half)[1:]):
            for offset in np.linspace(-half[across], half[across], round(self.size[across] / NET_MESH) + 1):
                line = np.zeros((2, 3))
                line[:, along] = -half[along], half[along]
                line[:, across] = offset
                lines.append(line)
        return self.position + rot.rotate(self.rotation, np.array(lines))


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

    @property
    def target(self) -> Array:
        """The middle of a goal's mouth, the centre of a hoop's rim, or the foot of a cone."""
        return self.point(0, 0, {GOAL: GOAL_HEIGHT / 2, HOOP: RIM_HEIGHT}.get(self.kind, 0.0))

    def own(self, point: Array) -> tuple[float, float, float]:
        """Return how far ahead, left and up a point of the world is."""
        level = (complex(point[0], point[1]) - self.place) * rect(1, -self.heading)
        return level.real, level.imag, float(point[2])

    def solids(self) -> tuple[Solid, ...]:
        """Return the parts that are drawn and hit, in the world."""
        yaw = rot.from_rotvec(rot.UP * self.heading)
        return tuple(
            replace(solid, position=self.point(*solid.position), rotation=rot.multiply(yaw, solid.rotation))
            for solid in solids_of(self.kind)
        )

    def posts(self) -> list[tuple[complex, float]]:
        """Return circles on the floor, each a place and a radius, that cover what a player cannot walk through."""
        if self.kind == CONE:
            circles = [(0j, CONE_RADIUS)]
        elif self.kind == HOOP:
            circles = [(complex(-POLE_BEHIND_RIM), POLE_RADIUS)]
        else:
            left_post = complex(-POST_RADIUS, GOAL_WIDTH / 2 + POST_RADIUS)
            left_corner = complex(-GOAL_DEPTH, left_post.imag)
            side = np.linspace(left_post, left_corner, 5)
            back = np.linspace(left_corner, left_corner.conjugate(), 16)[1:-1]
            circles = [(complex(place), POST_RADIUS) for place in (*side, *back, *side.conj())]
        return [(self.place + place * rect(1, self.heading), radius) for place, radius in circles]


@cache
def solids_of(kind: str) -> tuple[Solid, ...]:
    """Return the parts of a kind of prop, in its own frame."""
    return tuple({GOAL: _goal, HOOP: _hoop, CONE: _cone}[kind]())


def _goal() -> Iterator[Solid]:
    """The posts stand just behind the line. The roof slopes, so that no ball stays on it."""
    side = GOAL_WIDTH / 2 + POST_RADIUS
    bar = GOAL_HEIGHT + POST_RADIUS
    front = -POST_RADIUS
    back = -GOAL_DEPTH
    middle = (front + back) / 2
    yield _capsule((front, -side, bar), (front, side, bar), POST_RADIUS)
    for left in (side, -side):
        yield _capsule((front, left, 0), (front, left, bar), POST_RADIUS)
        yield _capsule((front, left, bar), (back, left, NET_HEIGHT), STAY_RADIUS)
        yield _capsule((back, left, 0), (back, left, NET_HEIGHT), STAY_RADIUS)
        yield _box((front - back, NET_THICKNESS, NET_HEIGHT), (middle, left, NET_HEIGHT / 2), NET)
    yield _box((NET_THICKNESS, 2 * side, NET_HEIGHT), (back, 0, NET_HEIGHT / 2), NET)
    slope = complex(front - back, bar - NET_HEIGHT)
    roof = _box((abs(slope), 2 * side, NET_THICKNESS), (middle, 0, (bar + NET_HEIGHT) / 2), NET)
    yield replace(roof, rotation=rot.from_rotvec(-rot.LEFT * phase(slope)))


def _hoop() -> Iterator[Solid]:
    def ring(radius: float, height: float, corners: int) -> list[Point]:
        places = [rect(radius, tau * corner / corners) for corner in range(corners)]
        return [(place.real, place.imag, height) for place in places]

    # The rim is a polygon, whose sides touch the true circle.
    rim = ring((RIM_RADIUS + RIM_WIRE_RADIUS) / cos(pi / RIM_SIDES), RIM_HEIGHT, RIM_SIDES)
    for start, end in zip(rim, rim[1:] + rim[:1]):
        yield _capsule(start, end, RIM_WIRE_RADIUS, colour=ORANGE)
    tops = ring(RIM_RADIUS + RIM_WIRE_RADIUS, RIM_HEIGHT - RIM_WIRE_RADIUS, BASKET_CORDS)
    for top, bottom in zip(tops, ring(BASKET_RADIUS, RIM_HEIGHT - BASKET_DEPTH, BASKET_CORDS)):
        yield _capsule(top, bottom, CORD_RADIUS, NET)
    behind_board = -BOARD_BEHIND_RIM - BOARD_SIZE[0]
    board_middle = BOARD_BOTTOM + BOARD_SIZE[2] / 2
    yield _box(BOARD_SIZE, (behind_board + BOARD_SIZE[0] / 2, 0, board_middle), BOARD)
    bracket = RIM_HEIGHT - RIM_WIRE_RADIUS
    yield _capsule((-RIM_RADIUS - 0.03, 0, bracket), (-BOARD_BEHIND_RIM, 0, bracket), 0.02, colour=ORANGE)
    elbow = (-POLE_BEHIND_RIM, 0, BOARD_BOTTOM)
    yield _capsule((-POLE_BEHIND_RIM, 0, 0), elbow, POLE_RADIUS, colour=GREY)
    yield _capsule(elbow, (behind_board - POLE_RADIUS, 0, board_middle), POLE_RADIUS, colour=GREY)


def _cone() -> Iterator[Solid]:
    size = (2 * CONE_RADIUS, 2 * CONE_RADIUS, CONE_HEIGHT)
    yield Solid(CONE, size, rot.UP * CONE_HEIGHT / 2, rot.IDENTITY, PLASTIC, ORANGE)


def _box(size: Point, position: Point, material: str) -> Solid:
    return Solid(BOX, size, np.array(position, dtype=float), rot.IDENTITY, material, WHITE)


def _capsule(start: Point, end: Point, radius: float, material: str = FRAME, colour: Point = WHITE) -> Solid:
    ends = np.array([start, end], dtype=float)
    axis = ends[1] - ends[0]
    size = (2 * radius, 2 * radius, float(rot.norm(axis)))
    return Solid(CAPSULE, size, ends.mean(axis=0), rot.between(rot.UP, axis), material, colour)
