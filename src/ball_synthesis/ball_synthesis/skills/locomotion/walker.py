"""Endless motion from the graph, a frame at a time. Whatever is asked takes over at the next frame."""

from cmath import exp, phase

import numpy as np

from ball_character import WorldState
from ball_motion import curves
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_synthesis.skills.locomotion import gaits, pace, search, track
from ball_synthesis.skills.locomotion.actions import Action, contact_of
from ball_synthesis.skills.locomotion.area import fastest_within, kept_within
from ball_synthesis.skills.locomotion.avoiding import LOOK_FRAMES, OPEN_FLOOR, Surroundings
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.journey import Journey
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.plan import Plan
from ball_synthesis.skills.locomotion.route import ROUNDING, SHORTEST
from ball_synthesis.skills.locomotion.similarity import cloud_of
from ball_synthesis.skills.locomotion.track import FPS
from ball_synthesis.stunts import ROUGHEST, flight_of, stunt

TURNS = {"turn_left": np.pi / 2, "turn_right": -np.pi / 2, "turn_around": np.pi}
DOUBLES = {"double_flip": ("flip", 2), "twist": ("jump", 1), "double_twist": ("jump", 2)}
"""The kind of action that each is made from, and its whole turns in the air."""
USUAL_AREA = 4.0
LOOK_AHEAD = {"walk": 1.5, "run": 4.0, "backward": -1.5, "rest": 0.0}
"""Metres ahead at which each gait looks for the edge of its area."""

TURN_RATE = 2.0
"""rad/s, at the height of a turn."""
SHORTEST_TURN_FRAMES = 40
PEAK_OF_EASE = 1.5
"""An eased change is this many times faster in its middle than on average."""

STEERING_SPEEDS = (-2.0, 6.0)
FASTEST_STEERING_TURN = 3.0
SLOWEST_WALK = 0.15
SLOWEST_RUN = 2.1
LONGEST_STRIDE = 1.1
"""Steering stretches a gait's usual stride by at most this factor."""
STEERING_FRAMES = 15
"""A new rate of turn is reached in this many."""

SHORTEST_DETOUR = 0.8
"""Metres. Nearer to its end, a path is no longer changed."""
DETOUR_FRAMES = 30
"""A new way round something is given this long to show, before another is sought."""

FASTEST_INTO_ACTION = 0.4
"""m/s. A body that is faster first brakes, and brings its feet together."""
STILL_FRAMES = 8
STILL_SPEED = 0.1
"""In m/s and rad/s. A body stands once it is slower, with both feet down for STILL_FRAMES before and after."""


class Walker:
    """It starts at rest at `place` (x + iy) and `heading`, or else goes on from two `recent` poses.

    `gait` is what it does between actions. Left alone it keeps within `area` metres of the origin.
    """

    def __init__(
        self,
        graph: MotionGraph,
        *,
        place: complex = 0j,
        heading: float = 0.0,
        recent: Take | None = None,
        area: float = USUAL_AREA,
    ) -> None:
        self.graph = graph
        self.area = area
        self.plan = Plan.at_rest(graph, place, heading) if recent is None else Plan.after(graph, recent)
        self.gait = "rest"
        self.action: Action | None = None
        self.journey: Journey | None = None
        self.steering: tuple[float, float] | None = None
        self.contact_frame = 0
        """At which the last action's blow lands, or its flight does."""
        self._action_ends = 0
        self._around = OPEN_FLOOR
        self._next_look = 0
        self._run_out = 0j
        self._is_held_up = False
        self._has_swerved = False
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

    def places_ahead(self) -> Array:
        """By frame from now, as far as they are planned. A run-out is not walked, so they stay at its start."""
        places = self.plan.frames.places[self.plan.index :]
        if not (self.journey and self._run_out):
            return places
        progress = self.plan.frames.progress[self.plan.index :]
        walked = int((progress - progress[0] <= max(self.journey.metres_left - abs(self._run_out), 0)).sum())
        return places[np.minimum(np.arange(len(places)), walked - 1)]

    def look_about(self, world: WorldState) -> None:
        """Note the props and the other players, and change course if one is in the way. Call it before each step."""
        if self.plan.now < self._next_look - 1 or not (world.props or len(world.bodies) > 1):
            return
        self._next_look = self.plan.now + LOOK_FRAMES
        self._around = Surroundings.of(world)
        coming = self.places_ahead()
        if self.action or self.gait == "rest" or not (self._is_held_up or self._around.blocks(coming)):
            return
        self._next_look = self.plan.now + DETOUR_FRAMES
        if not self.journey:
            self._replan()
            return
        ahead = self.journey.points_left(0)[: -1 if self._run_out else None]
        if abs(np.diff(ahead)).sum() < SHORTEST_DETOUR:
            return
        way = self._around.way_along(ahead, coming, ROUNDING[self.gait])
        if way is not ahead and abs(np.diff(way)).sum() > SHORTEST_DETOUR:
            self._set_out(way[1:], is_detour=True)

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
        self.gait = gaits.nearest_gait(self.graph, _gait_at(speed))
        self._go_straight_on()

    def follow(self, points: Array, *, run_out: complex = 0j) -> Array:
        """Set out on a path of points x + iy, by way of its start. It runs if it is running, and else walks.

        Gives the path, bent round what stands in its way. A `run_out` is a last leg that is planned but will not be
        walked, so nothing on it matters.
        """
        is_detour = False
        if self._around:
            whole = np.append(self.plan.place, points)
            way = self._around.way_along(whole, whole[:1], ROUNDING["run" if self.gait == "run" else "walk"])
            is_detour = way is not whole
            points = way[1:] if is_detour else points
        self._run_out = run_out
        self._set_out(points, is_detour=is_detour)
        return points

    def _set_out(self, points: Array, *, is_detour: bool) -> None:
        self._stop_following()
        if abs(np.diff(np.append(self.plan.place, points))).sum() < SHORTEST:
            self.halt()
            return
        self.gait = gaits.nearest_gait(self.graph, "run" if self.gait == "run" else "walk")
        if self._run_out:
            points = np.append(points, points[-1] + self._run_out)
        self.journey = Journey(self.plan, points, self.gait, is_detour=is_detour)

    def act(self, name: str, power: float = 1.0) -> Action:
        """An early transition: straight into the instance of an action whose start is most like the pose now."""
        self._stop_following()
        action, turns = self._likest_action(name)
        take = stunt(action.take, power=power, turns=turns if flight_of(action.take) else None)
        action_rows = track.rows_of(take)
        stretches, node = search.way_into(self.graph, self.gait, None, cloud_of(take)[-1])
        stretches += search.keep_going(self.graph, node, self.gait)

        start = self._slow_down()
        self.plan.act_after(start, action_rows, stretches, ROUGHEST)
        self.action = action
        self.contact_frame = start + 1 + contact_of(action, take)
        self._action_ends = start + len(action_rows)
        return action

    def _slow_down(self) -> int:
        """Plan the steps that brake a body which is too fast to plant its feet. Gives their last frame."""
        plan = self.plan
        if abs(plan.velocity) <= FASTEST_INTO_ACTION:
            return plan.now
        grip = pace.RUNNING
        velocities = pace.toward(plan.velocity, 0, grip, search.HORIZON)
        self._wanted_heading = plan.heading
        course = Course.of_motion(velocities, self._turns_for(abs(velocities), grip), plan.place, plan.heading)
        stretches = gaits.frames_for(plan, plan.now, course, "rest", stops=True)
        plan.go_along(plan.now, stretches, course)
        is_resting = self.graph.is_in("rest", search.frames_in(stretches))
        return plan.now + int(is_resting.argmax())

    def _stop_following(self) -> None:
        if self.journey or self.steering:
            self._wanted_heading = self.plan.heading
        self.journey = None
        self.steering = None
        self._is_held_up = False

    def _go_straight_on(self) -> None:
        self._has_swerved = False
        self._wanted_heading = self.plan.heading
        if not self.action:
            self._replan()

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

    def _replan(self) -> None:
        """Go on in the gait: as steered, or turning to the heading that is wanted."""
        plan = self.plan
        self._update_wanted_heading()
        grip = gaits.grip_for(self.graph, self.gait, plan.velocity.real)
        velocities = pace.toward(plan.velocity, self._wanted_speed(grip), grip, search.HORIZON)
        turns = self._turns_for(abs(velocities), grip)
        if self.gait == "run" and not self.steering:
            turning = plan.turning_at(plan.now)
            speeds, turns = kept_within(self.area, velocities.real, turns, plan.place, plan.heading, turning)
            velocities = speeds + 1j * velocities.imag
        if self._around and self.gait != "rest":
            velocities, turns = self._clear_of_things(velocities, turns, grip)
        gait = "rest" if self._is_held_up else self.gait
        course = Course.of_motion(velocities, turns, plan.place, plan.heading)
        stops = gait == "rest" and abs(turns[-1]) * FPS < STILL_SPEED
        plan.go_along(plan.now, gaits.frames_for(plan, plan.now, course, gait, stops=stops), course)

    def _clear_of_things(self, velocities: Array, turns: Array, grip: pace.Grip) -> tuple[Array, Array]:
        """Each frame's m/s and radians, with a swerve if that is needed. Where none is enough, it stops and waits."""
        plan = self.plan
        sharpest = np.maximum(grip.sideways / np.maximum(abs(velocities), 1e-9) / FPS, abs(turns))

        def course_of(tried: Array) -> Course:
            return Course.of_motion(velocities, tried.clip(-sharpest, sharpest), plan.place, plan.heading)

        swerved = self._around.swerved(turns, course_of)
        self._is_held_up = swerved is None
        if swerved is not None:
            self._has_swerved |= swerved is not turns
            return velocities, swerved.clip(-sharpest, sharpest)
        if not self.steering and abs(plan.velocity) < gaits.SLOWEST_STEP:
            self._wanted_heading = plan.heading - np.pi / 2  # Nobody steers it out of a corner, so it turns away.
        velocities = pace.toward(plan.velocity, 0, grip, search.HORIZON)
        return velocities, self._turns_for(abs(velocities), grip)

    def _wanted_speed(self, grip: pace.Grip) -> float:
        """In m/s ahead. A sharp turn that is steered takes speed away."""
        if self.gait == "rest":
            return 0.0
        usual = self.graph.speeds[self.gait]
        if not self.steering:
            return min(usual, fastest_within(self.area))
        speed, turn_rate = self.steering
        fastest = min(LONGEST_STRIDE * abs(usual), grip.sideways / max(abs(turn_rate), 1e-9))
        return float(np.clip(speed, -fastest, fastest))

    def _update_wanted_heading(self) -> None:
        place = self.plan.place
        forward = exp(1j * self.plan.heading)
        ahead = place + forward * LOOK_AHEAD[self.gait]
        if not self.steering and abs(ahead) > max(self.area, abs(place)):
            self._wanted_heading = self.plan.heading + phase(-place / (ahead - place))

    def _turns_for(self, speeds: Array, grip: pace.Grip) -> Array:
        """Radians in each frame, no more than the feet can give at that frame's m/s."""
        plan = self.plan
        turning = plan.turning_at(plan.now)
        frames = np.arange(len(speeds) + 1)
        _, turn_rate = self.steering or (0, 0)
        if self.steering and (turn_rate or not self._has_swerved):  # After a swerve, straight on is as it was before.
            turns = turning + (turn_rate / FPS - turning) * curves.ease(frames[1:] / STEERING_FRAMES)
        else:
            left = self._wanted_heading - plan.heading
            rate = min(TURN_RATE, grip.sideways / max(speeds.max(), 1e-9))
            keys = np.array([0, max(PEAK_OF_EASE * abs(left) / rate * FPS, SHORTEST_TURN_FRAMES)])
            turns = np.diff(curves.hermite(keys, np.array([[0], [left]]), np.array([[turning], [0]]), frames)[:, 0])
        own_turn = abs(turning) * (1 - curves.ease(frames[1:] / STEERING_FRAMES))
        sharpest = np.maximum(grip.sideways / np.maximum(speeds, 1e-9) / FPS, own_turn)
        return turns.clip(-sharpest, sharpest)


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
