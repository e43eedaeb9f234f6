"""The strokes that a player knows: the user's takes where there are any, and otherwise the generated ones."""

from cmath import rect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ball_analysis import strokes
from ball_analysis.strokes import Stroke, find_stroke
from ball_character import Argument, Placement
from ball_character.state import FPS
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.reading import find_takes
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, Skeleton
from ball_motion.take import Take, on_floor
from ball_synthesis.skills.kicking.shoe import MIDDLE, TOUCHING_DISTANCE
from ball_synthesis.takes import load_source, warnings_of

PASS = "pass"
LOB = "lob"
SHOT = "shot"
VOLLEY = "volley"
TRAP = "trap"
LIFT = "lift"
KINDS = {
    PASS: strokes.KICK,
    LOB: strokes.KICK,
    SHOT: strokes.KICK,
    VOLLEY: strokes.VOLLEY,
    TRAP: strokes.TRAP,
    LIFT: strokes.LIFT,
}
_ARGUMENTS = {
    PASS: Argument("kick_take", "", "A take of a football pass along the ground. Empty for ours"),
    LOB: Argument("lob_take", "", "A take of a football pass through the air. Empty for ours"),
    SHOT: Argument("shoot_take", "", "A take of a shot at a football that lies on the floor. Empty for ours"),
    VOLLEY: Argument("volley_take", "", "A take of a volley. Empty for ours"),
    TRAP: Argument("trap_take", "", "A take of a foot that cushions a football. Empty for ours"),
}
STROKE_ARGUMENTS = tuple(_ARGUMENTS.values())

STEP_IN_SECONDS = 0.3
"""A stroke is stepped into if the standing foot lands no longer than this before the other lifts."""
STEP_LEAD_FRAMES = 15
STAND_LEAD_FRAMES = 8
"""A clip starts this long before its feet do anything, which is the time for the body to blend into it."""
TAIL_FRAMES = 18
"""It goes on for this long after its foot is down, to be blended out of."""
EDGE_FRAMES = 2
"""A foot is seen to be off the floor this much too late, and to be down this much too soon."""
RATES = (0.8, 1.2)
RATE_STEP = 0.1
"""A stroke is played slower or faster, in such steps, toward the speed that its foot needs."""
JITTER_SECONDS = 0.014
"""A user's take is blurred by this long."""
COURSE_BLUR_FRAMES = 4
KNEE_OVER_BALL = 0.07
"""Metres that a kicking knee may be ahead of its ankle."""


@dataclass(frozen=True, eq=False)
class Clip:
    """A stroke at the world's rate, which plays toward +x a ball that is over the origin. Frames are as in a Stroke.

    `planted` is None where the other foot stands from the start.
    """

    name: str
    take: Take
    foot: int
    planted: int | None
    lifted: int
    contact: int
    landed: int

    @cached_property
    def places(self) -> Array:
        """Of the pelvis, as x + iy, without its jitter."""
        return curves.smooth(on_floor(self.take.root), COURSE_BLUR_FRAMES)

    @cached_property
    def headings(self) -> Array:
        return curves.smooth(np.unwrap(rot.heading(self.take.rotations[:, 0])), 2 * COURSE_BLUR_FRAMES)

    @cached_property
    def foot_velocity(self) -> Array:
        """At the contact, in m/s. It is never downward, since the floor leaves a shoe no room to sink."""
        path = self.take.point(f"{SIDES[self.foot]}_ankle", MIDDLE * self.take.skeleton.scale)
        return np.maximum(curves.rate_of(path, FPS)[self.contact], [-np.inf, -np.inf, 0])

    @cached_property
    def support(self) -> tuple[complex, float]:
        """The toe's place and the yaw of the foot that stands."""
        return footprint(self.take[[self.contact]], 1 - self.foot)

    @cached_property
    def landing(self) -> tuple[complex, float]:
        """The same of the playing foot, once it is down."""
        return footprint(self.take[[self.landed]], self.foot)


def footprint(pose: Take, foot: int) -> tuple[complex, float]:
    """Where a foot's toe is in a one-frame take, and its yaw."""
    toe = complex(on_floor(pose.positions()[0, feet.TOES[foot]]))
    return toe, float(rot.heading(pose.rotations[0, feet.ANKLES[foot]]))


class Repertoire:
    """The user's takes are read and analysed at once, so that a bad one is refused before anything plays."""

    def __init__(self, options: Mapping[str, Any], skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._given: dict[str, Stroke] = {}
        self._unlearnt = list(KINDS)
        self.warnings: list[str] = []
        for name, argument in _ARGUMENTS.items():
            if options[argument.name]:
                take = _one_take(argument.name, str(options[argument.name]))
                self.warnings += warnings_of([take])
                self._given[name] = _stroke_in(take.smoothed(JITTER_SECONDS), name, skeleton)

    def learn_one(self) -> None:
        """Make and analyse one more stroke, ahead of its first use."""
        if self._unlearnt:
            self.clips(self._unlearnt.pop(0))

    def clips(self, name: str, foot_speed: float | None = None) -> tuple[Clip, Clip]:
        """A stroke as it was made, and with the other foot. Its pace suits a foot that needs so many m/s."""
        stroke = self._given.get(name) or _generated(name, self._skeleton)
        if foot_speed is None:
            return _clips(stroke, 1.0)
        own_speed = float(rot.norm(_clips(stroke, 1.0)[0].foot_velocity))
        rate = np.clip(np.sqrt(foot_speed / own_speed), *RATES)  # A longer or shorter swing makes up the rest.
        return _clips(stroke, round(rate / RATE_STEP) * RATE_STEP)


def _one_take(argument: str, pattern: str) -> Take:
    names = find_takes([pattern])
    if len(names) > 1:
        raise BallError(f"{argument}: {pattern} names {len(names)} takes; give one")
    return load_source(names[0]).take


def _stroke_in(take: Take, name: str, skeleton: Skeleton) -> Stroke:
    return find_stroke(on_skeleton(take.resampled(FPS), skeleton), KINDS[name])


@lru_cache(maxsize=32)
def _generated(name: str, skeleton: Skeleton) -> Stroke:
    return _stroke_in(load_source(f"builtin:{name}").take, name, skeleton)


def _ball_ahead(pose: Take, stroke: Stroke) -> float:
    """Metres from the middle of the foot. A knee that is far over the ball would hit it with the shin first."""
    if stroke.kind == strokes.LIFT:
        return TOUCHING_DISTANCE / 2
    side = SIDES[stroke.foot]
    shin = complex(on_floor(pose.position(f"{side}_knee") - pose.position(f"{side}_ankle"))[0])
    overhang = (shin * rect(1, -stroke.direction)).real if stroke.kind == strokes.KICK else 0.0
    return TOUCHING_DISTANCE + max(overhang - KNEE_OVER_BALL, 0.0)


@lru_cache(maxsize=128)
def _clips(stroke: Stroke, rate: float) -> tuple[Clip, Clip]:
    def frames_after_contact(frame: int) -> int:
        return round((frame - stroke.contact) / rate)

    lifted = frames_after_contact(stroke.lifted) - EDGE_FRAMES
    planted = frames_after_contact(stroke.planted) + EDGE_FRAMES
    landed = frames_after_contact(stroke.landed) + EDGE_FRAMES
    steps_in = planted > lifted - STEP_IN_SECONDS * FPS and stroke.planted > 0
    first = min(lifted, planted) - STEP_LEAD_FRAMES if steps_in else lifted - STAND_LEAD_FRAMES
    take = stroke.take.at(stroke.contact + rate * np.arange(first, landed + TAIL_FRAMES + 1))

    middle = take.point(f"{SIDES[stroke.foot]}_ankle", MIDDLE * take.skeleton.scale)[-first]
    ball = complex(on_floor(middle)) + rect(_ball_ahead(take[[-first]], stroke), stroke.direction)
    take = Placement(ball, stroke.direction).inverse.take(take)
    name = stroke.take.name
    clip = Clip(name, take, stroke.foot, planted - first if steps_in else None, lifted - first, -first, landed - first)
    return clip, replace(clip, take=take.mirrored(), foot=1 - clip.foot)
