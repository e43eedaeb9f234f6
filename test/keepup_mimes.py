"""Generated people who mime keep-ups at an uneven pace, and the figures of the ball that the mirror gives them."""

import numpy as np

from ball_motion import curves
from ball_motion.performance import FLOOR
from ball_synthesis.mime import figure, football, keepup_tricks

KICKS = {
    "instep": football.INSTEP,
    "inside": football._INSIDE,
    "outside": football._OUTSIDE,
    "heel": football._HEEL,
    "knee": football.KNEE,
}
MIXED = ("instep", "instep", "instep", "inside", "knee", "knee", "head")
FIRST_SECOND = 1.2


def mime_of(strokes, seconds, seed=0, *, hover=0.0):
    """`strokes` are such as "r_instep" or "head", with their tops at `seconds`. The right foot may `hover` (m)."""
    times = np.arange(0, seconds[-1] + 1.0, 1 / figure.FPS)
    juggler = keepup_tricks._Trickster(times, np.random.default_rng(seed))
    for stroke, second in zip(strokes, seconds):
        if stroke == "head":
            juggler.add_header(second)
        else:
            side, kick = stroke.split("_")
            juggler.add_kick(KICKS[kick], side, second)
    juggler.toes["r"][:, 2] += hover * curves.ease((times - seconds[0]) / 0.2)
    return juggler.take("keep-ups")


def uneven_seconds(count, seed, *, beat=0.88, unevenness=0.15):
    """Each beat is longer or shorter by up to the share `unevenness`, round a pace that drifts by a tenth."""
    random = np.random.default_rng(seed)
    drift = 1 + 0.1 * np.sin(np.arange(count) * random.uniform(0.2, 0.5) + random.uniform(0, 2 * np.pi))
    beats = beat * drift * random.uniform(1 - unevenness, 1 + unevenness, count)
    return FIRST_SECOND + np.cumsum(beats) - beats[0]


def uneven_mime(seed, *, count=30, kinds=MIXED, **pace):
    """Strokes drawn by chance from `kinds`. The legs mostly take turns."""
    random = np.random.default_rng([seed, 1])
    sides = np.cumsum(random.random(count) < 0.75) % 2
    chosen = random.choice(kinds, count)
    strokes = [kind if kind == "head" else f"{'lr'[side]}_{kind}" for side, kind in zip(sides, chosen)]
    return mime_of(strokes, uneven_seconds(count, seed, **pace), seed)


def warped(take, seed, *, speed=1.0, unevenness=0.2):
    """A take whose speed wanders by about the share `unevenness`."""
    wandering = figure.wander(np.arange(3 * len(take)) / take.fps, 1, np.random.default_rng(seed))[:, 0]
    frames = np.cumsum(speed * (1 + unevenness * np.tanh(wandering)))
    return take.at(frames[frames < len(take) - 1])


def touches_of(performance):
    """The second and the joint of each touch, floor included, as the ball's track has them."""
    contacts = performance.balls[0].contacts
    return [(first / performance.take.fps, contacts[first]) for first, _ in curves.runs(contacts != "")]


def longest_run(performance):
    """The most touches with no floor between them."""
    run = best = 0
    for _, joint in touches_of(performance):
        run = 0 if joint == FLOOR else run + 1
        best = max(best, run)
    return best


def is_sound_ball(performance):
    """Whether it falls freely between its contacts, keeps above the floor, and is near each joint that touches it."""
    take, ball = performance.take, performance.balls[0]
    free = np.convolve(ball.contacts == "", np.ones(5), "same")[1:-1] > 4
    falling = np.diff(ball.centres, 2, axis=0)[free] * take.fps**2
    gaps = [
        np.linalg.norm(ball.centres - take.position(joint), axis=1)[ball.contacts == joint].max()
        for joint in set(ball.contacts) - {"", FLOOR}
    ]
    return bool(
        np.linalg.norm(falling - [0, 0, -9.81], axis=1).max(initial=0) <= 0.2
        and np.linalg.norm(np.diff(ball.centres, axis=0), axis=1).max() * take.fps <= 15
        and ball.centres[:, 2].min() >= ball.radius - 0.01
        and max(gaps, default=0) <= 0.3
        and free.mean() >= 0.25
    )
