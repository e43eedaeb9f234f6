"""A move made larger, and a flight with more turns (Liang, Wang, Geng and Multon, section 5.1)."""

import numpy as np

from ball_motion import curves, feet, ik, limits, posture
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.foot_lock import plant_feet
from ball_motion.mass import GRAVITY, centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, below, both, to_local, to_world
from ball_motion.take import Take, join
from ball_physics import flight
from ball_synthesis.anticipation import blow_of, running_in, taking_off, touching_down, wound_up
from ball_synthesis.blending import calmed, jolts

FPS = 60.0
CLEAR_HEIGHT = 0.03
"""Metres. A body is in flight while all of it is this far above the floor."""
JOINT_RADIUS = 0.05
LOWEST_JOINT = 0.015
SHORTEST_FLIGHT = 0.18
"""Seconds."""
CARTWHEEL_HEIGHT = 0.2
"""Some joint of a cartwheel is always lower than this. Captured hands often hover."""

WIDENING = 0.35
"""How much further a limb swings for each unit of power."""
WIDEST_ROTATION = 2.7
"""Radians. Nearer to half a turn, a rotation vector is too unsteady to scale."""
HELD_FOOT_HEIGHT = 0.06
FREE_FOOT_HEIGHT = 0.3

SECONDS_A_FLIP = 0.36
SECONDS_A_TWIST = 0.2
"""What each added turn adds to a flight. A body turns faster about its long axis."""
LEAST_SHARE_OF_FLIGHT = 0.9
"""A captured flight may be too low for its length. The new one is at least this share as long."""
SPIN_UP_SHARE = 0.3
"""Of a flight, at each end, in which added turns gather and lose speed."""
MOST_HOLDING = 2.5
"""Beyond this stretch in time, the poses would play backward in the middle of the flight."""
TILTING_SECONDS = 0.5
MOST_RIGHTING = 0.85
"""The share of its lean that a jump loses when it goes straight up."""
ROUGHEST = 280.0
"""m/s^2. A stunt that jolts more is smoothed, and a flight that spins so fast is made longer."""
MOST_LENGTHENINGS = 3
MOST_CALMINGS = 2
EDGE_FRAMES = 4
"""Beside a flight, in which a correction to it fades."""

STANDING_SOLE = 0.045
BESIDE_FLIGHT_SECONDS = 0.7
"""For this long before and after a flight, two feet that are this low stand, however the take has them skate."""
PLANTING_BLUR_FRAMES = 1.5


def flight_of(take: Take) -> tuple[int, int] | None:
    """The last frame on the floor before the longest flight, and the first after it."""
    positions = take.positions()
    soles = feet.sole_heights(take, positions).min(axis=1)
    body = positions[..., 2].min(axis=1) - JOINT_RADIUS
    flights = []
    for first, last in curves.runs(np.minimum(soles, body) > CLEAR_HEIGHT):
        is_whole = first > 1 and last < len(take) - 2
        if is_whole and last - first + 2 >= SHORTEST_FLIGHT * take.fps:
            flights.append((first - 1, last + 1))
    return max(flights, key=lambda span: span[1] - span[0], default=None)


def is_on_hands(air: Take) -> bool:
    """Whether frames with no foot on the floor are a cartwheel, and no flight: upside down, yet never high."""
    positions = air.positions()
    is_inverted = positions[:, INDEX["head"], 2] < air.root[:, 2]
    return bool(is_inverted.any() and positions[..., 2].min(axis=1).max() < CARTWHEEL_HEIGHT)


def whole_turn(take: Take) -> Array:
    """The sum of the pelvis's turns from frame to frame (equation 6), as a rotation vector that may pass 2 pi."""
    pelvis = take.rotations[:, 0]
    return rot.to_rotvec(rot.multiply(pelvis[1:], rot.inverse(pelvis[:-1]))).sum(axis=0)


def stunt(take: Take, *, power: float = 1.0, turns: int | None = None, travel: float = 1.0) -> Take:
    """The move at 60 fps, exaggerated by a `power` of which 1 is as it was, and with so many whole `turns` in the air.

    A flip gains flips, and any other jump twists. The crouch or wind-up grows to match. A flight covers the share
    `travel` of its distance. The first pose stays as it was, and so does the last after a standing jump.
    """
    if take.fps > FPS:
        take = take.smoothed(0.4 / FPS)
    take = take.resampled(FPS)
    take.root[:, 2] += _sunk(take)
    span = flight_of(take)
    if turns is not None and span is None:
        raise BallError(
            f"{take.name}: it has no flight to add turns to; use a jump, a flip or a twist, or leave out --turns"
        )
    take = _planted(take, span)
    is_changed = power != 1 or travel != 1
    if span and (turns is not None or (is_changed and not is_on_hands(take[span[0] : span[1] + 1]))):
        take = reflown(calmed(widened(take, power), ROUGHEST), span, power, turns, travel)
    elif power != 1:
        take = _harder(calmed(take, ROUGHEST), power)
    return _sound(take)


def widened(take: Take, power: float) -> Take:
    """Each joint's turn away from its straight way from first to last pose, scaled by the paper's quadratic.

    That is equations 5 to 7 integrated: the curve is 1 at both ends and peaks in the middle, so the ends stay.
    """
    if power == 1:
        return take
    gain = 1 + WIDENING * (power - 1)
    share = np.linspace(0, 1, len(take))[:, None, None]
    vectors = rot.to_rotvec(to_local(take.rotations))
    away = vectors - (vectors[0] + (vectors[-1] - vectors[0]) * share)
    extra = (gain - 1) * 4 * share * (1 - share) * away
    extra[rot.norm(vectors) >= WIDEST_ROTATION] = 0
    if gain > 1:
        room = np.maximum(np.where(away > 0, limits.HIGHEST - vectors, vectors - limits.LOWEST), 1e-6)
        extra = room * np.tanh(extra / room)
    extra = curves.smooth(extra, 1.0)
    extra[:, 0] = 0
    wider = take.with_motion(take.root.copy(), to_world(rot.from_rotvec(vectors + extra)))
    _hold_low_feet(wider, take)
    return wider


def reflown(take: Take, span: tuple[int, int], power: float, turns: int | None, travel: float) -> Take:
    """With a ballistic flight that is long enough for its turns, and legs that push and give to match it."""
    first, last = span
    axis, added_turns = _turns_to_add(take, take[first : last + 1], turns)
    centres = centre_of_mass(take.positions())
    rise = max(centres[first : last + 1, 2].max() - centres[[first, last], 2].mean(), 0.02)
    own_seconds = max(flight.hang_time(rise), LEAST_SHARE_OF_FLIGHT * (last - first) / FPS)
    seconds = own_seconds * power**0.25 + (SECONDS_A_TWIST if axis[2] else SECONDS_A_FLIP) * added_turns
    running = running_in(take[first::-1])
    steep = _steeper(take, span, (1 - running) * (1 - travel * (own_seconds / seconds) ** 2))
    for _ in range(MOST_LENGTHENINGS):
        # A running jump keeps its speed, and so goes further in a longer flight.
        take = _carried(steep, span, travel * (1 + running * (seconds * FPS / (last - first) - 1)))
        flown = _flown(take, span, seconds, axis * 2 * np.pi * added_turns)
        sharpest = jolts(flown).max()
        if sharpest <= ROUGHEST:
            break
        seconds *= np.sqrt(sharpest / ROUGHEST) + 1 / len(flown)

    seconds = (len(flown) - 1) / FPS
    start, end = centre_of_mass(flown[[0, -1]].positions())
    launch = flight.launch_velocity(start, end, seconds)
    before = taking_off(take[: first + 1], launch, power=power, twists=added_turns * axis[2])
    after = touching_down(take[last:], launch - rot.UP * GRAVITY * seconds)
    return join([before[:-1], flown, after[1:]])


def _carried(take: Take, span: tuple[int, int], share: float) -> Take:
    """With all from the landing on moved, so that the flight covers a share of its distance."""
    start, end = centre_of_mass(take[list(span)].positions())
    carried = take.copy()
    carried.root[span[1] :, :2] += (share - 1) * (end - start)[:2]
    return carried


def _steeper(take: Take, span: tuple[int, int], share: float) -> Take:
    """Tilted over its feet by a share of its lean, where it leaves and where it lands: a steep flight needs less."""
    positions = take.positions()
    pivots = positions[:, feet.ANKLES].mean(axis=1)
    from_feet = rot.unit(centre_of_mass(positions) - pivots)
    frames = np.arange(len(take))
    first, last = span
    middle = (first + last) / 2
    reach = TILTING_SECONDS * FPS
    tilts = np.outer(curves.bump(frames, max(first - reach, 0), first, middle), rot.cross(from_feet[first], rot.UP))
    tilts += np.outer(
        curves.bump(frames, middle, last, min(last + reach, frames[-1])), rot.cross(from_feet[last], rot.UP)
    )
    turns = rot.from_rotvec(tilts * MOST_RIGHTING * max(share, 0))

    root = pivots + rot.rotate(turns, take.root - pivots)
    tilted = take.with_motion(root, rot.multiply(turns[:, None], take.rotations))
    ik.reach_legs(tilted, positions[:, feet.ANKLES] - tilted.positions()[:, both("hip")])
    tilted.rotations[:, feet.ANKLES + feet.TOES] = take.rotations[:, feet.ANKLES + feet.TOES]
    return tilted


def _flown(take: Take, span: tuple[int, int], seconds: float, added_spin: Array) -> Take:
    """The flight alone, drawn out to some seconds, and turned further by a rotation vector."""
    first, last = span
    frames = max(round(seconds * FPS), 6)
    share = np.arange(frames + 1) / frames

    # The poses play at their own speed at both ends, and are held longer between.
    stretch = min(frames / (last - first), MOST_HOLDING)
    warped = share + (stretch - 1) * share * (1 - share) * (1 - 2 * share)
    flown = take.at(first + (last - first) * warped)

    spun = np.cumsum(curves.ease(share / SPIN_UP_SHARE) * curves.ease((1 - share) / SPIN_UP_SHARE))
    spin = rot.from_rotvec(np.outer(spun / spun[-1], added_spin))
    flown.rotations[:] = rot.multiply(spin[:, None], flown.rotations)

    start, end = centre_of_mass(take[[first, last]].positions())
    launch = flight.launch_velocity(start, end, frames / FPS)
    flown.root[:] += flight.fly(start, launch, share * frames / FPS) - centre_of_mass(flown.positions())
    return flown


def _harder(take: Take, power: float) -> Take:
    """A move on the floor, widened, and wound up if it is a blow. A punch keeps its line, or it would miss."""
    blow = blow_of(take)
    wider = widened(take, power)
    if blow is None:
        return wider
    if blow.joint.endswith("hand"):
        arms = np.concatenate([below("l_shoulder"), below("r_shoulder")])
        wider.rotations[:, arms] = take.rotations[:, arms]
    return wound_up(wider, blow, power)


def _sound(take: Take) -> Take:
    """With its joints in range, above the floor, and smoothed where it jolts. Its weight flies as it did."""
    centres = centre_of_mass(take.positions())
    flying = np.zeros((len(take), 1))
    if span := flight_of(take):
        frames = np.arange(len(take))[:, None]
        flying = curves.ease(1 - abs(frames - frames.clip(*span)) / EDGE_FRAMES)
    for _ in range(MOST_CALMINGS):
        posture.keep_above_floor(take)
        posture.hold_in_range(take)  # Lifting a hand bends its wrist, and straightening that may lower the fingers.
        posture.keep_above_floor(take)
        if jolts(take).max() <= ROUGHEST:
            return take
        take = calmed(take, ROUGHEST)
        take.root[:] += flying * (centres - centre_of_mass(take.positions()))
    take = calmed(take, ROUGHEST)  # What still jolts is the push or the landing itself.
    posture.keep_above_floor(take)
    return take


def _planted(take: Take, span: tuple[int, int] | None) -> Take:
    """With its feet locked. After a flight they are locked from the end backward, so the last pose stays too."""
    is_down = feet.planted(take)
    frames = np.arange(len(take))
    if span:
        first, last = span
        is_beside = abs(frames - frames.clip(first, last)) < BESIDE_FLIGHT_SECONDS * FPS
        are_both_low = feet.sole_heights(take, take.positions()).max(axis=1) < STANDING_SOLE
        is_down |= (is_beside & are_both_low)[:, None]
    planted = curves.ease(2 * curves.smooth(1.0 * is_down, PLANTING_BLUR_FRAMES))

    forward = take.copy()
    plant_feet(forward, planted.copy(), continues=True)
    if span is None:
        return forward
    backward = take[::-1].copy()
    plant_feet(backward, planted[::-1].copy(), continues=True)
    return forward.blended(backward[::-1], curves.ease((frames - first) / (last - first)))


def _sunk(take: Take) -> Array:
    """Metres by which to raise each frame, smoothly, out of the floor."""
    reach = 6
    depths = np.pad(np.maximum(LOWEST_JOINT - take.positions()[..., 2].min(axis=1), 0), reach, "edge")
    deepest_nearby = np.lib.stride_tricks.sliding_window_view(depths, 2 * reach + 1).max(axis=1)
    return curves.smooth(deepest_nearby, 2.5)


def _hold_low_feet(wider: Take, original: Take) -> None:
    """In place. A foot that is near the floor stays where it was, and so a flight begins and ends as it did."""
    before = original.positions()
    after = wider.positions()
    heights = feet.sole_heights(original, before)
    held = curves.ease((FREE_FOOT_HEIGHT - heights) / (FREE_FOOT_HEIGHT - HELD_FOOT_HEIGHT))
    ankles = after[:, feet.ANKLES] + (before - after)[:, feet.ANKLES] * held[..., None]
    ik.reach_legs(wider, ankles - after[:, both("hip")])
    for joints in (feet.ANKLES, feet.TOES):
        wider.rotations[:, joints] = rot.blend(wider.rotations[:, joints], original.rotations[:, joints], held)


def _turns_to_add(take: Take, air: Take, turns: int | None) -> tuple[Array, int]:
    """The axis that a take turns about in its flight, and how many more times it must to make so many `turns`."""
    spin = whole_turn(take)
    is_inverted = (air.position("head")[:, 2] < air.root[:, 2]).any()
    if is_inverted and rot.norm(spin[:2]) > abs(spin[2]):
        axis = rot.unit(whole_turn(air) * [1, 1, 0])
    else:
        axis = rot.UP if spin[2] >= 0 else -rot.UP
    if turns is None:
        return axis, 0
    own = int(abs(spin @ axis) / (2 * np.pi) + 0.25)  # Three quarters of a turn count as a whole one.
    if turns < own:
        raise BallError(
            f"{take.name}: it turns {own} times already, and turns cannot be taken away; ask for {own} or more"
        )
    return axis, turns - own
