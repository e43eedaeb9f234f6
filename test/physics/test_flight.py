import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ball_motion import rotations as rot
from ball_physics import flight, planner
from ball_physics.balls import BASKETBALL, FOOTBALL, Contact, Kind
from ball_physics.plan import follow
from ball_synthesis.mime.football import juggling_take

seeds = st.integers(0, 10_000)


def energy(ball, velocity, spin):
    return velocity @ velocity / 2 + ball.radius**2 / 3 * spin @ spin


@given(seeds, st.floats(0.2, 1.5))
def test_a_bounce_pass_arrives_and_loses_energy(seed, seconds):
    random = np.random.default_rng(seed)
    start, end = random.uniform([-1, -1, 0.3], [1, 1, 1.2], (2, 3))
    velocity, spin, fall = planner.bounce_pass(BASKETBALL, start, end, seconds, random.normal(0, 0.1, 3) * [1, 1, 0])
    release = Contact(Kind.RELEASE, 0.0, "r_hand", start, velocity=velocity, spin=spin)
    bounce = flight.bounce(BASKETBALL, release, fall)
    assert bounce.centre[2] == pytest.approx(BASKETBALL.radius)
    np.testing.assert_allclose(flight.fly(bounce.centre, bounce.velocity, seconds - fall), end, atol=1e-6)
    assert energy(BASKETBALL, bounce.velocity, bounce.spin) < energy(BASKETBALL, flight.arrival(release, fall)[0], spin)


@given(seeds)
def test_a_strike_is_an_impact_that_a_limb_could_give(seed):
    before, after, spin, limb = np.random.default_rng(seed).normal([[0, 0, -4], [0, 0, 4], [0] * 3, [0, 0, 1]], 0.7)
    strike = flight.solve_strike(FOOTBALL, before, after, spin, limb)
    closing, parting = ((velocity - strike.limb_velocity) @ strike.normal for velocity in (before, after))
    assert parting / -closing == pytest.approx(flight.LIMB_RESTITUTION)
    assert rot.unit(after - before) @ strike.normal > 0.99


def test_a_ball_with_no_plan_bounces_lower_and_lower_and_comes_to_rest():
    times = np.arange(1200) / 60
    dropped = Contact(Kind.SERVE, 0.0, "", np.array([0, 0, 1.5]), velocity=np.array([1.0, 0, 0]))
    ball, contacts = FOOTBALL, [dropped]
    track = follow(ball, contacts, times, juggling_take()[np.zeros(len(times), dtype=int)]).track
    height = track.centres[:, 2]
    tops = height[1:-1][(height[1:-1] > height[:-2]) & (height[1:-1] > height[2:])]
    assert tops[0] - ball.radius == pytest.approx((1.5 - ball.radius) * ball.restitution**2, abs=0.01)
    assert (np.diff(tops[:6]) < 0).all()
    assert height.min() > ball.radius - 1e-9
    assert track.contacts[-1] == "floor"
    assert rot.norm(track.centres[-1] - track.centres[-60]) < 1e-3
