"""Mimed basketball dribbling: with either hand, and crossing in front, behind the back and between the legs."""

from dataclasses import dataclass

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, below
from ball_motion.take import Take
from ball_synthesis.mime import figure

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class _Station:
    """The body while the right hand has the ball. Feet are x, y and yaw; angles are as `figure` takes them."""

    hand: Numbers
    fingers: Numbers
    pelvis: Numbers
    hips: Numbers
    chest: Numbers
    left_foot: Numbers = (0.11, 0.27, 14)
    right_foot: Numbers = (0.11, -0.27, -14)


_STATIONS = {
    "side": _Station((0.40, -0.43, 0.80), (1, -0.25), (-0.09, -0.035, 0.775), (1, 20, -5), (7, 33, -8)),
    "front": _Station((0.47, -0.33, 0.76), (1, -0.1), (-0.10, -0.06, 0.755), (2, 23, -4), (6, 38, -3)),
    "back": _Station((-0.29, -0.33, 0.79), (-0.6, -1), (-0.02, -0.03, 0.775), (2, 8, -6), (9, 9, -20)),
    "split front": _Station(
        (0.47, -0.42, 0.75),
        (1, -0.6),
        (0.13, -0.05, 0.74),
        (0, 20, -30),
        (5, 36, -26),
        (0.60, 0.15, -8),
        (-0.12, -0.32, -58),
    ),
    "split back": _Station(
        (-0.04, -0.36, 0.74),
        (-0.1, -1),
        (0.14, 0.01, 0.735),
        (3, 16, 20),
        (19, 20, -16),
        (-0.12, 0.32, 58),
        (0.60, -0.15, 8),
    ),
}
# Each hold: the hand, where it catches the ball, and where it lets go.
_ROUTINE = (
    "r side side; r side side; r side side; r side front; l front side; l side side; l side front; r front side; "
    "r side back; l back side; l side side; l side back; r back side; r side side; r split front split front; "
    "l split back split back; l side side; l side side; l split front split front; r split back split back; "
    "l split front split front; l side side; l side front; r front front; l front side; l side side"
)
_FLIGHT_SECONDS = 0.36
_GUARD_ARM = np.array([38.0, 30.0, 30.0, 68.0])


def _posed(side: str, name: str, random: np.random.Generator) -> dict[str, Array]:
    station, sign = _STATIONS[name], -SIDE_SIGN[side]
    point, angles = np.array([1, sign, 1]), np.array([sign, 1, sign])
    feet = [np.array(foot) * [1, sign, sign] for foot in (station.left_foot, station.right_foot)][:: int(sign)]
    return {
        "hand": station.hand * point + random.normal(0, 0.012, 3),
        "fingers": np.array([*station.fingers, 0]) * point,
        "pelvis": station.pelvis * point + random.normal(0, 0.005, 3),
        "hips": station.hips * angles + random.normal(0, 1, 3),
        "chest": station.chest * angles + random.normal(0, 1.5, 3),
        "l": feet[0],
        "r": feet[1],
    }


@dataclass(frozen=True)
class _Hold:
    side: str
    catch: float
    release: float
    caught: dict[str, Array]
    released: dict[str, Array]


def _holds(random: np.random.Generator) -> list[_Hold]:
    holds, time = [], 0.2
    for step in _ROUTINE.split("; "):
        side, *words = step.split()
        caught, released = (_posed(side, " ".join(half), random) for half in np.split(np.array(words), 2))
        seconds = random.uniform(0.29, 0.33) + 0.25 * float(rot.norm(released["hand"] - caught["hand"]))
        holds.append(_Hold(side, time, time + seconds, caught, released))
        time += seconds + _FLIGHT_SECONDS
    return holds


def dribbling_take() -> Take:
    random = np.random.default_rng(11)
    holds = _holds(random)
    times = np.arange(0, holds[-1].release - 0.1, 1 / figure.FPS)
    key_times = np.array([time for hold in holds for time in (hold.catch, hold.release)])

    def keyed(name: str, lag: float, blur: float = 0.07) -> Array:
        keys = np.array([pose[name] for hold in holds for pose in (hold.caught, hold.released)])
        return curves.smooth(curves.linear(key_times, keys, times - lag), blur * figure.FPS)

    # The knees give with each push, and the shoulders go down with the arm.
    pulse = sum(curves.bump(times[:, None] - hold.release, -0.22, 0.09, 0.48) for hold in holds) - 0.5
    pelvis = keyed("pelvis", -0.02) + pulse * np.array([-0.008, 0, -0.034]) + figure.wander(times, 3, random) * 0.004
    chest = keyed("chest", -0.02) + pulse * np.array([0, 5, 0]) + figure.wander(times, 3, random)
    take = figure.trunk("builtin:dribble", pelvis, keyed("hips", 0), chest, chest * [0.2, 0.4, 0.6])
    for side in SIDES:
        _step(take, side, holds)
        figure.swing_arm(
            take, side, _GUARD_ARM + pulse * np.array([-9, 7, 0, 10]) + figure.wander(times, 4, random) * 4
        )
        _work(take, side, holds, keyed("fingers", 0))
    return take


def _step(take: Take, side: str, holds: list[_Hold]) -> None:
    """Feet change places while the ball is in the air, the one with further to go first."""
    times = take.times[:, None]
    place, lift = np.tile(holds[0].caught[side], (len(times), 1)), np.zeros_like(times)
    for hold, following in zip(holds, holds[1:]):
        way = {foot: following.caught[foot] - hold.released[foot] for foot in SIDES}
        if way[side].any():
            leads = rot.norm(way[side][:2]) == max(rot.norm(step[:2]) for step in way.values())
            start, seconds = (hold.release - 0.08, 0.3) if leads else (hold.release + 0.17, 0.25)
            place += way[side] * curves.ease((times - start) / seconds)
            lift += curves.bump(times, start - 0.03, start + seconds * 0.45, start + seconds + 0.03)
    foot = figure.turned(np.hstack([0 * lift, 16 * lift, place[:, 2:]]))
    knee = rot.rotate(rot.about(rot.UP, np.radians(place[:, 2] + 6 * SIDE_SIGN[side])), rot.FORWARD)
    figure.place_leg(take, side, np.hstack([place[:, :2], 0.05 * lift]), foot, knee)


def _work(take: Take, side: str, holds: list[_Hold], fingers: Array) -> None:
    """The hand rides up with the ball, pushes and follows through. Between its turns it guards."""
    times, keys, busy = take.times, [], np.zeros(len(take))
    for before, hold, after in zip([None, *holds], holds, [*holds[1:], None]):
        if hold.side != side:
            continue
        start, end = hold.caught["hand"], hold.released["hand"]
        arriving = (start - before.released["hand"]) * [1, 1, 0] if before else np.zeros(3)
        leaving = (after.caught["hand"] - end) * [1, 1, 0] if after else np.zeros(3)
        if before is None or before.side != side:
            keys.append((hold.catch - 0.17, start - 0.1 * arriving - 0.07 * rot.UP, np.zeros(3)))
        keys.append((hold.catch, start, 1.0 * arriving + 0.95 * rot.UP))
        keys.append((hold.release, end, 2.0 * leaving - 2.1 * rot.UP))
        keys.append((hold.release + 0.11, end + 0.13 * leaving - 0.105 * rot.UP, np.zeros(3)))
        busy += curves.ease((times - hold.catch + 0.5) / 0.36) * curves.ease((hold.release + 0.55 - times) / 0.42)
    path = curves.hermite(*map(np.array, zip(*keys)), times)  # type: ignore[call-arg]
    busy = curves.smooth(np.minimum(busy, 1), 2)[:, None]
    # The wrist is cocked while the hand is high, and snaps down through the push.
    tilt = np.clip((curves.smooth(path[:, 2:], 1.5) - 0.82) * 3.4, -0.6, 0.4)
    along = rot.unit(rot.unit(fingers) + tilt * rot.UP)
    hand = rot.blend(
        take.rotations[:, INDEX[f"{side}_hand"]], rot.from_axes(z=-along, y=SIDE_SIGN[side] * rot.UP), busy[:, 0]
    )
    path += (take.position(f"{side}_hand") - path) * (1 - busy)
    take.rotations[:, below(f"{side}_wrist")] = hand[:, None]
    wrist = path - rot.rotate(hand, figure.STANDARD.offsets[INDEX[f"{side}_hand"]])
    elbow_toward = rot.rotate(take.rotations[:, INDEX["chest"]], np.array([-0.8, 0.75 * SIDE_SIGN[side], -0.1]))
    ik.reach(take, f"{side}_wrist", wrist, hinge=rot.cross(wrist - take.position(f"{side}_shoulder"), elbow_toward))
