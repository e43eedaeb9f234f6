"""The takes of a player's moves: the user's own where one is given, and otherwise generated. All are analysed alike."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ball_analysis.analysis import analyze
from ball_analysis.doubts import motion_doubts
from ball_analysis.passes import find_catches
from ball_analysis.shots import is_shot
from ball_analysis.touches import travel_velocity
from ball_character import Argument
from ball_character.state import FPS
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, on_floor
from ball_synthesis.skills.court import poses, throws
from ball_synthesis.skills.court.aiming import Launch
from ball_synthesis.skills.court.dribbling import FOLLOW_SECONDS, KEYED_STROKE, PUSH_SECONDS, Stroke
from ball_synthesis.skills.court.generated.keying import dribble_take
from ball_synthesis.skills.court.generated.passes import catch_take, pass_take
from ball_synthesis.skills.court.generated.shots import jump_shot_take, lay_up_take
from ball_synthesis.skills.court.jobs import BOUNCE_PASS, CHEST_PASS
from ball_synthesis.skills.court.sheet import arm_in, trunk_in
from ball_synthesis.skills.court.throws import Throw
from ball_synthesis.takes import load_source, warnings_of

OWN_TAKES = tuple(
    Argument(f"{move}_take", "", f"A take of your own of {words}: a file, or a name such as {name}. Empty for ours")
    for move, words, name in (
        ("dribble", "a running dribble", "cmu:06_02"),
        ("shot", "a jump shot", "cmu:06_15"),
        ("layup", "a lay-up", "builtin:layup"),
        (CHEST_PASS, "a chest pass", "builtin:chest_pass"),
        (BOUNCE_PASS, "a bounce pass", "builtin:bounce_pass"),
        ("catch", "a catch", "builtin:catch"),
    )
)
SLOWEST_PACE = 0.8
"""m/s. A take that travels more slowly is a dribble on the spot, and gives no pace."""
HIGHEST_PELVIS = 0.87
"""Metres. From any higher, the legs would not reach their footprints."""
NEAREST_BALL = 0.37
"""Metres from the middle of the body at which a dribbled ball clears the thigh."""
HOLD_SECONDS = (0.26, 0.5)
FLIGHT_SECONDS = (0.38, 0.55)
"""A take's rhythm is kept within these. With a briefer flight, the ball looks carried."""


@dataclass(frozen=True, eq=False)
class Reception:
    """The right arm as it meets a ball and once it has given with it, `seconds` later; and the `trunk` by then."""

    meeting: Array
    cushioning: Array
    trunk: Array
    seconds: float


class Repertoire:
    """A user's takes are read and analysed at once, so that a bad one is refused. Ours are made when first needed."""

    def __init__(self, options: Mapping[str, Any], skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        names = {argument.name.removesuffix("_take"): str(options[argument.name]) for argument in OWN_TAKES}
        takes = {move: load_source(name).take for move, name in names.items() if name}
        self.warnings = warnings_of(takes.values())
        self._own = {move: on_skeleton(take.resampled(FPS), skeleton) for move, take in takes.items()}
        self._throws = {
            move: throws.pass_in(self._own[move], move) for move in (CHEST_PASS, BOUNCE_PASS) if move in takes
        }
        if "shot" in takes:
            self._throws["shot"] = throws.jump_shot_in(self._own["shot"])
        if "dribble" in takes:
            doubts = motion_doubts(analyze(takes["dribble"], "dribble"))
            self.warnings += [f"{takes['dribble'].name}: {doubt}" for doubt in doubts]
        for move, part in (("dribble", "stroke"), ("layup", "lay_up"), ("catch", "reception")):
            if move in takes:
                getattr(self, part)

    @cached_property
    def stroke(self) -> Stroke:
        return stroke_in(self._own.get("dribble") or dribble_take(self.skeleton))

    @cached_property
    def lay_up(self) -> Throw:
        return throws.lay_up_in(self._own.get("layup") or lay_up_take(self.skeleton))

    @cached_property
    def reception(self) -> Reception:
        return reception_in(self._own.get("catch") or catch_take(self.skeleton))

    def jump_shot(self, launch: Launch) -> Throw:
        """Ours is made for the launch that it is to have."""
        if "shot" in self._throws:
            return self._throws["shot"]
        speed = min(launch.speed, throws.FASTEST_SHOT)
        return throws.jump_shot_in(jump_shot_take(self.skeleton, speed=speed, angle=launch.angle))

    def passing(self, move: str, launch: Launch) -> Throw:
        if move in self._throws:
            return self._throws[move]
        return throws.pass_in(pass_take(self.skeleton, speed=launch.speed, angle=launch.angle), move)


def stroke_in(take: Take) -> Stroke:
    """Of the dribbles that one hand both catches and pushes, that at which the body travels fastest."""
    holds = analyze(take, "dribble").touches
    pairs = [(before, hold) for before, hold in zip(holds, holds[1:]) if hold.move and not is_shot(hold)]
    pairs = [(before, hold) for before, hold in pairs if before.joint == hold.joint] or pairs
    if not pairs:
        raise BallError(f"{take.name}: it has no dribble that is caught and pushed again; use a longer take")
    speeds = abs(on_floor(travel_velocity(take)))
    before, hold = max(pairs, key=lambda pair: speeds[pair[0].last : pair[1].last].mean())
    if hold.joint == "l_hand":
        take = take.mirrored()

    cycle = slice(before.last, hold.last)
    yaws = _facing(take)
    arms = arm_in(take, "r", yaws)
    follow = min(hold.last + round(FOLLOW_SECONDS * FPS), len(take) - 1)
    top = hold.last - round(PUSH_SECONDS * FPS)
    hold_seconds = float(np.clip((hold.last - hold.first) / FPS, *HOLD_SECONDS))
    caught = max(hold.last - round(hold_seconds * FPS), 0)
    inward = max(poses.ball_of(arms[frame])[1] for frame in (caught, top, hold.last)) + NEAREST_BALL
    catch, highest, release, following = (
        poses.moved(arms[frame], (0, -max(inward, 0), 0)) for frame in (caught, top, hold.last, follow)
    )
    guard = poses.sided(arm_in(take, "l", yaws)[cycle].mean(axis=0), "l")
    guard[poses.LOOSE] = 1
    pace = float(speeds[cycle].mean())
    return Stroke(
        catch=catch,
        top=highest,
        release=release,
        follow=following,
        guard=guard,
        trunk=trunk_in(take, yaws)[cycle].mean(axis=0),
        height=min(float(take.root[cycle, 2].mean()) / take.skeleton.scale, HIGHEST_PELVIS),
        pace=pace if pace > SLOWEST_PACE else KEYED_STROKE.pace,
        hold_seconds=hold_seconds,
        flight_seconds=float(np.clip((caught - before.last) / FPS, *FLIGHT_SECONDS)),
    )


def reception_in(take: Take) -> Reception:
    """The take's first catch, with both hands laid on one ball."""
    catches = find_catches(take)
    if not catches:
        raise BallError(f"{take.name}: no catch found: both hands never give toward the chest; use another take")
    catch = catches[0]
    yaws = _facing(take)
    arms = (arm_in(take, "r", yaws) + poses.sided(arm_in(take, "l", yaws), "l")) / 2
    meeting, cushioning = (
        poses.with_ball_at(arms[frame], poses.ball_of(arms[frame]) * [1, 0, 1]) for frame in (catch.first, catch.last)
    )
    seconds = float(np.clip((catch.last - catch.first) / FPS, 0.15, 0.4))
    return Reception(meeting, cushioning, trunk_in(take, yaws)[catch.last], seconds)


def _facing(take: Take) -> Array:
    """The body's yaw (frames,), without the hips' swing."""
    return curves.smooth(np.unwrap(rot.heading(take.rotations[:, 0])), 0.3 * FPS)
