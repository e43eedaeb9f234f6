"""Keeping a body off loose balls, props and other players. Places are x + iy, in metres."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np

from ball_character.balls import BallState
from ball_motion import feet
from ball_motion.props import CONE, StageProp
from ball_motion.rotations import Array
from ball_motion.take import Take, on_floor
from ball_physics.plan import follow

STEPPING_ROOM = 0.33
"""Metres from the pelvis to a ball's surface that leave the feet room to step and turn."""
WALKING_ROOM = 0.55
"""The same for a walk, which rounds its corners."""
ARM_ROOM = 0.15
"""Metres that are added round a tall prop, since arms swing wider than feet."""
PLAYER_RADIUS = 0.35
"""Metres. It covers a standing player, with room for the arms of one who passes."""
CORNERS = 12
"""A way round a ball goes by the corners of a polygon, and a way back from one in one of as many directions."""
TOE_LENGTH = 0.07
SAFE_GAP = 0.08
"""Metres from a foot's middle line to a ball's surface, beyond which more room is no safer."""
ALMOST_THERE = 0.1
"""Metres from its resting place within which a rolling ball is as good as there."""
FASTEST_APPROACH = 1.2
"""m/s."""
LONGEST_WAIT = 8.0


@dataclass(frozen=True, eq=False)
class Obstacles:
    """Circles on the floor: their `places` and `radii`."""

    places: Array
    radii: Array

    @classmethod
    def of(cls, balls: Sequence[BallState]) -> "Obstacles":
        places = np.array([state.resting_place for state in balls], dtype=complex)
        return cls(places, np.array([state.ball.radius for state in balls]))

    @classmethod
    def of_props(cls, props: Iterable[StageProp]) -> "Obstacles":
        posts = [
            (place, radius if prop.kind == CONE else radius + ARM_ROOM)
            for prop in props
            for place, radius in prop.posts()
        ]
        return cls(np.array([place for place, _ in posts], dtype=complex), np.array([radius for _, radius in posts]))

    @classmethod
    def of_players(cls, places: Sequence[complex]) -> "Obstacles":
        return cls(np.array(places, dtype=complex), np.full(len(places), PLAYER_RADIUS))

    def __add__(self, other: "Obstacles") -> "Obstacles":
        return Obstacles(np.append(self.places, other.places), np.append(self.radii, other.radii))

    def room_at(self, places: Array) -> Array:
        """Metres from each place to the nearest circle."""
        return (abs(places[:, None] - self.places) - self.radii).min(axis=1, initial=np.inf)

    def near(self, path: Array, metres: float) -> "Obstacles":
        """Those that come within so many metres of a path of two or more points."""
        gaps = _gaps_to_lines(self.places[:, None], path[:-1], path[1:]).min(axis=1)
        is_near = gaps - self.radii < metres
        return Obstacles(self.places[is_near], self.radii[is_near])

    def way_round(self, start: complex, end: complex, room: float) -> Array:
        """The shortest way that leaves `room`, as points. From or to a place with less, it goes no nearer."""
        if not len(self.near(np.array([start, end]), room).places):
            return np.array([start, end], dtype=complex)
        ring = np.exp(2j * np.pi * np.arange(CORNERS) / CORNERS) / np.cos(np.pi / CORNERS)
        corners = (self.places[:, None] + np.outer(self.radii + room, ring)).ravel()
        points = np.concatenate([[start, end], corners[self.room_at(corners) >= room]])
        allowed = np.minimum(abs(points[:, None] - self.places), self.radii + room) - 1e-3

        ways = [(0.0, [0])]
        is_reached = np.zeros(len(points), dtype=bool)
        while ways:
            metres, way = heappop(ways)
            index = way[-1]
            if index == 1:
                return points[way]
            if is_reached[index]:
                continue
            is_reached[index] = True
            gaps = _gaps_to_lines(self.places, points[index], points[:, None])
            is_clear = (gaps >= np.minimum(allowed, allowed[index])).all(axis=1)
            for other in np.flatnonzero(is_clear & ~is_reached).tolist():
                heappush(ways, (metres + abs(points[other] - points[index]), [*way, other]))
        return points[:2]  # They fence one end in, so it has to wade through them.

    def way_out(self, pose: Take, goal: complex) -> complex | None:
        """For a body with no room to turn: the place to step to first, as it faces now. Otherwise None."""
        here = complex(on_floor(pose.root[0]))
        room = STEPPING_ROOM * pose.skeleton.scale
        if self.room_at(np.array([here]))[0] >= room:
            return None
        directions = np.exp(2j * np.pi * np.arange(2 * CORNERS) / (2 * CORNERS))
        shifts = np.outer(directions, np.arange(0.1, 1.0, 0.05)).ravel()
        ankles, toes = (on_floor(pose.positions()[0, joints]) for joints in (feet.ANKLES, feet.TOES))
        soles = np.concatenate([ankles, toes, toes + (toes - ankles) * TOE_LENGTH / abs(toes - ankles).clip(0.01)])

        gaps = _gaps_to_lines(self.places, soles[:, None], (soles + shifts[:, None])[..., None]) - self.radii
        gaps_now = abs(soles[:, None] - self.places) - self.radii
        brushing = np.maximum(np.minimum(gaps_now, SAFE_GAP) - gaps, 0).max(axis=(1, 2))
        cramping = np.maximum(room - self.room_at(here + shifts), 0)
        # A centimetre of either is as bad as a detour of half a metre.
        costs = 50 * (brushing + cramping) + 2 * abs(shifts) + abs(goal - here - shifts)
        return here + complex(shifts[costs.argmin()])


def seconds_to_wait(balls: Sequence[BallState], pose: Take, way: Array) -> float:
    """How long a body must stand before it takes a way, so that each ball that is still moving gets by first."""
    seconds = np.arange(0, LONGEST_WAIT, 0.1)
    wait = 0.0
    for state in balls:
        if state.resting_time <= state.time:
            continue
        track = follow(state.ball, state.contacts, state.time + seconds, pose[[0] * len(seconds)]).track
        places = on_floor(track.centres)
        reach = state.ball.radius + STEPPING_ROOM
        is_in_the_way = _gaps_to_lines(places[:, None], way[:-1], way[1:]).min(axis=1) < reach
        is_in_the_way &= abs(places - state.resting_place) > ALMOST_THERE
        soonest_there = np.maximum(abs(places - way[0]) - reach, 0) / FASTEST_APPROACH
        wait = max(wait, float((seconds - soonest_there)[is_in_the_way].max(initial=0)))
    return wait


def _gaps_to_lines(places: Array, starts: Array, ends: Array) -> Array:
    """Metres from places to the straight lines from `starts` to `ends`. The three are broadcast together."""
    lines = ends - starts
    shares = ((places - starts) * np.conj(lines)).real / np.maximum(abs(lines) ** 2, 1e-12)
    return abs(starts + lines * shares.clip(0, 1) - places)
