"""One response, from the blow until the body stands again. It gives a pose for each tick."""

from cmath import exp, phase
from enum import Enum
from math import sqrt

import numpy as np

from ball_character.state import FPS, TICK
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.foot_lock import plant_feet
from ball_motion.mass import GRAVITY, centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import below
from ball_motion.take import Take, join, on_floor
from ball_motion.transition import HALF_LIVES, inertialized
from ball_physics.articulated import ArticulatedBody, within_ranges
from ball_physics.balance import Balancer, room, support
from ball_synthesis.skills.recovery.reactions import Reactions
from ball_synthesis.skills.recovery.rising import rise_from

FALLING_SPEED = 2.3
"""m/s that a push gives the whole body, from which no steps save it."""
TUMBLING_RATE = 5.0
"""rad/s at which the pelvis tips over, as in a flip. No step saves that either."""
LOWEST_UPRIGHT = 0.55
"""Metres. A pelvis that is lower has no legs under it to step with."""
STANDING_SHARE = 0.8
"""Of the capture-point limit. A harder push is met by steps."""
STANDING_SOLE_HEIGHT = 0.02
STANDING_SPEED = 0.25
LOWEST_JOINT = 0.01
CAPTURE_MARGIN = 0.06
"""Metres by which the capture point may leave the support before the body steps."""

LONGEST_STAGE = 4.0
SHORTEST_BALANCING = 0.8
BALANCED_SPEED = 0.03
BALANCED_METRES = 0.04
"""From the capture point to the middle of the support."""
SHORTEST_FALL = 1.3
LYING_SPEED = 0.15
"""m/s of the fastest part, under which a fallen body gets up."""
TWITCHING_SPEED = 0.5
"""m/s of any joint, over which it waits."""

HALF_LIFE = 0.2
ARM_HALF_LIFE = 0.3
"""Seconds. The arms have further to catch up than the legs, and no floor to meet in time."""
RISE_HALF_LIFE = 0.05
UPPER_BODY_BLUR = 0.06
"""Seconds. A reaction throws its trunk and arms, which the simulated blow has begun to do already."""
RETURN_FRAMES = 62
NEAR_FLOOR = 0.08
RAISED_FOOT = 0.4
"""Metres. A foot that was caught in a kick is locked only as it comes down between these, or it would snap down."""
_ARMS = [*below("l_clavicle"), *below("r_clavicle")]


class Stage(str, Enum):
    """The first three are simulated. The others play a take."""

    PASSIVE = "passive"
    ACTIVE = "active"
    FALL = "fall"
    STEP = "step"
    RISE = "rise"
    RETURN = "return"
    OVER = ""


def is_standing(recent: Take) -> bool:
    """Whether the later of two poses has both feet down, and hardly moves."""
    pose = recent[1:]
    is_down = feet.sole_heights(pose, pose.positions()).max() < STANDING_SOLE_HEIGHT
    return bool(is_down) and abs(_velocity(recent)) < STANDING_SPEED


class Responder:
    """`recent` is always the body's last two poses as they were shown. Call `push` before the first `step`."""

    def __init__(self, body: ArticulatedBody, reactions: Reactions) -> None:
        self.stage = Stage.OVER
        self._body = body
        self._reactions = reactions

    def push(self, recent: Take, joint: str, impulse: Array) -> None:
        """An impulse (3,) in N s, in the world. It may come at any stage."""
        if self.stage == Stage.FALL:
            self._body.strike(joint, impulse)
            return
        if self.stage not in (Stage.PASSIVE, Stage.ACTIVE):
            self._pose_before = recent[1:]
            self._body.place(recent[1:], recent[:1], TICK)
            self._balancer = Balancer(self._body)
            self._simulated_seconds = 0.0
        self._balancer.push(joint, impulse)
        self._after_passive = self._stage_that_meets(recent, impulse)
        self._seconds_since_push = 0.0
        self.stage = Stage.PASSIVE

    def step(self, recent: Take) -> Take:
        if self.stage in (Stage.PASSIVE, Stage.ACTIVE, Stage.FALL):
            return self._simulate(recent)
        pose = self._take[self._frame : self._frame + 1].copy()
        if self.stage != Stage.RISE:  # A rise takes the arms through the hinges' gimbal lock, and limits them itself.
            pose = within_ranges(pose)
        self._frame += 1
        if self._frame == len(self._take):
            self.stage = Stage.OVER
        return _above_floor(pose)

    def _stage_that_meets(self, recent: Take, impulse: Array) -> Stage:
        pose = recent[1:]
        kilograms = self._body.kilograms
        velocity = _velocity(recent) + complex(on_floor(impulse)) / kilograms
        pelvis_height = pose.root[0, 2]
        is_upright = LOWEST_UPRIGHT * pose.skeleton.scale < pelvis_height <= pose.position("head")[0, 2]
        if rot.norm(impulse) / kilograms > FALLING_SPEED or abs(velocity) > 2 * FALLING_SPEED or not is_upright:
            return Stage.FALL
        pelvis_up = rot.rotate(recent.rotations[:, 0], rot.UP)
        if rot.norm(pelvis_up[1] - pelvis_up[0]) * FPS > TUMBLING_RATE:
            return Stage.FALL
        if self.stage == Stage.RISE or not is_standing(recent):
            return Stage.STEP
        centre = centre_of_mass(pose.positions())[0]
        to_edge = room(support(self._body.corners(pose)), complex(on_floor(centre)), exp(1j * phase(velocity)))
        capture_limit = sqrt(GRAVITY / max(centre[2], 0.1)) * to_edge
        return Stage.ACTIVE if abs(velocity) < STANDING_SHARE * capture_limit else Stage.STEP

    def _simulate(self, recent: Take) -> Take:
        self._simulated_seconds += TICK
        self._seconds_since_push += TICK
        self._balancer.advance(self._simulated_seconds, limp=self.stage == Stage.FALL)
        pose = _above_floor(within_ranges(self._body.pose()))

        if self.stage == Stage.PASSIVE and not self._balancer.passive:
            self.stage = self._after_passive
        elif self.stage == Stage.ACTIVE and self._is_toppling(pose):
            self.stage = Stage.STEP
        elif self.stage == Stage.ACTIVE and self._is_balanced():
            held = self._pose_before[[0] * RETURN_FRAMES]
            self._play(Stage.RETURN, _joined(held, join([recent[1:], pose])))
        elif self.stage == Stage.FALL and self._lies_still(recent):
            self._play(Stage.RISE, inertialized(rise_from(pose)[1:], join([recent[1:], pose]), RISE_HALF_LIFE))

        if self.stage == Stage.STEP:
            reaction = self._reactions.bent(pose, complex(on_floor(self._balancer.velocity)) + 1e-6)
            self._play(Stage.STEP, _staggering(reaction[1:], join([recent[1:], pose])))
        return pose

    def _capture_offset(self) -> complex:
        return complex(on_floor(self._balancer.capture_point - self._balancer.middle))

    def _is_toppling(self, pose: Take) -> bool:
        offset = self._capture_offset()
        outline = support(self._body.corners(pose) * [1, 1, 0])
        to_edge = room(outline, complex(on_floor(self._balancer.middle)), exp(1j * phase(offset)))
        return bool(abs(offset) > to_edge + CAPTURE_MARGIN)

    def _is_balanced(self) -> bool:
        if self._seconds_since_push <= SHORTEST_BALANCING:
            return False
        is_still = rot.norm(self._balancer.velocity) < BALANCED_SPEED and abs(self._capture_offset()) < BALANCED_METRES
        return bool(is_still) or self._seconds_since_push > LONGEST_STAGE

    def _lies_still(self, recent: Take) -> bool:
        if self._seconds_since_push <= SHORTEST_FALL:
            return False
        _, velocities = self._body.parts()[:2]
        # A light foot can still twitch when the parts' centres have stopped.
        twitch = rot.norm(np.diff(recent.positions(), axis=0)).max() * FPS
        is_still = abs(velocities).max() < LYING_SPEED and twitch < TWITCHING_SPEED
        return bool(is_still) or self._seconds_since_push > LONGEST_STAGE

    def _play(self, stage: Stage, take: Take) -> None:
        self.stage = stage
        self._take = take
        self._frame = 0


def _velocity(recent: Take) -> complex:
    """Of the centre of mass over the floor, in m/s."""
    before, now = on_floor(centre_of_mass(recent.positions()))
    return complex(now - before) * FPS


def _above_floor(take: Take) -> Take:
    take.root[:, 2] += np.maximum(LOWEST_JOINT - take.positions()[..., 2].min(axis=1), 0)
    return take


def _joined(take: Take, recent: Take) -> Take:
    """A take that follows on from two poses, with its feet locked wherever it had them down."""
    is_down = np.pad(feet.planted(take).astype(float), ((1, 1), (0, 0)), "edge")
    planted = curves.ease(1.5 * curves.smooth(is_down, 1.5)[1:-1])
    joined = inertialized(take, recent, HALF_LIFE)
    soles = feet.sole_heights(joined, joined.positions())
    is_near_floor = 1 - curves.ease((soles - NEAR_FLOOR) / (RAISED_FOOT - NEAR_FLOOR))
    plant_feet(joined, planted * is_near_floor, continues=True)
    return joined


def _staggering(reaction: Take, recent: Take) -> Take:
    """A reaction that follows on from two simulated poses."""
    upper_body = below("spine")
    reaction.rotations[:, upper_body] = reaction.smoothed(UPPER_BODY_BLUR).rotations[:, upper_body]
    joined = _joined(reaction, recent)
    half_life = min(ARM_HALF_LIFE, len(reaction) / FPS / HALF_LIVES)
    joined.rotations[:, _ARMS] = inertialized(reaction, recent, half_life).rotations[:, _ARMS]
    return joined
