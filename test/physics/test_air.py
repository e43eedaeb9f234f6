"""Drag and lift, as ballistic pieces."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from ball_motion.mass import GRAVITY
from ball_motion.rotations import UP
from ball_motion.skeleton import Skeleton
from ball_physics import FOOTBALL, Contact, Kind, air, flight
from ball_physics.plan import coming_arc, follow, free_motion, is_rolling, let_fly, with_free_bounces
from ball_physics.rebounds import Rebounds
from ball_synthesis.skills.locomotion.stepping import stand_at

START = UP * FOOTBALL.radius
TARGET = np.array([18.0, 2.0, 1.5])
SIDE_SPIN = 40 * UP
NO_SPIN = np.zeros(3)


def shot(seconds=0.9):
    velocity = air.launch_velocity(FOOTBALL, START, TARGET, seconds, SIDE_SPIN, drag=True)
    return Contact(Kind.STRIKE, 0.0, "r_ankle", START, velocity=velocity, spin=SIDE_SPIN)


@pytest.mark.parametrize(("speed", "coefficient"), [(5, 0.5), (12.19, 0.328), (25, 0.155)])
def test_drag_falls_through_its_crisis(speed, coefficient):
    force = FOOTBALL.mass * air.acceleration(FOOTBALL, np.array([speed, 0, 0]), NO_SPIN)
    assert force == pytest.approx([-coefficient * 0.6 * speed**2 * np.pi * 0.11**2, 0, 0], rel=0.01)


def test_backspin_lifts_and_spin_to_the_left_curls_left():
    ahead = np.array([20.0, 0, 0])
    assert air.acceleration(FOOTBALL, ahead, np.array([0, -40.0, 0]))[2] > 3
    assert air.acceleration(FOOTBALL, ahead, SIDE_SPIN)[1] > 3


@pytest.mark.parametrize("seconds", [0.7, 1.2, 2.5])
def test_an_aimed_shot_arrives_by_the_equation_and_by_its_plan(seconds):
    strike = shot(seconds)

    def rates(time, state):
        return np.append(state[3:], air.acceleration(FOOTBALL, state[3:], SIDE_SPIN) - GRAVITY * UP)

    exact = solve_ivp(rates, (0, seconds), np.append(START, strike.velocity), rtol=1e-8).y[:3, -1]
    assert exact == pytest.approx(TARGET, abs=0.02)
    plan = air.to_rest(FOOTBALL, [strike, let_fly(strike, 0.05)], drag=True)
    assert free_motion(plan, np.array([seconds]))[0][0] == pytest.approx(TARGET, abs=0.02)
    assert np.linalg.norm(flight.fly(START, strike.velocity, seconds) - TARGET) > 1


def test_a_plan_with_drag_is_followed_and_drawn_like_any_other():
    plan = air.to_rest(FOOTBALL, [shot()], drag=True)
    times = np.arange(0, 12, 1 / 60)
    poses = stand_at(Skeleton.standard(), 0j, 0.0)[[0] * len(times)]
    motion = follow(FOOTBALL, plan, times, poses)
    assert is_rolling(plan[-1])
    assert set(motion.track.contacts) == {"r_ankle", "", "floor"}
    assert motion.track.centres == pytest.approx(free_motion(plan, times)[0])
    assert motion.track.centres[:, 2].min() > FOOTBALL.radius - 1e-6
    assert np.linalg.norm(coming_arc(plan, 0.1) - TARGET, axis=1).min() < 0.1


def test_without_drag_a_flight_is_the_same_to_the_last_bit():
    plain = with_free_bounces(FOOTBALL, [shot()], np.inf)
    plan = Rebounds().to_rest(FOOTBALL, [shot()])
    assert [(each.time, *each.centre) for each in plan] == [(each.time, *each.centre) for each in plain]
    velocity = air.launch_velocity(FOOTBALL, START, TARGET, 1.0, SIDE_SPIN, drag=False)
    assert np.array_equal(velocity, flight.launch_velocity(START, TARGET, 1.0))
