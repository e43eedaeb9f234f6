"""A skill from outside the project: bouncing a table-tennis ball on a paddle, with the moves `tap` and `lob`."""

from pathlib import Path

import numpy as np

from ball_character import (
    Activity,
    Argument,
    BodyState,
    Entry,
    Inputs,
    Intent,
    Placement,
    Prop,
    Request,
    Skill,
    WorldState,
)
from ball_motion import INDEX, BallError, Take, curves, ik, rotations
from ball_physics import Ball, Contact, Kind, Limb, flight, planner
from ball_synthesis import Stoop, standing_take

SCENE = Path(__file__).with_name("table_tennis.yaml")
BALL = Ball("table_tennis", radius=0.02, mass=0.0027, restitution=0.85)
UP = np.array([0.0, 0.0, 1.0])
# In the right hand's frame, the fingers point along -z and the palm faces +y.
PADDLE = Prop(
    "paddle", "r_hand", "cylinder", (0.16, 0.16, 0.01), (0, 0.02, -0.17), (-0.7071, 0, 0, 0.7071), (0.8, 0.1, 0.1)
)
HANDLE = Prop("handle", "r_hand", "box", (0.026, 0.018, 0.13), (0, 0.024, -0.035), colour=(0.8, 0.65, 0.4))
ON_PADDLE = np.array([0.0, 0.045, -0.17])
# For a player at the origin who faces +x.
WRISTS = {"r": np.array([0.3, -0.2, 1.08]), "l": np.array([0.3, 0.16, 1.1])}
PALMS_UP = {side: rotations.from_axes(z=np.array([-1.0, 0, 0]), y=UP * sign) for side, sign in (("r", 1), ("l", -1))}
STROKE_SECONDS = 0.18
READY_SECONDS = 0.8
HEIGHTS = {"tap": 1.0, "lob": 3.0}


class TableTennis(Skill):
    moves = tuple(HEIGHTS)
    arguments = (Argument("tap_height", 0.3, "Metres that a tap rises", within=(0.2, 0.6), live=True),)
    ball = BALL
    props = (PADDLE, HANDLE)

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        if not (balls := world.balls_for_me(BALL.kind)):
            raise BallError("there is no table-tennis ball")
        return Entry() if balls[0].carrier else Stoop.entry(body, balls[0])

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        """It is entered twice: to pick the ball up, and then to play."""
        ball = world.balls_for_me(BALL.kind)[0]
        self._number, self._asked, self._is_ending = ball.number, request, False
        self._stoop = None if ball.carrier else Stoop(body, ball, world.time)
        self._ready = Placement(body.place, body.heading).take(ready_pose())
        self._paddle = Limb(self._ready, 0, "r_hand", ON_PADDLE)
        if self._stoop:
            self._plan: list[Contact] = self._stoop.contacts
            return
        held = ball.contacts[-1]
        hand = Limb(self._ready, 0, "l_hand", held.grip)
        toss = flight.launch_velocity(hand.centre, self._paddle.centre, flight.hang_time(self.options["tap_height"]))
        self._plan = [held, planner.release(held, world.time + READY_SECONDS, hand, toss, np.zeros(3))]
        self._plan_strike(flight.hang_time(self.options["tap_height"]), leave=False)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        if self._stoop:
            plan = {self._number: self._plan} if not world.balls[self._number].holder else {}
            is_up = time >= self._stoop.end
            return Intent(self._stoop.pose(time), contacts=plan, activity=Activity("fetch"), done=is_up, again=is_up)
        intent = Intent(self._pose(time))
        last = self._plan[-1]
        if self._is_ending:
            intent.done = time > last.time + STROKE_SECONDS
        elif time >= last.time:
            intent.played = [self._asked] if self._asked else []
            intent.activity = Activity(self._asked.name if self._asked else "tap", number=round(time * 60))
            intent.taken = inputs.requests[:1]
            self._asked = inputs.requests[0] if inputs.requests else None
            self._plan_strike(2 * last.velocity[2] / 9.81, leave=inputs.leave)
        if world.balls[self._number].contacts[-1] is not self._plan[-1]:
            intent.contacts = {self._number: self._plan}
        return intent

    def _plan_strike(self, seconds: float, *, leave: bool) -> None:
        """The next one, so many seconds after the last contact. To leave, it knocks the ball away."""
        height = self.options["tap_height"] * (HEIGHTS[self._asked.name] * self._asked.power if self._asked else 1)
        away = (self._paddle.centre - self._ready.root[0]) * [1, 1, 0] if leave else np.zeros(3)
        velocity = flight.launch_velocity(np.zeros(3), away / 2, flight.hang_time(height))
        last = self._plan[-1]
        self._plan = [*self._plan[-2:], planner.strike(BALL, last, last.time + seconds, self._paddle, velocity)]
        self._is_ending = leave

    def _pose(self, time: float) -> Take:
        """The paddle goes through each strike at the speed that the ball needs."""
        pose, shift = self._ready.copy(), np.zeros(3)
        for strike in (contact for contact in self._plan if contact.kind == Kind.STRIKE):
            since = time - strike.time
            shift += strike.limb_velocity * since * curves.bump(np.array(since), -STROKE_SECONDS, 0, STROKE_SECONDS)
        ik.move_limb(pose, "r_hand", shift[None])
        return pose


def ready_pose() -> Take:
    pose = standing_take()[:1].copy()
    for side, wrist in WRISTS.items():
        ik.reach(pose, f"{side}_wrist", wrist[None])
        pose.rotations[0, [INDEX[f"{side}_wrist"], INDEX[f"{side}_hand"]]] = PALMS_UP[side]
    ik.turn_joint(pose, "neck", rotations.from_rotvec(np.array([[0.0, 0.35, -0.2]])))
    return pose
