"""A walker who faces a rival: he aims his blows, keeps his distance, and steps back into his guard."""

from cmath import exp, phase
from math import ceil, radians

import numpy as np

from ball_motion import curves, feet, ik, limits
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take, on_floor
from ball_synthesis.skills.locomotion import search, track
from ball_synthesis.skills.locomotion.actions import LANDING_FRAMES, Action, contact_of
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.similarity import cloud_of
from ball_synthesis.skills.locomotion.spacing import NO_LIMIT, STRIKING_DISTANCE, gentlest_shift, relief, room_ahead
from ball_synthesis.skills.locomotion.stepping import wrapped
from ball_synthesis.skills.locomotion.track import FPS, PLANTED, ROTATIONS, TURN
from ball_synthesis.skills.locomotion.walker import Walker
from ball_synthesis.stunts import ROUGHEST, flight_of, stunt

FLIGHT_TRAVEL = 0.3
"""The share of its distance that a jump or a flip covers in a ring."""
LONGEST_LUNGE = 0.35
"""Metres. A blow from further out of range falls short."""
LUNGING = 4.0
RETREATING = 5.0
"""The most m/s^2 with which he closes in for a blow, and with which he backs off from too near."""
RIVAL_HEAD = np.array([STRIKING_DISTANCE - 0.1, 0, 1.45])
WIDEST_GLANCE = radians(80)
WATCHING_FRAMES = 15
"""In which the head begins to follow the rival, and after a blow stops."""
SQUARING_FRAMES = 20
"""A jump turns square to the rival in this many."""
FASTEST_RECOIL = 4.0
"""rad/s, on average, at which a body turns back on one foot after a kick."""
PIVOTING = 0.15
"""How readily a body turns on both feet, against on one."""
TURN_BLUR_FRAMES = 3
SETTLING_FRAMES = 6
"""The time constant with which a guard loses any turn of its own."""

STEP_FRAMES = 14
STEP_PERIOD = 17
"""Frames that a foot swings for, and from one step to the next."""
MOST_STEPS = 4
"""These end before the next plan is made, which takes any that are still needed."""
STEP_METRES = 0.16
STEP_RADIANS = radians(50)
"""What each step makes up. One foot leads and the other follows, so each goes twice as far."""
LONGEST_RETURN = MOST_STEPS * STEP_METRES
SLACK_METRES = 0.09
SLACK_RADIANS = radians(15)
"""So near to his place and heading, he takes no step."""
READY_METRES = 0.3
READY_RADIANS = radians(25)
"""An action is over once he is this near to them."""
WIDEST_STANCE_GAP = 0.1
"""Metres. A foot that is further from where an action has it steps there first."""

# Metres by which each aim may be missed, as `gentlest_shift` weighs them.
ON_TARGET = 0.003
AT_HOME = 0.02
NO_AIM = 1e3


class Sparrer(Walker):
    """His guard is at `home` (x + iy), and the rival stands at striking distance along the heading `facing`.

    He starts there, or else goes on from two `recent` poses.
    """

    def __init__(self, graph: MotionGraph, home: complex, facing: float, recent: Take | None = None) -> None:
        first_rows = graph.rows[graph.idle[:1]]
        super().__init__(graph, place=home, heading=facing - _gaze_yaw(first_rows), recent=recent)
        self._home = home
        self._facing = facing

    def act(self, name: str, power: float = 1.0) -> Action:
        action, turns = self._likest_action(name)
        is_blow = action.joint != "pelvis"
        turns = turns if flight_of(action.take) else None
        take = stunt(action.take, power=power, turns=turns, travel=1.0 if is_blow else FLIGHT_TRAVEL)
        stretches, node = search.way_into(self.graph, "rest", None, cloud_of(take)[-1])
        stretches += search.keep_going(self.graph, node, "rest")

        rows = self.plan.rows_after_now(stretches, track.rows_of(take))
        bout = self._bout(rows, len(take))
        if is_blow:
            bout.strike(action.joint, contact_of(action, take))
        else:
            bout.square_up()
        bout.step_into_stance(self._in_ring(self.plan.frames.take[self.plan.index : self.plan.index + 1]))
        bout.keep_distance()
        ready = bout.return_to_guard()
        if is_blow:
            bout.watch_rival()
        self.plan.replace_future(stretches, bout.rows, self._in_world(bout), ROUGHEST)
        self.action = action
        self.contact_frame = self.plan.now + 1 + contact_of(action, take)
        self._action_ends = self.plan.now + ready
        return action

    def _replan(self) -> None:
        """He only ever guards, so steps that are planned are left to play."""
        plan = self.plan
        if plan.end - plan.now >= search.HORIZON // 2:
            return
        stretches, node = plan.way_into("rest", plan.now)
        stretches += search.keep_going(self.graph, node, "rest")
        bout = self._bout(plan.rows_after_now(stretches), 0)
        bout.return_to_guard()
        plan.replace_future(stretches, bout.rows, self._in_world(bout), self.graph.roughest)

    def _bout(self, rows: Array, action_frames: int) -> "_Bout":
        place = (self.plan.place - self._home) * exp(-1j * self._facing)
        return _Bout(self.graph, rows, action_frames, place, self.plan.heading - self._facing)

    def _in_ring(self, take: Take) -> Take:
        return take.placed(-self._facing, -self._home * exp(-1j * self._facing))

    def _in_world(self, bout: "_Bout") -> Course:
        places = self._home + bout.places * exp(1j * self._facing)
        return Course(places, bout.headings + self._facing, np.zeros(len(places)))


class _Bout:
    """An action's rows and then a guard's, while their course is bent. Home is the origin, and the rival is on +x."""

    def __init__(self, graph: MotionGraph, rows: Array, action_frames: int, place: complex, heading: float) -> None:
        self.rows = rows
        self._skeleton = graph.skeleton
        self._action_frames = action_frames
        self._frames = np.arange(len(rows))
        self._guarding = slice(action_frames + MOST_STEPS * STEP_PERIOD, None)
        self._striker: str | None = None
        self._landing = 0
        rows[action_frames:, TURN] *= np.exp(-self._frames[: len(rows) - action_frames] / SETTLING_FRAMES)
        self.places, self.headings = track.travelled(rows, place, heading)
        span = flight_of(self._take(slice(action_frames))) if action_frames else None
        first, last = span or (0, 0)
        self._is_flying = (first < self._frames) & (self._frames < last)

    def strike(self, joint: str, landing: int) -> None:
        """Turn so that a fist or foot points at the rival in the frame `landing`, and recoil toward the guard."""
        self._striker = joint
        self._landing = landing
        pose = self._take(slice(landing, landing + 1))
        pelvis = complex(on_floor(pose.root[0]))
        blow = complex(on_floor(pose.position(joint)[0])) - pelvis
        self._turn(phase((STRIKING_DISTANCE - self.places[0]) / blow), self._freedom(0, landing))

        freedom = self._freedom(landing, self._action_frames)
        most = FASTEST_RECOIL * freedom.sum() / FPS
        self._turn(float(np.clip(self._yaw_to_guard(), -most, most)), freedom)

    def square_up(self) -> None:
        frames = min(SQUARING_FRAMES, self._action_frames)
        self._turn(wrapped(-self.headings[frames]), self._freedom(0, frames))

    def step_into_stance(self, shown: Take) -> None:
        """Lift the foot that is furthest from its place in the action, if the action does not lift one at once."""
        planted = self.rows[:, PLANTED]
        toes = self._take(slice(STEP_FRAMES, STEP_FRAMES + 1)).positions()[0, feet.TOES]
        gaps = abs(on_floor(toes - shown.positions()[0, feet.TOES]))
        if gaps.max() > WIDEST_STANCE_GAP and planted[:STEP_FRAMES].min() > 0.5:
            self._lift(int(gaps.argmax()), 0)

    def keep_distance(self) -> None:
        """Shift the action so that its blow lands, and nothing else meets the rival."""
        lunge = min(LONGEST_LUNGE, LUNGING * (self._landing / FPS) ** 2 / 2)
        self._shift(0j, len(self.rows), lunge)

    def return_to_guard(self) -> int:
        """Step until he faces the rival from home. Gives the frame from which he could act again."""
        end = self._action_frames
        yaw = self._yaw_to_guard()
        way_home = self._way_home()
        has_lifted = self.rows[:end, PLANTED].min(initial=1) < 0.5
        if not (has_lifted or abs(way_home) > SLACK_METRES or abs(yaw) > SLACK_RADIANS):
            self._shift(way_home, end + 2 * STEP_PERIOD)
            return end
        settled = self._step(way_home, yaw)
        way_home = self._way_home()
        self._shift(way_home * min(LONGEST_RETURN / (abs(way_home) + 1e-9), 1), settled)

        yaws = abs(self.headings[end:settled] - self.headings[-1])
        is_unready = (yaws > READY_RADIANS) | (abs(self.places[end:settled]) > READY_METRES)
        return end + int(np.flatnonzero(is_unready).max(initial=0))

    def watch_rival(self) -> None:
        """Turn the head toward his during a blow, as far as the neck allows. A back that is turned is left so."""
        frames = slice(self._action_frames + WATCHING_FRAMES)
        take = self._take(frames)
        gazes = rot.rotate(take.rotations[:, INDEX["head"]], rot.FORWARD)
        turns = rot.to_rotvec(rot.between(gazes, RIVAL_HEAD - take.position("head")))
        turns *= curves.ease((np.pi - rot.norm(turns)) / (np.pi - WIDEST_GLANCE))[:, None] ** 2
        for joint in ("neck", "head"):
            ik.turn_joint(take, joint, rot.from_rotvec(curves.smooth(turns, TURN_BLUR_FRAMES) / 2))
        from_ends = np.minimum(self._frames[frames], self._frames[frames][::-1])
        shares = curves.ease(from_ends / WATCHING_FRAMES)[:, None]

        turned = [INDEX["neck"], INDEX["head"]]
        to_course = rot.about(rot.UP, -self.headings[frames])[:, None]
        watching = rot.multiply(to_course, limits.within(take.rotations, 0.0)[:, turned])
        rotations = track.rotations_in(self.rows[frames]).copy()
        rotations[:, turned] = rot.blend(rot.unit(rotations[:, turned]), watching, shares)
        self.rows[frames, ROTATIONS] = rotations.reshape(len(rotations), -1)

    def _yaw_to_guard(self) -> float:
        return wrapped(-self.headings[-1] - _gaze_yaw(self.rows[self._guarding]))

    def _way_home(self) -> complex:
        return -complex(self.places[self._guarding].mean())

    def _step(self, way: complex, yaw: float) -> int:
        """Take pairs of steps after the action, led by the foot that is ahead on the way.

        Gives the frame by which the body is in place, which is half way through the last step.
        """
        end = self._action_frames
        pairs = ceil(max(abs(way) / STEP_METRES, abs(yaw) / STEP_RADIANS) / 2)
        count = min(2 * max(pairs, 1), MOST_STEPS)
        toes = on_floor(self._take(slice(end, end + 1)).positions()[0, feet.TOES])
        leading = int((toes * way.conjugate()).real.argmax())
        for step in range(count):
            self._lift((leading + step) % 2, end + step * STEP_PERIOD)
        settled = end + count * STEP_PERIOD - STEP_PERIOD // 2
        self._turn(yaw, self._freedom(end, settled))
        return settled

    def _shift(self, way_home: complex, settled: int, lunge: float = 0.0) -> None:
        """By `way_home` from the frame `settled` on, and by up to `lunge` metres so that the blow lands.

        Sideways comes first, since the room ahead depends on what is in line with the rival.
        """
        wanted = np.full(len(self.rows), way_home)
        tolerances = np.where(self._frames >= settled, AT_HOME, NO_AIM)
        landing = self._landing
        if self._striker:
            tolerances[landing] = ON_TARGET
            aside = self._take(slice(landing, landing + 1)).position(self._striker)[0, 1]
            wanted[landing] = -1j * np.clip(aside, -lunge, lunge)
        feet_down = np.where(self._is_flying, 0, self.rows[:, PLANTED].sum(axis=1).clip(1))
        pushes = relief(self._take(slice(None))) * ~self._is_flying
        self.places = self.places + 1j * gentlest_shift(feet_down, pushes.imag, wanted.imag, tolerances)

        room = np.full(len(self.rows), NO_LIMIT)
        if self._action_frames:
            acting = slice(self._action_frames + STEP_PERIOD)
            room[acting] = room_ahead(self._take(acting), self._striker)
            room = np.maximum(room, -RETREATING * (self._frames / FPS) ** 2 / 2)
            wanted[landing] = min(room[: landing + LANDING_FRAMES].min(), lunge)
        self.places = self.places + gentlest_shift(feet_down, pushes.real, wanted.real, tolerances, room)

    def _lift(self, foot: int, start: int) -> None:
        """The foot lock then carries it to its place in the stance."""
        share = (self._frames - start + 1) / (STEP_FRAMES + 1)
        self.rows[:, PLANTED][:, foot] *= 1 - curves.ease(np.minimum(share, 1 - share) * 4)

    def _freedom(self, first: int, stop: int) -> Array:
        """How readily the body turns in each frame, from 0 to 1. It is 0 outside a span of frames."""
        on_both = self.rows[:, PLANTED].min(axis=1)
        freedom = curves.smooth(1 - (1 - PIVOTING) * on_both, TURN_BLUR_FRAMES)
        from_ends = np.minimum(self._frames - first + 1, stop - self._frames + 1)
        return freedom * curves.ease(from_ends / (2 * TURN_BLUR_FRAMES))

    def _turn(self, yaw: float, freedom: Array) -> None:
        """Add a turn, spread by `freedom`, about the feet that stand. A body in the air turns about itself."""
        yaws = yaw * np.cumsum(freedom) / freedom.sum()
        planted = self.rows[:, PLANTED]
        toes = on_floor(self._take(slice(None)).positions()[:, feet.TOES]) - self.places[:, None]
        pivots = self.places + curves.smooth((toes * planted).sum(axis=1) / planted.sum(axis=1).clip(1), 3)
        turns = np.exp(1j * yaws)
        self.places = turns * self.places - np.cumsum(np.diff(turns, prepend=1) * pivots)
        self.headings = self.headings + yaws

    def _take(self, frames: slice) -> Take:
        return track.take_of(self.rows[frames], self.places[frames], self.headings[frames], self._skeleton)


def _gaze_yaw(rows: Array) -> float:
    """Radians from the course's heading to the head's, on average. A boxer's hips are turned away from his rival."""
    yaws = rot.heading(rot.unit(track.rotations_in(rows)[:, INDEX["head"]]))
    return phase(np.exp(1j * yaws).mean())
