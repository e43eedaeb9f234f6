"""A shot, a lay-up or a pass as a clip: cut from a take by the analysis, and joined to whatever leads up to it.

Generated takes and a user's own go through the same steps.
"""

from cmath import phase
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ball_analysis.analysis import NoContactsError, analyze
from ball_analysis.clearance import cleared_hold
from ball_analysis.dribbles import FINGER_GAIN, palm_grip
from ball_analysis.grips import at_fingertips, between_hands
from ball_analysis.passes import find_passes
from ball_analysis.shots import is_lay_up, is_shot
from ball_analysis.touches import Touch, travel_velocity
from ball_character import Placement
from ball_character.state import FPS
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.foot_lock import plant_feet
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES
from ball_motion.take import Take, from_floor, join, on_floor
from ball_motion.transition import inertialized
from ball_physics import planner
from ball_physics.balls import BASKETBALL
from ball_physics.plan import let_fly
from ball_physics.planner import Limb
from ball_synthesis.arms import stop_wrists
from ball_synthesis.skills.court.aiming import Launch
from ball_synthesis.skills.court.draft import Draft, Passage
from ball_synthesis.skills.court.poses import OTHER

# In frames.
WIND_UP_FRAMES = 50
LEEWAY_FRAMES = 15
LONGEST_RECOVERY = 72
"""After this, a capture is mostly idling. A generated take is played to its end."""
SHORTEST_RECOVERY = 12
EARLY_STEP_FRAMES = 12
"""The first step of a lay-up may land this long before the hand bears on the ball."""
SNAP_FRAMES = 8
ROLL_FRAMES = 4
"""A jump shot, and a lay-up, leave at their fastest within this many frames before the arm is at full stretch."""
PUSH_FRAMES = 8
SERVE_FRAMES = 5
"""The ball goes loose this long after its release, when it is clear of the hands."""
GRIP_FRAMES = 2
GRIP_EASE_FRAMES = 14

SHOT_SLOPE = 1.2
"""Metres that a shot first rises for each metre ahead."""
HALF_LIFE = 0.09
MOST_ADDED_SPEED = 1.5
"""m/s that a hand is given toward what the ball needs. More would show as a jerk."""
FASTEST_SHOT = 8.6
"""m/s. One arm cannot thrust for more and stop within its length, so the fingers give a longer shot the rest."""
SLOWEST_RUN_IN = 0.8
"""m/s."""


@dataclass(frozen=True, eq=False)
class Throw:
    """The `take` starts with the pelvis over the origin, and throws toward +x with the hand of a `side`.

    `grips` (frames, 3) are the ball in that hand's frame, up to the frame `release`. A throw from a run starts as its
    `first_foot` lands.
    """

    take: Take
    side: str
    release: int
    grips: Array
    with_both_hands: bool = False
    first_foot: str = ""

    @property
    def hand(self) -> str:
        return f"{self.side}_hand"

    @property
    def ball(self) -> Limb:
        """At the release."""
        return Limb(self.take, self.release, self.hand, self.grips[-1])

    @property
    def yaw(self) -> float:
        """Of the first pose."""
        return float(rot.heading(self.take.rotations[0, 0]))

    @property
    def velocity(self) -> complex:
        """Of the first pose, along the floor."""
        return complex(on_floor(self.take.root[1] - self.take.root[0])) * FPS

    def mirrored(self) -> "Throw":
        first_foot = OTHER.get(self.first_foot, "")
        return replace(
            self, take=self.take.mirrored(), side=OTHER[self.side], grips=self.grips * [1, -1, 1], first_foot=first_foot
        )


def is_generated(take: Take) -> bool:
    return "generated" in take.notes


def jump_shot_in(take: Take) -> Throw:
    shot = _shot_in(take, "jump shot")
    if is_lay_up(take[[shot.last]]):
        raise BallError(f"{take.name}: its shot is a lay-up; give it as layup_take")
    facing = np.exp(1j * rot.heading(take.rotations[shot.last, [INDEX["pelvis"], INDEX["head"]]])).sum()
    release = _fastest_frame(take, shot, from_floor(facing / abs(facing)) + SHOT_SLOPE * rot.UP, SNAP_FRAMES)
    return _cut(take, shot.joint, _standing_start(take, shot.first, release), release, phase(facing))


def lay_up_in(take: Take) -> Throw:
    """It starts at the first of the last two steps, or at the last if the ball is caught later than that."""
    shot = _shot_in(take, "lay-up")
    is_down = feet.planted(take[: shot.last])
    landings = sorted((first, side) for foot, side in enumerate(SIDES) for first, _ in curves.runs(is_down[:, foot]))
    steps = [(frame, side) for frame, side in landings if frame >= max(shot.first - EARLY_STEP_FRAMES, 1)][-2:]
    travel = on_floor(travel_velocity(take))
    if not steps or abs(travel[steps[0][0]]) < SLOWEST_RUN_IN:
        raise BallError(f"{take.name}: its shot does not come out of a run; give it as shot_take")
    start, foot = steps[0]
    release = _fastest_frame(take, shot, rot.UP, ROLL_FRAMES)
    return replace(_cut(take, shot.joint, start, release, phase(travel[start])), first_foot=foot)


def pass_in(take: Take, move: str) -> Throw:
    """The take's first pass, by choice one that is this `move`."""
    passes = find_passes(take)
    if not passes:
        raise BallError(f"{take.name}: no pass found: both hands never thrust out from the chest; use another take")
    touch = next((each for each in passes if each.move == move), passes[0])
    hands = on_floor(take.position("l_hand") + take.position("r_hand"))
    start = _standing_start(take, 0, touch.last)
    throw = _cut(take, touch.joint, start, touch.last, phase(hands[touch.last] - hands[touch.first]))
    return replace(throw, with_both_hands=True)


def _shot_in(take: Take, words: str) -> Touch:
    try:
        last = analyze(take, "dribble").touches[-1]
    except NoContactsError:
        last = None
    if last is None or not is_shot(last):
        raise BallError(f"{take.name}: no {words} found: no hand sends a ball up over the head; use another take")
    return last


def _fastest_frame(take: Take, shot: Touch, way: Array, frames: int) -> int:
    """Of so many frames up to a shot's last, that at which the hand takes the ball fastest in a direction."""
    speeds = curves.rate_of(take.point(shot.joint, palm_grip(shot.joint)), FPS) @ way
    return shot.last - int(speeds[shot.last : max(shot.last - frames, 0) : -1].argmax())


def _standing_start(take: Take, held: int, release: int) -> int:
    """Where the wind-up begins: once the ball is `held`, and by choice while both feet stand."""
    usual = max(release - WIND_UP_FRAMES, held)
    frames = np.arange(max(usual - LEEWAY_FRAMES, held), max(release - WIND_UP_FRAMES + LEEWAY_FRAMES, held) + 1)
    standing = frames[feet.planted(take)[frames].all(axis=1)]
    return int(standing[abs(standing - usual).argmin()]) if len(standing) else usual


def _cut(take: Take, hand: str, start: int, release: int, heading: float) -> Throw:
    if len(take) < release + SHORTEST_RECOVERY:
        raise BallError(f"{take.name}: it ends as the ball leaves; use a take that goes on until the player stands")
    placement = Placement(complex(on_floor(take.root[start])), heading)
    end = len(take) if is_generated(take) else release + LONGEST_RECOVERY
    clip = placement.inverse.take(take[start:end])
    return Throw(clip, hand[0], release - start, _grips(clip[: release - start + 1], hand))


def _grips(held: Take, hand: str) -> Array:
    """Generated hands lie on their ball. A captured pair has it between them, and off the body."""
    grips = np.tile(palm_grip(hand), (len(held), 1))
    if is_generated(held):
        return grips
    centres = held.point(hand, grips)
    shared, share = between_hands(BASKETBALL.radius, held)
    freedom = curves.ease(np.arange(len(held)) / GRIP_EASE_FRAMES)[:, None]
    centres += (shared - centres) * curves.smooth(share, 2)[:, None] * freedom * freedom[::-1]
    return _cleared_grips(held, hand, centres)


def _cleared_grips(held: Take, hand: str, centres: Array) -> Array:
    """The ball in a hand's frame, once it has been rolled out of the body."""
    freedom = curves.ease(np.arange(len(held)) / (GRIP_EASE_FRAMES / 2))[:, None]
    centres = cleared_hold(BASKETBALL.radius, held, centres, hand, freedom)
    return rot.unrotate(held.rotations[:, INDEX[hand]], centres - held.position(hand))


def thrown(draft: Draft, start: int, throw: Throw, placement: Placement, aim: Callable[[Array], Launch]) -> Passage:
    """The draft up to the tick `start`, and then the throw. `aim` gives the launch from where the ball leaves."""
    lead = draft.passage(start)
    clip = inertialized(placement.take(throw.take[1:]), lead.take[-3:-1], HALF_LIFE)
    firmness = curves.smooth(feet.planted(throw.take).astype(float), 1.0)[1:]
    plant_feet(clip, curves.ease(1.5 * firmness), continues=True)
    passage = Passage(lead.first, join([lead.take[:-1], clip]), lead.contacts, lead.sheet, fixed_from=start)

    released = start + throw.release
    frame = passage.frame(released)
    grip = throw.grips[-1]
    _add_hand_speed(passage.take, frame, throw, aim(Limb(passage.take, frame, throw.hand, grip).centre))
    hand = Limb(passage.take, frame, throw.hand, grip)
    hand = at_fingertips(passage.take, frame, hand, aim(hand.centre).velocity)
    launch = aim(hand.centre)

    grips = throw.grips
    if not is_generated(throw.take):  # The join has moved the legs against the hands.
        held = passage.take[passage.frame(start) : frame + 1]
        grips = _cleared_grips(held, throw.hand, held.point(throw.hand, grips))
    # The ball rolls to the fingertips only after the last of these.
    last_held = throw.release - PUSH_FRAMES
    is_rolling = np.ptp(grips, axis=0).any()
    for index in range(last_held % GRIP_FRAMES + GRIP_FRAMES if is_rolling else last_held, last_held + 1, GRIP_FRAMES):
        limb = Limb(passage.take, passage.frame(start + index), throw.hand, grips[index])
        passage.grasp(passage.contacts[-1], start + index, limb)
    release = planner.release(passage.contacts[-1], released / FPS, hand, launch.velocity, launch.spin)
    passage.contacts += [release, let_fly(release, (released + SERVE_FRAMES) / FPS)]
    return passage


def _add_hand_speed(take: Take, frame: int, throw: Throw, launch: Launch) -> None:
    """Bend the hand's path, in place, so that it moves as the ball will but for what the fingers add."""
    speed = launch.speed if throw.with_both_hands else min(launch.speed, FASTEST_SHOT)
    lacking = rot.unit(launch.velocity) * speed / FINGER_GAIN - Limb(take, frame, throw.hand, throw.grips[-1]).velocity
    lacking *= min(MOST_ADDED_SPEED / (rot.norm(lacking) + 1e-9), 1)
    span = slice(frame - PUSH_FRAMES, frame + PUSH_FRAMES + 1)
    frames = np.arange(-PUSH_FRAMES, PUSH_FRAMES + 1)
    push = curves.push(frames, PUSH_FRAMES) / curves.push(np.ones(1), PUSH_FRAMES) / FPS
    for side in SIDES if throw.with_both_hands else throw.side:
        ik.move_limb(take[span], f"{side}_hand", np.outer(push, lacking))
    stop_wrists(take[span])
