"""Endless motion from the graph, a frame at a time. Whatever is asked takes over at the next frame."""

from cmath import exp, phase

import numpy as np

from ball_motion import curves
from ball_motion.rotations import Array
from ball_motion.take import Take, on_floor
from ball_synthesis.skills.locomotion import search, track
from ball_synthesis.skills.locomotion.actions import Action
from ball_synthesis.skills.locomotion.area import kept_within
from ball_synthesis.skills.locomotion.journey import Journey
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.plan import Course, Plan
from ball_synthesis.skills.locomotion.route import SHORTEST
from ball_synthesis.skills.locomotion.similarity import cloud_of
from ball_synthesis.skills.locomotion.track import AHEAD, FPS, TURN
from ball_synthesis.stunts import flight_of, stunt

TURNS = {"turn_left": np.pi / 2, "turn_right": -np.pi / 2, "turn_around": np.pi}
DOUBLES = {"double_flip": ("flip", 2), "twist": ("jump", 1), "double_twist": ("jump", 2)}
"""The kind of action that each is made from, and its whole turns in the air."""
USUAL_AREA = 4.0
LOOK_AHEAD = {"walk": 1.5, "run": 4.0, "backward": -1.5, "rest": 0.0}
"""Metres ahead at which each gait looks for the edge of its area."""

TURN_RATE = 2.0
RUNNING_TURN_RATE = 1.0
"""rad/s, at the height of a turn."""
SHORTEST_TURN_FRAMES = 40
TURN_SECONDS = 2.0
"""The graph is searched for frames that would make a turn in this time."""
PEAK_OF_EASE = 1.5
"""An eased change is this many times faster in its middle than on average."""

STEERING_SPEEDS = (-2.0, 6.0)
FASTEST_STEERING_TURN = 3.0
SLOWEST_WALK = 0.15
SLOWEST_RUN = 2.1
STEERING_FRAMES = 15
"""A new rate of turn is reached in this many."""

STRIKING_DISTANCE = 0.88
STRIKING_SLACK = 0.06
SHUFFLE_SPEED = 0.35
SHORTEST_SHUFFLE_FRAMES = 30
AIMING_FRAMES = 20
ROUGHEST_ACTION = 220.0
"""m/s^2."""
STILL_FRAMES = 8
STILL_SPEED = 0.1
"""In m/s and rad/s. A body stands once it is slower, with both feet down for STILL_FRAMES before and after."""


class Walker:
    """It starts at rest at `place` (x + iy) and `heading`, or else goes on from two `recent` poses.

    `gait` is what it does between actions. Left alone it keeps within `area` metres of the origin. Given a `rival`'s
    place, it faces that from striking distance.
    """

    def __init__(
        self,
        graph: MotionGraph,
        *,
        place: complex = 0j,
        heading: float = 0.0,
        recent: Take | None = None,
        area: float = USUAL_AREA,
        rival: complex | None = None,
    ) -> None:
        self.graph = graph
        self.area = area
        self.rival = rival
        self.plan = Plan.at_rest(graph, place, heading) if recent is None else Plan.after(graph, recent)
        self.gait = "rest"
        self.action: Action | None = None
        self.journey: Journey | None = None
        self.steering: tuple[float, float] | None = None
        self._action_ends = 0
        self._wanted_heading = self.plan.heading

    @property
    def busy_until(self) -> int:
        """The frame at which the action or the path ends."""
        return self.journey.arrival if self.journey else self._action_ends

    @property
    def planted(self) -> Array:
        """How firmly the left and right foot stand in the last frame shown."""
        return self.plan.frames.planted[self.plan.index]

    @property
    def lifting_foot(self) -> int | None:
        """The foot that leaves the floor in the next frame, while the other stands."""
        now, coming = self.plan.frames.planted[self.plan.index : self.plan.index + 2] > 0.5
        return next((foot for foot in (0, 1) if now[foot] and not coming[foot] and coming[1 - foot]), None)

    @property
    def is_standing(self) -> bool:
        plan = self.plan
        planted = plan.frames.planted[max(plan.index - STILL_FRAMES, 0) : plan.index + STILL_FRAMES]
        speed = max(abs(plan.last_step), abs(plan.turning_at(plan.now))) * FPS
        return self.gait == "rest" and not self.action and speed < STILL_SPEED and planted.min() > 0.9

    def step(self) -> Take:
        """The next frame."""
        while self.plan.end - self.plan.now < search.HORIZON // 2:
            if self.journey and not self.journey.is_planned_to_end:
                self.journey.plan_further()
            else:
                self._replan()
        pose = self.plan.show_next()
        if self.journey and self.journey.is_over:
            self.journey = None
            self.gait = "rest"
            self._go_straight_on()
        elif self.action and self.plan.now >= self._action_ends:
            self.action = None
            self._go_straight_on()
        return pose

    def set_gait(self, gait: str) -> None:
        self._stop_following()
        self.gait = gait
        self._replan()

    def turn(self, radians: float) -> None:
        self._stop_following()
        self._wanted_heading += radians
        self._replan()

    def halt(self) -> None:
        """Come to rest, after any action."""
        self._stop_following()
        if self.gait != "rest":
            self.gait = "rest"
            self._go_straight_on()

    def steer(self, speed: float, turn_rate: float) -> None:
        """In m/s ahead and rad/s to the left. Both 0 is a stop. A change of under a tenth plans nothing."""
        steering = (
            round(float(np.clip(speed, *STEERING_SPEEDS)), 1),
            round(float(np.clip(turn_rate, -FASTEST_STEERING_TURN, FASTEST_STEERING_TURN)), 1),
        )
        if steering == (self.steering or (0, 0)):
            return
        self.steering = steering if any(steering) else None
        self.journey = None
        self.gait = self._nearest_gait(_gait_at(speed))
        self._go_straight_on()

    def follow(self, points: Array) -> None:
        """Set out on a path of points x + iy, by way of its start. It runs if it is running, and else walks."""
        self._stop_following()
        if abs(np.diff(np.append(self.plan.place, points))).sum() < SHORTEST:
            self.halt()
            return
        self.gait = self._nearest_gait("run" if self.gait == "run" else "walk")
        self.journey = Journey(self.plan, points, self.gait)

    def act(self, name: str, power: float = 1.0) -> Action:
        """An early transition: straight into the instance of an action whose start is most like the pose now."""
        self._stop_following()
        action, turns = self._likest_action(name)
        take = stunt(action.take, power=power, turns=turns if flight_of(action.take) else None)
        action_rows = track.rows_of(take)
        if self.rival is not None and action.joint != "pelvis":
            self._aim(action_rows, action, self.rival)
        stretches, node = search.way_into(self.graph, self.gait, None, cloud_of(take)[-1])
        stretches += search.keep_going(self.graph, node, self.gait)

        rows = self.plan.rows_after_now(stretches, action_rows)
        self.plan.replace_future(stretches, rows, self._course_of(rows), ROUGHEST_ACTION)
        self.action = action
        self._action_ends = self.plan.now + len(action_rows)
        return action

    def _stop_following(self) -> None:
        if self.journey or self.steering:
            self._wanted_heading = self.plan.heading
        self.journey = None
        self.steering = None

    def _go_straight_on(self) -> None:
        self._wanted_heading = self.plan.heading
        if not self.action:
            self._replan()

    def _nearest_gait(self, gait: str) -> str:
        """Takes that hold no run walk instead, and the other way round."""
        substitutes = ("walk", "run") if gait in ("walk", "run") else ()
        return next(own for own in (gait, *substitutes, "rest") if own in self.graph.parts)

    def _likest_action(self, name: str) -> tuple[Action, int | None]:
        """Also gives the whole turns that the name asks for, if it does."""
        turns = None
        fitting = [action for action in self.graph.actions if name in (action.name, action.kind)]
        if not fitting:
            kind, turns = DOUBLES[name]
            fitting = [action for action in self.graph.actions if action.kind == kind]
        starts = np.array([cloud_of(action.take[:8])[1] for action in fitting])
        gaps = self.graph.apart(self.plan.cloud_at(self.plan.now)[None], starts)[0]
        return fitting[int(gaps.argmin())], turns

    def _aim(self, rows: Array, action: Action, target: complex) -> None:
        """Add a turn to an action's rows, so that its blow goes toward a place."""
        course = self._course_of(rows)
        take = track.take_of(rows, course.places, course.headings, self.graph.skeleton)
        blow = on_floor(take.position(action.joint))[action.peak] - course.places[0]
        miss = phase((target - course.places[0]) / blow)
        rows[:, TURN] += miss * np.diff(curves.ease(np.arange(len(rows) + 1) / min(action.peak, AIMING_FRAMES)))

    def _course_of(self, rows: Array) -> Course:
        return Course.of_rows(rows, self.plan.place, self.plan.heading)

    def _replan(self) -> None:
        """Go on in the gait: as steered, facing the rival, or turning to the heading that is wanted."""
        plan = self.plan
        self._update_wanted_heading()
        speed, turn_rate = self.steering or (None, (self._wanted_heading - plan.heading) / TURN_SECONDS)
        stretches, node = plan.way_into(self.gait, plan.now)
        stretches += search.keep_going(self.graph, node, self.gait, turn_rate, None if self.gait == "rest" else speed)

        rows = plan.rows_after_now(stretches)
        rows[:, TURN] = self._turns_for(rows)
        if self.rival is not None:
            rows[:, AHEAD] += _shuffle(abs(self.rival - plan.place) - STRIKING_DISTANCE, len(rows))
        plan.replace_future(stretches, rows, self._course_of(rows), self.graph.roughest)

    def _update_wanted_heading(self) -> None:
        place = self.plan.place
        forward = exp(1j * self.plan.heading)
        ahead = place + forward * LOOK_AHEAD[self.gait]
        if self.rival is not None:
            self._wanted_heading = self.plan.heading + phase((self.rival - place) / forward)
        elif not self.steering and abs(ahead) > max(self.area, abs(place)):
            self._wanted_heading = self.plan.heading + phase(-place / (ahead - place))

    def _turns_for(self, rows: Array) -> Array:
        """Radians in each frame. Whatever turn the chosen frames lack is bent into them, and the foot lock hides it."""
        plan = self.plan
        turning = plan.turning_at(plan.now)
        frames = np.arange(len(rows) + 1)
        if self.steering:
            _, turn_rate = self.steering
            return turning + (turn_rate / FPS - turning) * curves.ease(frames[1:] / STEERING_FRAMES)
        left = self._wanted_heading - plan.heading
        rate = RUNNING_TURN_RATE if self.gait == "run" else TURN_RATE
        keys = np.array([0, max(PEAK_OF_EASE * abs(left) / rate * FPS, SHORTEST_TURN_FRAMES)])
        turns = np.diff(curves.hermite(keys, np.array([[0], [left]]), np.array([[turning], [0]]), frames)[:, 0])
        if self.gait == "run":
            return kept_within(self.area, rows[:, AHEAD], turns, plan.place, plan.heading, turning)
        return turns


def action_names(graph: MotionGraph) -> list[str]:
    """All that `Walker.act` can play."""
    kinds = {action.kind for action in graph.actions}
    doubles = {name for name, (kind, _) in DOUBLES.items() if kind in kinds}
    return sorted(kinds | doubles | {action.name for action in graph.actions})


def _gait_at(speed: float) -> str:
    if abs(speed) <= SLOWEST_WALK:
        return "rest"
    if speed < 0:
        return "backward"
    return "run" if speed > SLOWEST_RUN else "walk"


def _shuffle(metres: float, frames: int) -> Array:
    """The metres in each frame that close a gap to striking distance."""
    if abs(metres) <= STRIKING_SLACK:
        return np.zeros(frames)
    span = max(PEAK_OF_EASE * abs(metres) / SHUFFLE_SPEED * FPS, SHORTEST_SHUFFLE_FRAMES)
    return metres * np.diff(curves.ease(np.arange(frames + 1) / span))
