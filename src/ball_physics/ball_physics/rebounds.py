"""A loose ball's whole way to rest among props.

Props never move, so every hit on one is known from the moment that a ball goes loose. The way is in closed form, except
close to a prop. There PyBullet runs, and what it finds is written into the plan as short ballistic pieces.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from math import ceil, log

import numpy as np

from ball_motion import rotations as rot
from ball_motion.performance import FLOOR
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_physics import air, flight
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.loose import LooseBalls
from ball_physics.plan import ROLL_SECONDS, free_contact, free_motion, is_rolling
from ball_physics.prop_gaps import gaps_to

NEAR = 0.03
"""Metres. The way is searched in steps of this much, and PyBullet runs until the ball is this far clear."""
GRAZE = 0.002
"""Metres by which a ball may overlap a prop and pass untouched."""
FINER_STEPS = 16
PIECE_SECONDS = 1 / 60
"""While a ball stays in touch with a prop, its plan has a contact this often."""
LAST_ROLL = 0.002
"""Metres before its resting place at which a roll is no longer searched."""
MOST_ENCOUNTERS = 300
LONGEST_ENCOUNTER = 12.0
"""Seconds. Both limits are far beyond what any ball has needed."""
STUCK_SPEED = 0.08
STUCK_SECONDS = 0.25
"""A ball that is this slow for this long above the floor is wedged or balanced, and is shaken loose."""
SHAKE = (0.7, 0.2, 1.6)
"""m/s ahead of the prop, to its left, and up. It lifts a ball out from between rim and board."""


class Rebounds:
    """The props of a stage, and the air if there is `drag`."""

    def __init__(self, stage: Iterable[StageProp] = (), *, drag: bool = False) -> None:
        self._stage = {prop.name: prop for prop in stage}
        self._drag = drag

    def to_rest(self, ball: Ball, contacts: Sequence[Contact]) -> list[Contact]:
        """Return the plan, and all that follows it until the ball rolls to rest. A prop's contacts have its name."""
        searched_until = contacts[-1].time
        plan = air.to_rest(ball, contacts, drag=self._drag)
        for _ in range(MOST_ENCOUNTERS if self._stage else 0):
            start = self._first_approach(ball, plan, searched_until)
            if start is None:
                break
            hits, searched_until = self._encounter(ball, start)
            if hits:
                before = [contact for contact in plan if contact.time < hits[0].time]
                plan = air.to_rest(ball, before + hits, drag=self._drag)
        return plan

    @cached_property
    def _simulation(self) -> LooseBalls:
        return LooseBalls(self._stage.values())

    def _first_approach(self, ball: Ball, plan: Sequence[Contact], after: float) -> Contact | None:
        """The ball's state, from a second on, just before it touches a prop."""
        times = _search_times(plan, after)
        if not len(times):
            return None
        gaps = self._gaps(ball, free_motion(plan, times)[0])
        if gaps.min() > -GRAZE:
            return None
        inside = int((gaps <= -GRAZE).argmax())
        times = np.linspace(times[max(inside - 2, 0)], times[inside], FINER_STEPS)
        touching = int((self._gaps(ball, free_motion(plan, times)[0]) < GRAZE).argmax())
        time = float(times[max(touching - 1, 0)])
        return Contact(Kind.SERVE, time, "", *(values[0] for values in free_motion(plan, np.array([time]))))

    def _gaps(self, ball: Ball, centres: Array) -> Array:
        return gaps_to(self._stage.values(), centres, ball.radius + 2 * NEAR) - ball.radius

    def _encounter(self, ball: Ball, start: Contact) -> tuple[list[Contact], float]:
        """Simulate until the ball is clear of the props, or only rolls. Return its contacts, and that second."""
        simulation = self._simulation
        simulation.drop(0, ball, start.centre, start.rotation, start.velocity, start.spin)
        states = [start]
        moved_at = start.time
        checked_at = start.time
        while states[-1].time < start.time + LONGEST_ENCOUNTER:
            time = states[-1].time + simulation.step()
            centre, rotation, velocity, spin, touched = simulation.state(0)
            states.append(Contact(Kind.BOUNCE, time, touched, centre, rotation, velocity, spin))
            prop = self._stage.get(touched)
            if rot.norm(velocity) > STUCK_SPEED:
                moved_at = time
            elif prop and time > moved_at + STUCK_SECONDS and centre[2] > ball.radius + NEAR:
                simulation.drop(0, ball, centre, rotation, prop.point(*SHAKE) - prop.point(0, 0, 0), spin)
                states[-1] = replace(states[-1], velocity=simulation.state(0)[2])
            if not prop and time > checked_at + PIECE_SECONDS:
                checked_at = time
                if _settled(ball, states[-1]).joint == FLOOR or self._gaps(ball, centre[None])[0] > NEAR:
                    break
        hits = [index for index, state in enumerate(states) if state.joint in self._stage]
        if not hits:
            return [], states[-1].time
        return _pieces(ball, states[hits[0] - 1 : hits[-1] + 1]), states[-1].time


def _settled(ball: Ball, state: Contact) -> Contact:
    """The roll of a ball that stays on the floor; or else a contact with no joint."""
    return free_contact(ball, state.time, "", state.centre, state.rotation, state.velocity, state.spin)


def _pieces(ball: Ball, states: Sequence[Contact]) -> list[Contact]:
    """Ballistic pieces through a simulation's steps, of which the last is on a prop. Each has a name as its joint.

    A piece starts where the ball meets or leaves something, and now and then while it stays in touch.
    """
    knots: list[Contact] = []
    for state, following in zip(states, states[1:]):
        touched = following.joint or state.joint
        if touched and (not knots or state.joint != following.joint or state.time >= knots[-1].time + PIECE_SECONDS):
            knots.append(replace(state, kind=Kind.BOUNCE, joint=touched))

    pieces = []
    arriving = states[0].velocity
    for knot, following in zip(knots, [*knots[1:], states[-1]]):
        velocity = flight.launch_velocity(knot.centre, following.centre, following.time - knot.time)
        pieces.append(replace(knot, velocity=velocity, spin=following.spin, normal=rot.unit(velocity - arriving)))
        arriving = flight.arrival(pieces[-1], following.time)[0]
    roll = _settled(ball, states[-1])
    return [*pieces, roll if roll.joint else replace(states[-1], normal=pieces[-1].normal)]


def _search_times(plan: Sequence[Contact], after: float) -> Array:
    """Seconds from `after` to the end of a plan, between which the ball goes no further than NEAR."""
    times = []
    for contact, following in zip(plan, plan[1:]):
        if following.time > after:
            fastest = max(rot.norm(contact.velocity), rot.norm(flight.arrival(contact, following.time)[0]))
            start = max(contact.time, after)
            times.append(np.linspace(start, following.time, ceil((following.time - start) * fastest / NEAR) + 1))
    last = plan[-1]
    start = max(last.time, after)
    metres = float(rot.norm(last.velocity[:2])) * ROLL_SECONDS * np.exp((last.time - start) / ROLL_SECONDS)
    if is_rolling(last) and metres > LAST_ROLL:
        metres_left = np.linspace(metres, LAST_ROLL, ceil(metres / NEAR) + 1)
        times.append(start + ROLL_SECONDS * (log(metres) - np.log(metres_left)))
    return np.concatenate(times) if times else np.zeros(0)
