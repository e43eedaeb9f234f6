"""Generated steps: staggering from a push, and stepping to a place."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_SIGN, SIDES
from ball_motion.take import Take, from_floor, on_floor
from ball_synthesis.mime import figure

STANCE = np.array([0.1 + 0.125j, 0.1 - 0.125j])
"""The balls of the feet, as x + iy."""
BRAKING_SECONDS = 0.42
LONGEST_STEP = 0.42


def _figure(
    times: Array,
    course: Array,
    heading: Array,
    lean: Array,
    steps: list[tuple[int, float, float, complex, float]],
    start: Array,
    fling: Array,
) -> Take:
    """A step is a foot, when it lifts and lands, and its place and heading then. `lean` is x + iy in degrees."""
    toes, yaws, lifts = np.tile(start, (len(times), 1)), np.full((len(times), 2), heading[0]), np.zeros((len(times), 2))
    for foot, lifted, landed, place, yaw in steps:
        share = curves.ease((times - lifted) / (landed - lifted))
        lifts[:, foot] += min(0.03 + 0.1 * abs(place - toes[-1, foot]), 0.08) * curves.bump(
            times, lifted - 0.02, 0.6 * lifted + 0.4 * landed, landed + 0.02
        )
        toes[:, foot] += (place - toes[-1, foot]) * share
        yaws[:, foot] += (yaw - yaws[-1, foot]) * share
    spread = curves.smooth(abs(toes - 0.1 * np.exp(1j * yaws) - course[:, None]).max(axis=1), 5)
    sway = 0.25 * curves.smooth(((toes - course[:, None]) * (lifts[:, ::-1] > 0.01)).sum(axis=1), 6)
    pelvis = (
        from_floor(course + sway)
        + rot.UP * (np.sqrt(np.maximum(0.825**2 - spread**2, 0.3)) + 0.08 - 0.04 * fling)[:, None]
    )
    angles = np.column_stack([-lean.imag, lean.real, 0 * heading])
    facing = np.degrees(heading)[:, None] * rot.UP
    take = figure.trunk(
        "generated",
        pelvis,
        0.45 * angles + facing,
        angles + facing + [0, 3, 0],
        0.3 * curves.smooth(angles, 4) + facing,
    )
    for foot, side in enumerate(SIDES):
        turned = figure.turned(
            np.column_stack([0 * times, 150 * lifts[:, foot], np.degrees(yaws[:, foot]) + 8 * SIDE_SIGN[side]])
        )
        figure.place_leg(
            take,
            side,
            from_floor(toes[:, foot]) + rot.UP * lifts[:, [foot]],
            turned,
            from_floor(np.exp(1j * (yaws[:, foot] + 0.15 * SIDE_SIGN[side]))),
        )
        swing = 45 * curves.smooth(((toes[:, 1 - foot] - toes[:, foot]) * np.exp(-1j * heading)).real, 4) * (1 - fling)
        away = -lean / (abs(lean).max() + 1e-6)
        arm = np.column_stack(
            [
                swing + fling * (15 + 40 * away.real),
                8 + fling * (30 + 30 * away.imag * SIDE_SIGN[side]),
                10 + 0 * times,
                18 + 35 * fling,
            ]
        )
        figure.swing_arm(take, side, arm)
    return take


def stagger(velocity: complex, first_foot: int) -> Take:
    """From the moment of a push that gives the body a velocity x + iy, until it stands again."""
    speed, way = abs(velocity), velocity * BRAKING_SECONDS
    count, seconds = 2 + int(abs(way) / LONGEST_STEP), 0.39 - 0.06 * speed
    times = np.arange(0, count * seconds + 0.75, 1 / figure.FPS)
    course = way * (1 - np.exp(-times / BRAKING_SECONDS * (1 + times)))
    steps = []
    for number in range(count):
        # Each foot lands under where the body is going to be, which stops it there.
        foot, lifted = (first_foot + number) % 2, 0.06 + number * seconds * 1.05
        reached = way if number >= count - 2 else np.interp(lifted + seconds + 0.12, times, course)
        steps.append((foot, lifted, lifted + seconds, reached + STANCE[foot], 0.0))
    fling = min(speed / 1.2, 1) * curves.bump(times, -0.1, 0.4, times[-1] - 0.1)
    lean = velocity / speed * min(8 + 12 * speed, 28) * curves.bump(times, -0.12, 0.2, count * seconds + 0.3)
    return _figure(times, course, 0 * times, lean, steps, STANCE, fling)


def steps_to(start: Take, end: Take) -> Take:
    """From where one pose stands to where another does."""
    places = [complex(on_floor(pose.root[0])) for pose in (start, end)]
    toes = [on_floor(np.concatenate([pose.position(f"{side}_toe") for side in SIDES])) for pose in (start, end)]
    first = float(rot.heading(start.rotations[0, 0]))
    turn, way = float(np.angle(np.exp(1j * (rot.heading(end.rotations[0, 0]) - first)))), places[1] - places[0]
    ahead = float(np.angle(way * np.exp(-1j * first)))
    count = 1 + int(np.ceil(max(abs(way) / 0.36, abs(turn) / 0.7, 1)))
    times = np.arange(0, 0.36 * count + 0.3, 1 / figure.FPS)

    def at(share: Array) -> tuple[Array, Array]:  # A long way is walked facing it, unless it lies behind.
        facing = (
            (ahead - turn / 2)
            * (abs(way) > 1.2 and abs(ahead) < 2.2)
            * curves.ease(4 * share)
            * curves.ease(4 - 4 * share)
        )
        return places[0] + way * share, first + turn * curves.ease(share) + facing

    lead, steps = int(np.sin(ahead) < 0), []
    for number in range(count):
        foot, (place, yaw) = (lead + number) % 2, at(np.array(min((number + 1) / (count - 1), 1)))
        landing = toes[1][foot] if number >= count - 2 else place + STANCE[foot] * np.exp(1j * yaw)
        steps.append((foot, 0.12 + 0.36 * number, 0.45 + 0.36 * number, complex(landing), float(yaw)))
    course, heading = at(curves.smooth(((times - 0.2) / (0.36 * count - 0.15)).clip(0, 1), 7))
    return _figure(times, course, heading, 0j * times, steps, toes[0], 0 * times)
