import numpy as np
import pytest

from ball_physics import flight
from ball_robots.keepup.signals import Sighting
from ball_robots.keepup.tracker import BallTracker

START = np.array([0.5, 0.0, 1.0])
THROWN = np.array([0.3, -0.2, 2.5])


def watch(tracker, path, times, seed=0):
    random = np.random.default_rng(seed)
    for time in times:
        tracker.observe(Sighting(time, path(time) + random.normal(0, 0.002, 3)))


def thrown(time):
    return flight.fly(START, THROWN, time)


@pytest.mark.parametrize("seed", range(5))
def test_it_makes_up_for_delay_through_gaps_and_outliers(seed):
    def with_reflections(time):
        return thrown(time) + (0.15 if round(time * 100) in (7, 20, 21, 39) else 0.0)

    tracker = BallTracker()
    watch(tracker, with_reflections, np.delete(np.arange(40), [12, 13, 14, 30]) / 100, seed)
    estimate = tracker.estimate(0.42)
    assert estimate.position == pytest.approx(thrown(0.42), abs=0.005)
    assert estimate.velocity == pytest.approx(THROWN - [0, 0, 9.81 * 0.42], abs=0.05)
    assert (estimate.flight, estimate.is_still) == (1, False)


def test_a_bounce_starts_a_new_flight():
    rebound = np.array([-0.4, 0.1, 2.0])

    def bounced(time):
        return thrown(time) if time < 0.505 else flight.fly(thrown(0.505), rebound, time - 0.505)

    tracker = BallTracker()
    watch(tracker, bounced, np.arange(62) / 100)
    estimate = tracker.estimate(0.63)
    assert estimate.flight == 2
    assert estimate.flown_to(0.505)[1] == pytest.approx(rebound, abs=0.08)


def test_a_held_ball_is_still_until_it_is_dropped():
    tracker = BallTracker()
    watch(tracker, lambda _: START, np.arange(100) / 100)
    assert tracker.estimate(1.0).is_still
    watch(tracker, lambda time: flight.fly(START, np.zeros(3), time - 1), np.arange(100, 113) / 100)
    estimate = tracker.estimate(1.14)
    assert not estimate.is_still
    assert estimate.velocity[2] == pytest.approx(-9.81 * 0.14, abs=0.25)


def test_it_loses_an_unseen_ball_and_follows_a_clock_that_restarts():
    tracker = BallTracker()
    watch(tracker, lambda time: thrown(time - 50), 50 + np.arange(30) / 100)
    tracker.observe(Sighting(50.3, np.full(3, np.nan)))
    assert np.isfinite(tracker.estimate(50.3).position).all()
    assert tracker.estimate(51.0) is None
    watch(tracker, thrown, np.arange(20) / 100)
    assert tracker.estimate(0.2).position == pytest.approx(thrown(0.2), abs=0.005)
