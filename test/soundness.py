"""The figures of a sound body and ball, for tests that need no recording."""

import numpy as np

from ball_motion import curves
from ball_synthesis.blending import jolts


def slide_of(take):
    """cm/s of the feet while they are near their lowest, and the share of the time that they are."""
    speeds, down = [], 0
    for side in "lr":
        foot = np.stack([take.position(f"{side}_{part}") for part in ("ankle", "toe")])
        low = (foot[..., 2] - np.percentile(foot[..., 2], 5, axis=1, keepdims=True)).min(axis=0) < 0.015
        speed = np.linalg.norm(np.diff(foot[..., :2], axis=1), axis=2).min(axis=0) * take.fps
        speeds += [speed[first + 2 : max(last - 3, 0)] for first, last in curves.runs(low)]
        down = sum(map(len, speeds))
    return 100 * np.concatenate(speeds).mean(), down / (2 * len(take))


def assert_sound(performance, *, slide=5, down=0.35):
    take = performance.take
    assert slide_of(take)[0] <= slide
    assert slide_of(take)[1] >= down
    assert take.positions()[..., 2].min() > -0.005
    assert jolts(take).max() <= 300
    flying = []
    for ball in performance.balls:
        flying.append(free := np.convolve(ball.contacts == "", np.ones(5), "same")[1:-1] > 4)
        falling = np.diff(ball.centres, 2, axis=0)[free] * take.fps**2
        assert np.linalg.norm(falling - [0, 0, -9.81], axis=1).max(initial=0) <= 0.2
        assert np.linalg.norm(np.diff(ball.centres, axis=0), axis=1).max() * take.fps <= 15
        assert ball.centres[:, 2].min() >= ball.radius - 0.01
        for joint in set(ball.contacts) - {"", "floor"}:
            assert np.linalg.norm(ball.centres - take.position(joint), axis=1)[ball.contacts == joint].max() <= 0.3
    assert not flying or np.mean(flying) >= 0.25
