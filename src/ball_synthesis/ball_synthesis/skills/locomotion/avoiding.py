"""Looking out while under way: for props, and for players who stand or move. Places are x + iy, in metres."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ball_character import BodyState, WorldState
from ball_motion import curves
from ball_motion.rotations import Array
from ball_motion.take import on_floor
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.detours import PASSING_ROOM, resampled, round_obstacles
from ball_synthesis.skills.locomotion.obstacles import PLAYER_RADIUS, STEPPING_ROOM, Obstacles
from ball_synthesis.skills.locomotion.track import FPS

LOOK_FRAMES = 15
"""A body under way looks about this often."""
SIGHT_FRAMES = 150
"""How far ahead it sees a collision."""
SIGHT_METRES = 20.0
"""Two runners close this gap in that time."""
LEAST_MOVE = 0.3
"""Metres. A player who will go less far counts as standing."""
HEEDED_METRES = 1.5
"""A player who stands further from what is in sight may well have gone by the time that the body gets there."""
SLOWEST_MOVER = 0.4
"""m/s. A player who is slower only sways or turns, and counts as standing."""
LEAST_ROOM = 0.28
"""Metres. With more than this to spare, a body keeps to what it has planned."""
SIDESTEP_ROOM = 0.6
"""Metres that it then wants from a player who moves, and who may not move as foreseen."""
SIDESTEP_METRES = 1.2
"""A sidestep is a bell curve of this width along the path."""
LEAST_EFFECT = 0.6
"""A sidestep is sized as if at least this share of it widened the gap, though less does between paths that cross."""
SWERVES = np.radians([20, 35, 50, 70, 90, 120])
SWERVE_FRAMES = 40
"""A swerve takes this long for each radian, and no less for a smaller one."""


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The props, the players who stand, and where those who move will be: `courses` (SIGHT_FRAMES, movers)."""

    props: Obstacles
    standing: Obstacles
    courses: Array

    @classmethod
    def of(cls, world: WorldState) -> "Surroundings":
        here = world.bodies[world.me].place if world.me in world.bodies else world.home
        others = [body for name, body in world.bodies.items() if name != world.me]
        foreseen = [_course_of(body) for body in others if abs(body.place - here) < SIGHT_METRES]
        courses = np.array(foreseen, dtype=complex).reshape(-1, SIGHT_FRAMES).T
        moves = abs(courses - courses[0]).max(axis=0) > LEAST_MOVE
        standing = Obstacles.of_players(courses[0, ~moves].tolist())
        return cls(Obstacles.of_props(world.props.values()), standing, courses[:, moves])

    @cached_property
    def fixed(self) -> Obstacles:
        return self.props + self.standing

    def __bool__(self) -> bool:
        return bool(len(self.fixed.places) or self.courses.size)

    def room_along(self, places: Array) -> Array:
        """Metres to the nearest thing, for a body that is at these places in the coming frames."""
        movers = abs(self._offsets(places)).min(axis=1, initial=np.inf) - PLAYER_RADIUS
        return np.minimum(self.fixed.room_at(places), movers)

    def blocks(self, places: Array, room: float = LEAST_ROOM) -> bool:
        """Whether the coming frames have too little room. A body that has too little now may keep that much."""
        rooms = self.room_along(places[:SIGHT_FRAMES])
        return bool(rooms.min() < min(room, rooms[0] - 0.01))

    def way_along(self, path: Array, coming: Array, rounding: float) -> Array:
        """Return a path bent round everything, for a body that would have been at the `coming` places, one a frame."""
        in_sight = coming[:SIGHT_FRAMES]
        obstacles = self.props + self.standing.near(np.append(path[0], in_sight), HEEDED_METRES)
        return round_obstacles(self._sidestepped(path, in_sight), obstacles, PASSING_ROOM, rounding)

    def swerved(self, turns: Array, course_of: Callable[[Array], Course]) -> Array | None:
        """Return each frame's radians of turn, with the gentlest swerve that clears everything, or else None."""
        if not self.blocks(course_of(turns).places):
            return turns
        frames = np.arange(len(turns) + 1)
        for room in (PASSING_ROOM, STEPPING_ROOM):
            for angle in SWERVES:
                swerve = angle * np.diff(curves.ease(frames / (SWERVE_FRAMES * max(angle, 1))))
                for tried in (turns - swerve, turns + swerve):  # All keep right, so two who meet do not mirror.
                    if not self.blocks(course_of(tried).places, room):
                        return tried
        return None

    def _offsets(self, places: Array) -> Array:
        """From each mover to the body, by frame: (frames, movers)."""
        return places[:, None] - self.courses[: len(places)]

    def _sidestepped(self, path: Array, coming: Array) -> Array:
        """Away from where the other will be. The first of two to look does it, and the second then finds room."""
        offsets = self._offsets(coming)
        if len(coming) < 2 or not offsets.size or abs(offsets).min() > PLAYER_RADIUS + LEAST_ROOM:
            return path
        frame, mover = np.unravel_index(abs(offsets).argmin(), offsets.shape)
        velocity = np.gradient(coming)[frame] * FPS
        right = -1j * np.exp(1j * np.angle(velocity - np.gradient(self.courses[:, mover])[frame] * FPS))
        gap = (offsets[frame, mover] / right).real
        away = right if gap > -0.1 else -right  # In doubt, it keeps right.
        lack = PLAYER_RADIUS + SIDESTEP_ROOM - (offsets[frame, mover] / away).real

        points = resampled(path)
        progress = np.append(0, np.cumsum(abs(np.diff(points))))
        meeting = abs(np.diff(coming[: frame + 1])).sum()
        left = 1j * np.exp(1j * np.angle(velocity))
        effect = (away / left).real
        shift = left * np.copysign(lack / max(abs(effect), LEAST_EFFECT), effect)
        bell = np.exp(-0.5 * ((progress - meeting) / SIDESTEP_METRES) ** 2)
        ends_stay = curves.ease(np.minimum(progress, progress[-1] - progress) / SIDESTEP_METRES)
        return points + shift * bell * ends_stay


def _course_of(body: BodyState) -> Array:
    """A player's place in each frame of sight: by its skill's plan if that is told, and beyond it straight on."""
    known = body.places_ahead
    if known is None or len(known) < 2:
        velocity = complex(on_floor(body.velocity))
        known = body.place + np.array([0, velocity / FPS if abs(velocity) > SLOWEST_MOVER else 0])
    beyond = known[-1] + (known[-1] - known[-2]) * np.arange(1, SIGHT_FRAMES)
    return np.append(known, beyond)[:SIGHT_FRAMES]


OPEN_FLOOR = Surroundings(Obstacles.of_props([]), Obstacles.of_players([]), np.zeros((SIGHT_FRAMES, 0), dtype=complex))
