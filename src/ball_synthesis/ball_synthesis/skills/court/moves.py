"""The moves of a player who has the ball. Each keys a draft on, and gives the passage that it makes."""

from cmath import phase, rect
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, radians

import numpy as np

from ball_character import Placement, WorldState
from ball_character.state import FPS, TICK
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import on_floor
from ball_physics import planner
from ball_physics.balls import Kind
from ball_physics.plan import let_fly
from ball_synthesis.skills.court import dribbling, gait, poses
from ball_synthesis.skills.court.aiming import Launch
from ball_synthesis.skills.court.course import ROOM, STANDING_SPEED, Course, Post, course_along, way_along
from ball_synthesis.skills.court.draft import Draft, Passage, tick_of
from ball_synthesis.skills.court.dribbling import Stroke
from ball_synthesis.skills.court.keys import COASTING_SECONDS
from ball_synthesis.skills.court.sheet import HEEL_DOWN_SECONDS, Sheet, arm_in, trunk_in
from ball_synthesis.skills.court.throws import SERVE_FRAMES, Throw, is_generated, thrown
from ball_synthesis.skills.locomotion.stepping import wrapped

Aim = Callable[[Array], Launch]

PLAYER_RADIUS = 0.35
SPOT_SECONDS = 0.9
"""A spell of dribbling on the spot lasts for at least this long, and at most a dribble more."""
LONGEST_WAIT = 2.0
"""Seconds. A longer wait for a cue is filled by such spells."""
MOST_SLOWING = 0.6
"""The share by which a run into a lay-up may last longer, to meet a cue."""
EASY_PACES = (2.0, 1.4, 1.0, 0.7, 0.5)
"""m/s, which a runner who is still too early slows down to."""
TAKING_UP_SECONDS = 0.4
SHORTEST_TAKING_UP = 0.15
"""Seconds, from holding the ball to the first pose of a throw."""
WRONG_FOOTED_METRES = 0.07
DROP_SPEED = 0.55
"""m/s away from the body, with which a ball that is let go comes to rest nearby."""

LANE_BEARINGS = np.radians([-65, -55, -45, -35, -25, -12, 12, 25, 35, 45, 55, 65])
"""From straight in front of a hoop: the lines along which a lay-up may come."""
RIM_FROM_RELEASE = 0.7 + 0.58j
"""Metres ahead and left, for the right hand. The player lands beside the net, and not under the falling ball."""
STRAIGHT_METRES = 1.5
"""The run is straight for this far before a lay-up's two steps."""
TURN_COST = 1.5
POST_COST = 20.0
BEST_BEARING = radians(45)
"""A lane costs the metres to it, TURN_COST for each radian of turning into it, POST_COST for each metre that it lacks
of room at a post, and a metre for each radian from the best bearing."""


@dataclass(frozen=True, eq=False)
class Player:
    """How someone with this `stroke` moves in the `world` as it is."""

    stroke: Stroke
    world: WorldState

    @property
    def posts(self) -> list[Post]:
        """The props, the other players and the balls that lie about."""
        world = self.world
        posts = [post for prop in world.props.values() for post in prop.posts()]
        posts += [(body.place, PLAYER_RADIUS) for name, body in world.bodies.items() if name != world.me]
        return posts + [(ball.resting_place, ball.ball.radius) for ball in world.balls if not ball.holder]

    def hold(self, draft: Draft, seconds: float) -> Passage:
        """Stand with the ball in both hands."""
        stood = self._stand(draft.sheet, poses.READY_HEIGHT)
        draft.gather(draft.side)
        return draft.passage(tick_of(max(stood, draft.time, draft.first / FPS + seconds)))

    def dribble_on_the_spot(self, draft: Draft, seconds: float = SPOT_SECONDS, cue: float | None = None) -> Passage:
        stood = self._stand(draft.sheet, self.stroke.height)
        return self._dribbled_until(draft, max(stood, draft.time + seconds), self._first_push(draft, cue))

    def dribble_along(self, draft: Draft, points: Array, pace: float, cue: float | None = None) -> tuple[Passage, int]:
        """Also gives the tick of the arrival. The first bounce comes no sooner than the `cue`."""
        sheet = draft.sheet
        first = self._first_push(draft, cue)
        course = self._course(sheet, points, pace)
        if abs(sheet.velocity) < STANDING_SPEED:  # The feet wait for the ball.
            _wait(sheet, self._setting_out(first))
        gait.run(sheet, course, self.stroke.height)
        arrival = max(sheet.course.end, gait.feet_down(sheet))
        return self._dribbled_until(draft, arrival, first), tick_of(arrival)

    def lay_up(
        self, draft: Draft, throw: Throw, points: Array, hoop: StageProp, cue: float | None, aim: Aim
    ) -> Passage | None:
        """Dribble by way of some points, if any, and on into a lay-up. None if it is far too early for the `cue`."""
        sheet = draft.sheet
        throw, placement = self._lane(throw, hoop, sheet, points)
        lane = rect(1, placement.heading)
        points = np.append(points, [placement.place - STRAIGHT_METRES * lane, placement.place])
        is_standing = abs(sheet.velocity) < STANDING_SPEED
        sets_out = max(sheet.course.end, self._setting_out(self._first_push(draft)) * is_standing)
        speed = abs(throw.velocity)
        course = self._course(sheet, points, max(self.stroke.pace, speed), speed)
        start = self.on_cue(tick_of(sets_out + course.seconds) + throw.release, cue) - throw.release
        seconds = start / FPS - sets_out
        if is_standing:
            if seconds > course.seconds + max(LONGEST_WAIT, self.world.beat):
                return None
            _wait(sheet, start / FPS - course.seconds)
        else:
            slower = (self._course(sheet, points, pace, speed) for pace in EASY_PACES)
            while seconds > course.seconds * (1 + MOST_SLOWING) + self.world.beat:
                if (easier := next(slower, None)) is None:
                    return None
                course = easier if easier.seconds <= seconds else course
        gait.run(sheet, course.lasting(start / FPS - sheet.course.end), self.stroke.height, last_foot=throw.first_foot)

        self._dribble_to_catch(draft, start / FPS - dribbling.GATHER_LEAD_SECONDS, throw.side)
        if draft.side != throw.side:
            draft.gather(throw.side)
        _take_up(sheet, throw, start / FPS, is_moving=True)
        return thrown(draft, start, throw, placement, aim)

    def square_up(self, draft: Draft, throw: Throw, target: complex) -> tuple[Placement, int]:
        """Stand as a throw at a target starts. Gives where that is, and the soonest tick of its release."""
        sheet = draft.sheet
        place = sheet.place
        for _ in range(2):  # The turn and the way that it takes to stop depend on each other.
            turn = wrapped(phase(target - place) + throw.yaw - sheet.yaw)
            place = sheet.place + sheet.velocity * gait.seconds_to_stand(sheet.velocity, turn) / 2
        stood = self._stand(sheet, poses.READY_HEIGHT, sheet.yaw + turn)
        placement = Placement(sheet.place, sheet.yaw - throw.yaw)
        ready = max(stood, draft.time + draft.gather_seconds)
        if not is_generated(throw.take):
            ready = max(ready + TAKING_UP_SECONDS, _step_into(sheet, placement, throw))
        return placement, tick_of(ready) + throw.release

    def throw(self, draft: Draft, throw: Throw, placement: Placement, release: int, aim: Aim) -> Passage:
        """After `square_up`. The dribble goes on until the ball must be gathered."""
        start = release - throw.release
        is_own = not is_generated(throw.take)
        gathered = start / FPS - TAKING_UP_SECONDS * is_own
        if not draft.is_gathered:
            self._dribble_to_catch(draft, gathered - draft.gather_seconds, "")
        draft.gather(throw.side, min(gathered - draft.time, 1.5 * draft.gather_seconds))
        if is_own:
            _take_up(draft.sheet, throw, start / FPS, is_moving=False)
        return thrown(draft, start, throw, placement, aim)

    def drop(self, draft: Draft, cue: float | None = None) -> tuple[Passage, int]:
        """Let the ball fall beside the body. Also gives the tick at which it leaves."""
        sheet = draft.sheet
        stood = self._stand(sheet, poses.STANDING_HEIGHT)
        released = self.on_cue(tick_of(max(stood, dribbling.soonest_push(draft, self.stroke))), cue)
        outward = poses.sided(np.array([0.6, -0.8, 0]) * DROP_SPEED, draft.side)
        over = poses.sided(dribbling.KEYED_STROKE.top, draft.side)
        sheet.arms[draft.side].hold(released / FPS - TAKING_UP_SECONDS)
        sheet.arms[draft.side].key(released / FPS, over, poses.moving(outward))
        sheet.arms[draft.side].key(released / FPS + 0.2, poses.moved(over, 0.06 * outward))
        passage = draft.passage(tick_of(relax(draft, released / FPS + 0.7)))
        hand = passage.palm(released, draft.side)
        release = planner.release(passage.contacts[-1], released / FPS, hand, hand.velocity, np.zeros(3))
        passage.contacts += [release, let_fly(release, (released + SERVE_FRAMES) / FPS)]
        passage.fixed_from = passage.first
        return passage, released

    def on_cue(self, soonest: int, cue: float | None) -> int:
        """The tick of a contact: at its cue, or else on the first beat that it can make."""
        if cue is not None and tick_of(cue) >= soonest:
            return tick_of(cue)
        return tick_of(self.world.on_beat(soonest / FPS))

    def _stand(self, sheet: Sheet, height: float, yaw: float | None = None) -> float:
        """Gives the second from which the feet are flat, too."""
        return max(gait.stand(sheet, height, yaw=yaw), gait.feet_down(sheet) + HEEL_DOWN_SECONDS)

    def _course(self, sheet: Sheet, points: Array, pace: float, end_speed: float = 0.0) -> Course:
        way = way_along(sheet.place, sheet.velocity, points, self.posts)
        return course_along(way, yaw=sheet.yaw, velocity=sheet.velocity, pace=pace, end_speed=end_speed)

    def _setting_out(self, first_push: float) -> float:
        """The second at which a standing player may start, so that the ball has left the hand by the first step."""
        return first_push - self.stroke.hold_seconds - 0.1

    def _first_push(self, draft: Draft, cue: float | None = None) -> float:
        fall = dribbling.fall_seconds(self.stroke, draft.sheet.size)
        soonest = dribbling.soonest_push(draft, self.stroke)
        return (cue if cue is not None and cue >= soonest + fall - TICK else self.world.on_beat(soonest + fall)) - fall

    def _dribbled_until(self, draft: Draft, end: float, first: float) -> Passage:
        """Up to the first catch after a second."""
        period = dribbling.period_of(self.stroke, self.world.beat)
        count = max(ceil((end - first - self.stroke.flight_seconds) / period), 0) + 1
        dribbling.dribble(
            draft, self.stroke, [tick_of(first + index * period) for index in range(count)], posts=self.posts
        )
        return draft.passage(tick_of(draft.time))

    def _dribble_to_catch(self, draft: Draft, caught: float, side: str) -> None:
        pushes = dribbling.pushes_between(self._first_push(draft), caught, self.stroke, self.world.beat)
        if pushes:
            dribbling.dribble(draft, self.stroke, pushes, posts=self.posts, last_side=side)

    def _lane(self, throw: Throw, hoop: StageProp, sheet: Sheet, points: Array) -> tuple[Throw, Placement]:
        """The lay-up for the side that is best to come from, with the hand on that side, and where it starts."""
        here = complex(points[-1]) if len(points) else sheet.place
        throws = {throw.side: throw, poses.OTHER[throw.side]: throw.mirrored()}
        posts = self.posts
        lanes = []
        for bearing in LANE_BEARINGS:
            sided = throws["r" if bearing > 0 else "l"]
            lane = -rect(1, hoop.heading + bearing)
            to_rim = RIM_FROM_RELEASE if sided.side == "r" else RIM_FROM_RELEASE.conjugate()
            start = hoop.place - lane * (to_rim + complex(on_floor(sided.ball.centre)))
            entry = start - STRAIGHT_METRES * lane
            line = np.linspace(entry, start + lane * on_floor(sided.take.root[-1]), 24)
            lacking = sum(max(ROOM + radius - abs(line - place).min(), 0) for place, radius in posts)
            cost = abs(entry - here) + TURN_COST * abs(phase((entry - here) / lane)) + POST_COST * lacking
            lanes.append((cost + abs(abs(bearing) - BEST_BEARING), sided, Placement(start, phase(lane))))
        return min(lanes, key=lambda lane: lane[0])[1:]


def run_up_metres(throw: Throw) -> float:
    """How far from the hoop a lay-up's straight run begins."""
    return STRAIGHT_METRES + abs(RIM_FROM_RELEASE + complex(on_floor(throw.ball.centre)))


def first_bounce(passage: Passage) -> float | None:
    return next((contact.time for contact in passage.contacts if contact.kind == Kind.BOUNCE), None)


def relax(draft: Draft, time: float) -> float:
    """Let the arms hang and straighten up, by a second, which is given back."""
    draft.pose_arms(time, poses.HANGING)
    draft.sheet.trunk.key(time, poses.UPRIGHT)
    return time


def _wait(sheet: Sheet, until: float) -> None:
    """Keep the body where it is."""
    for curve in (sheet.course, sheet.lean, sheet.height):
        curve.hold(until)


def _take_up(sheet: Sheet, throw: Throw, time: float, *, is_moving: bool) -> None:
    """Key the upper body into the first pose of a throw."""
    first = throw.take[:2]
    yaws = np.full(2, 0.0 if is_moving else throw.yaw)
    parts = [(sheet.arms[side], arm_in(first, side, yaws)) for side in SIDES]
    if not is_moving:
        parts += [(sheet.trunk, trunk_in(first, yaws)), (sheet.height, first.root[:, 2])]
    for curve, values in parts:
        if curve.end < time - SHORTEST_TAKING_UP:
            curve.hold(time - TAKING_UP_SECONDS)
            curve.key(time, values[0], (values[1] - values[0]) * FPS)
        else:
            curve.hold(curve.end + COASTING_SECONDS)  # The join to the throw makes up the difference.


def _step_into(sheet: Sheet, placement: Placement, throw: Throw) -> float:
    """Put the feet where a throw has them at first. Gives the second at which they are there."""
    pose = placement.take(throw.take[:1])
    time = max(sheet.course.end, gait.feet_down(sheet))
    for side in SIDES:
        toe = complex(on_floor(pose.position(f"{side}_toe")[0]))
        x, y, yaw = sheet.prints[side].value
        if abs(toe - complex(x, y)) > WRONG_FOOTED_METRES:
            gait.step(sheet, side, lift=time + 0.14, land=time + 0.38, toe=toe, yaw=yaw)
            time += 0.38
    return time + HEEL_DOWN_SECONDS
