"""One response, from the blow until the body stands again. It gives a pose for each tick."""

from cmath import exp, phase
from enum import Enum
from math import sqrt

import numpy as np

from ball_character.state import FPS, TICK
from ball_motion import curves, feet, posture
from ball_motion import rotations as rot
from ball_motion.foot_lock import plant_feet
from ball_motion.mass import GRAVITY, centre_of_mass
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_motion.transition import inertialized
from ball_physics.articulated import BLOW_SECONDS, ArticulatedBody
from ball_physics.balance import Balancer, room, support
from ball_synthesis.blending import calmed
from ball_synthesis.skills.recovery.falling import Fall
from ball_synthesis.skills.recovery.reactions import Reactions
from ball_synthesis.skills.recovery.rising import rise_from
from ball_synthesis.skills.recovery.stagger import stagger, stumble

FALLING_SPEED = 2.3
"""m/s that a push gives the whole body, from which no steps save it."""
FLYING_SPEED = 8.0
"""m/s from which it is thrown off its feet before it can try any."""
TUMBLING_RATE = 5.0
"""rad/s at which the pelvis tips over in the air, as in a flip. No step saves that either."""
LOWEST_UPRIGHT = 0.55
"""Metres. A pelvis that is lower has no legs under it to step with."""
DEEPEST_STOOP = 0.3
"""Metres of the head below the pelvis. A body that is further over is upside down."""
STANDING_SHARE = 0.6
"""Of the capture-point limit. A harder push is met by steps, as people prefer one to flailing on the spot."""
STANDING_SOLE_HEIGHT = 0.02
STANDING_SPEED = 0.25
CAPTURE_MARGIN = 0.06
"""Metres by which the capture point may leave the support before the body steps."""

STARTLE_SECONDS = 0.09
STARTLE_METRES = 0.12
"""A body that must step is passive for this long, or until it has gone this far, but at least through the blow."""
LONGEST_BALANCING = 4.0
SHORTEST_BALANCING = 0.8
BALANCED_SPEED = 0.03
BALANCED_METRES = 0.04
"""From the capture point to the middle of the support."""

HALF_LIFE = 0.13
"""Seconds, of the transition into a captured reaction."""
RETURN_HALF_LIFE = 0.2
RISE_HALF_LIFE = 0.08
RETURN_FRAMES = 62
ROUGHEST_STEP = 200.0
"""m/s^2. A runner's knee can whip round faster on its way to the first step."""
NEAR_FLOOR = 0.08
RAISED_FOOT = 0.4
"""Metres. A foot that was caught in a kick is locked only as it comes down between these, or it would snap down."""


class Stage(str, Enum):
    """The first three are simulated. The others play a take. A fall is led up to by steps that fail."""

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
        self._will_fall = False

    def push(self, recent: Take, joint: str, impulse: Array) -> None:
        """An impulse (3,) in N s, in the world. It may come at any stage."""
        velocity = _velocity(recent) + complex(on_floor(impulse)) / self._body.kilograms
        push_speed = float(rot.norm(impulse)) / self._body.kilograms
        if self.stage != Stage.FALL and (self._will_fall or push_speed > FLYING_SPEED or not _can_step(recent)):
            self._begin_fall(recent)
        if self.stage == Stage.FALL:
            self._fall.strike(joint, impulse)
            return
        if self.stage not in (Stage.PASSIVE, Stage.ACTIVE):
            self._pose_before = recent[1:]
            self._body.place(recent[1:], recent[:1], TICK)
            self._balancer = Balancer(self._body)
            self._simulated_seconds = 0.0
        self._balancer.push(joint, impulse)
        self._will_fall = push_speed > FALLING_SPEED or abs(velocity) > 2 * FALLING_SPEED
        self._must_step = self._will_fall or self.stage == Stage.RISE or not self._feet_can_hold(recent, velocity)
        self._seconds_since_push = 0.0
        self.stage = Stage.PASSIVE

    def step(self, recent: Take) -> Take:
        if self.stage in (Stage.PASSIVE, Stage.ACTIVE):
            return self._balance(recent)
        if self.stage == Stage.FALL:
            return self._go_on_falling(recent)
        pose = self._take[self._frame : self._frame + 1].copy()
        self._frame += 1
        if self._frame == len(self._take):
            self.stage = Stage.OVER
            if self._will_fall:
                self._begin_fall(join([recent[1:], pose]))
        return pose

    def _feet_can_hold(self, recent: Take, velocity: complex) -> bool:
        if not is_standing(recent):
            return False
        pose = recent[1:]
        centre = centre_of_mass(pose.positions())[0]
        to_edge = room(support(self._body.corners(pose)), complex(on_floor(centre)), exp(1j * phase(velocity)))
        capture_limit = sqrt(GRAVITY / max(centre[2], 0.1)) * to_edge
        return abs(velocity) < STANDING_SHARE * capture_limit

    def _balance(self, recent: Take) -> Take:
        self._simulated_seconds += TICK
        self._seconds_since_push += TICK
        self._balancer.advance(self._simulated_seconds)
        pose = _possible(self._body.shown_pose())
        newest = join([recent[1:], pose])

        if self._must_step:
            if self._has_noticed():
                self._begin_steps(newest)
        elif self.stage == Stage.PASSIVE:
            if not self._balancer.passive:
                self.stage = Stage.ACTIVE
        elif self._is_toppling(pose):
            self._begin_steps(newest)
        elif self._is_balanced():
            self._play(Stage.RETURN, _joined(self._pose_before[[0] * RETURN_FRAMES], newest, RETURN_HALF_LIFE))
        return pose

    def _has_noticed(self) -> bool:
        seconds = self._seconds_since_push
        metres = seconds * rot.norm(self._balancer.velocity)
        return bool(seconds > BLOW_SECONDS + TICK / 2 and (seconds > STARTLE_SECONDS or metres > STARTLE_METRES))

    def _begin_steps(self, recent: Take) -> None:
        velocity = complex(on_floor(self._balancer.velocity)) + 1e-6
        if self._will_fall:
            steps = stumble(recent, velocity)
        elif captured := self._reactions.bent(recent[1:], velocity):
            steps = _joined(captured[1:], recent, HALF_LIFE)
        else:
            steps = stagger(recent, velocity)
        self._play(Stage.STEP, calmed(join([recent[1:], _possible(steps)]), ROUGHEST_STEP)[1:])

    def _begin_fall(self, recent: Take) -> None:
        self.stage = Stage.FALL
        self._will_fall = False
        self._fall = Fall(self._body, recent)

    def _go_on_falling(self, recent: Take) -> Take:
        pose = _possible(self._fall.step())
        if self._fall.is_over:
            self._play(Stage.RISE, inertialized(rise_from(pose)[1:], join([recent[1:], pose]), RISE_HALF_LIFE))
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
        return bool(is_still) or self._seconds_since_push > LONGEST_BALANCING

    def _play(self, stage: Stage, take: Take) -> None:
        self.stage = stage
        self._take = _possible(take)
        self._frame = 0


def _velocity(recent: Take) -> complex:
    """Of the centre of mass over the floor, in m/s."""
    before, now = on_floor(centre_of_mass(recent.positions()))
    return complex(now - before) * FPS


def _can_step(recent: Take) -> bool:
    """Whether the later of two poses has its legs under it, and is not tumbling."""
    pose = recent[1:]
    pelvis_height = pose.root[0, 2]
    is_upright = LOWEST_UPRIGHT * pose.skeleton.scale < pelvis_height < pose.position("head")[0, 2] + DEEPEST_STOOP
    pelvis_up = rot.rotate(recent.rotations[:, 0], rot.UP)
    is_airborne = feet.sole_heights(pose, pose.positions()).min() > NEAR_FLOOR
    is_tumbling = is_airborne and rot.norm(pelvis_up[1] - pelvis_up[0]) * FPS > TUMBLING_RATE
    return bool(is_upright and not is_tumbling)


def _possible(take: Take) -> Take:
    """The take, edited in place so that its knees and wrists are in range and all of it is out of the floor."""
    posture.keep_above_floor(take)
    if not posture.is_in_range(take):
        posture.hold_in_range(take)
        posture.keep_above_floor(take)
    return take


def _joined(take: Take, recent: Take, half_life: float) -> Take:
    """A take that follows on from two poses, with its feet locked wherever it had them down."""
    is_down = np.pad(feet.planted(take).astype(float), ((1, 1), (0, 0)), "edge")
    planted = curves.ease(1.5 * curves.smooth(is_down, 1.5)[1:-1])
    joined = inertialized(take, recent, half_life)
    soles = feet.sole_heights(joined, joined.positions())
    is_near_floor = 1 - curves.ease((soles - NEAR_FLOOR) / (RAISED_FOOT - NEAR_FLOOR))
    plant_feet(joined, planted * is_near_floor, continues=True)
    return joined
