import numpy as np
import pytest

from ball_bringup.bags.arrivals import ArrivalEstimator

MILLISECOND = 10**6
START = 1_700_000_000 * 10**9
LATENCY = MILLISECOND


def estimated(arrived, sent, takes):
    """What a recorder that takes messages at these times makes of them."""
    estimator, times = ArrivalEstimator(), []
    for earliest, latest in zip(takes, takes[1:]):
        batch = sent[(earliest < arrived) & (arrived <= latest)]
        times += estimator.arrivals(batch.tolist(), int(earliest), int(latest))
    return np.array(times)


def takes_every(milliseconds, seconds=11):
    steps = np.random.default_rng(0).uniform(0.9, 1.1, seconds * 1000 // milliseconds) * milliseconds * MILLISECOND
    return START - 1 + np.cumsum([0, *steps.astype(int)])


@pytest.mark.parametrize("take_milliseconds", [20, 200])
@pytest.mark.parametrize("seconds_ahead", [0, 0.05, -0.05, 0.15, 7, -4, -1.6e9])
def test_a_steady_sender_keeps_its_spacing_on_our_clock(seconds_ahead, take_milliseconds):
    arrived = START + np.arange(1000) * 10 * MILLISECOND
    times = estimated(arrived, arrived - LATENCY + round(seconds_ahead * 1e9), takes_every(take_milliseconds))
    assert abs(times - arrived).max() <= 10 * MILLISECOND
    assert abs(np.diff(times)[100:] - 10 * MILLISECOND).max() <= 2 * MILLISECOND


def test_two_hosts_on_one_topic_each_keep_their_time():
    arrived = START + np.arange(1000) * 10 * MILLISECOND
    ahead = np.tile([7 * 10**9, -4 * 10**9], 500)
    errors = abs(estimated(arrived, arrived + ahead, takes_every(200)) - arrived)
    assert errors.max() <= 20 * MILLISECOND
    assert errors[500:].max() <= 3 * MILLISECOND


def test_an_old_latched_message_and_a_clock_that_drifts_and_jumps_do_not_move_the_rest():
    arrived = START + np.arange(1000) * 10 * MILLISECOND
    sent = arrived + np.arange(1000) * 10_000
    sent[0] -= 60 * 10**9
    sent[500:] -= 3600 * 10**9
    assert abs(estimated(arrived, sent, takes_every(20)) - arrived).max() <= 22 * MILLISECOND
