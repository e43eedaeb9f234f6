import numpy as np
import pytest

from ball_analysis.hands.tracking import Tracker
from ball_motion.hands import Hand


def uncrossing(time, *, crossed_for, apart=0.12):
    """The left palm and the right. They enter crossed and go to their own sides, and the left is the higher."""
    y = np.interp(time, [crossed_for, crossed_for + 0.8], [-apart, 0.2])
    return np.array([0, y, 0.08]), np.array([0, -y, 0])


def follow(hands_at, seconds, rate=30):
    """Both tracks' palms, (frames, 2, 3)."""
    tracker, palms = Tracker(), []
    for time in np.arange(0, seconds, 1 / rate):
        tracker.observe(time, hands_at(time))
        palms.append([track.palm(time) for track in tracker.tracks])
    return np.array(palms)


@pytest.mark.parametrize("sides", ["lr", "rl", ("", ""), "rr"])
@pytest.mark.parametrize(("crossed_for", "apart", "rate"), [(2, 0.12, 30), (0.2, 0.25, 110), (6, 0.06, 30)])
def test_hands_that_enter_crossed_end_on_their_own_sides_with_no_jump(sides, crossed_for, apart, rate):
    def hands_at(time):
        return [Hand(*hand) for hand in zip(sides, uncrossing(time, crossed_for=crossed_for, apart=apart))]

    palms = follow(hands_at, crossed_for + (7 if sides == "rl" else 3), rate)
    np.testing.assert_allclose(palms[-1], [[0, 0.2, 0.08], [0, -0.2, 0]], atol=0.005)
    assert np.linalg.norm(np.diff(palms, axis=0), axis=2).max() * rate < 4


def test_hands_that_the_device_knows_to_be_crossed_are_never_swapped():
    palms = follow(lambda time: [Hand(*hand) for hand in zip("lr", uncrossing(time, crossed_for=3))], 5)
    assert palms[20:, 0, 2].min() > 0.07


def test_a_slip_of_the_device_does_not_swap_crossed_hands():
    def hands_at(time):
        return [Hand(*hand) for hand in zip("rl" if 1 < time < 1.2 else "lr", uncrossing(time, crossed_for=2))]

    assert follow(hands_at, 4)[20:, 0, 2].min() > 0.07


def test_one_hand_that_enters_on_the_far_side_ends_as_itself():
    palms = follow(lambda time: [Hand("l", np.array([0, np.interp(time, [1, 2], [-0.3, 0.2]), 0.1]))], 5)
    np.testing.assert_allclose(palms[-1], [[0, 0.2, 0.1], [0, -0.22, 0]], atol=0.005)
