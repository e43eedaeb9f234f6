"""Making clips fit to play: limbs that face the ball, and crossovers where a take has none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.dribbles import name_dribble, palm_grip
from ball_analysis.surfaces import levelling
from ball_analysis.touches import Touch
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.alignment import distances
from ball_motion.body import palm_normal
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take, join
from ball_physics.balls import BASKETBALL
from ball_physics.passing import clear_way
from ball_synthesis.arms import relax_wrist
from ball_synthesis.blending import cloud_weights, rows_at, splice

TURN_SECONDS = 0.25
"""A foot or a palm turns to face the ball in this time before a touch, and turns back in as long after it."""

# Hurrying a kick. Haste is the speed that is added: 1 plays twice as fast.
HALF_KICK_SECONDS = 0.5  # A wind-up or a recovery that takes longer is hurried,
HASTE_GAIN = 4.0  # by this much for each share of that time that it is over,
MOST_HASTE = 1.2  # up to this.
UNHURRIED_SECONDS = 0.08  # The motion this near the touch keeps its speed,
HASTE_RAMP_SECONDS = 0.25  # and haste comes in over this long beyond that.
FAST_JOINT_SPEED = 3.0  # m/s. Frames with a joint this fast get half the haste, so that they do not jolt.
SPEED_BLUR_SECONDS = 0.06

# Turning a palm.
OWN_FACING_WEIGHT = 0.45  # Of the way that the palm faced, against 1 for the way to the ball.
MOST_TOWARD_ELBOW = 0.05  # A cosine. A palm that faced its elbow more would put the ball in the forearm.
ELBOW_PUSH_GAIN = 1.3  # It is turned away by this much of the excess,
ELBOW_PUSH_SHARPNESS = 10.0  # which sets in smoothly over one part in this many.
LOOSEN_BLUR_SECONDS = 0.1
WRIST_BLUR_SECONDS = 0.03

# Splicing a crossover.
MADE_CROSSOVERS = 3  # So many are kept, out of twice as many that are tried.
FOLLOW_THROUGH_FRAMES = 2  # The pushing clip plays alone for this long after its release,
OVERRUN_FRAMES = 8  # and is blended until this long after its own next catch.
CROSSING_STRETCH = 1.1  # The ball has further to go, so its flight is this many times as long.
BLOCKED_TOLERANCE = 0.005  # Metres that the legs may be further in the way than in the clearest crossover.

_LEVEL = np.array([1, 1, 0])


def _frames_from(touch: Touch, take: Take) -> Array:
    """How many frames each frame of a take is from a touch. It is 0 or less within the touch."""
    frames = np.arange(len(take))
    return np.maximum(touch.first - frames, frames - touch.last)


def _nearness(touch: Touch, take: Take) -> Array:
    """For each frame, 1 within a touch, easing to 0 at TURN_SECONDS from it."""
    return curves.ease(1 - _frames_from(touch, take) / (TURN_SECONDS * take.fps))


def brisk(clip: Clip) -> Clip:
    """A kick with its slow wind-up and recovery hurried, since the time between kicks sets the ball's height."""
    take = clip.take
    touch = clip.touches[0]
    haste = np.zeros(len(take))
    haste[: touch.first] = _haste((touch.first - clip.entry_end) / take.fps)
    haste[touch.last + 1 :] = _haste((clip.exit_start - touch.last) / take.fps)
    if not haste.any():
        return clip

    joint_speeds = rot.norm(curves.rate_of(take.positions(), take.fps))
    top_speed = curves.smooth(joint_speeds.max(axis=1), SPEED_BLUR_SECONDS * take.fps)
    clear_of_touch = curves.ease((_frames_from(touch, take) / take.fps - UNHURRIED_SECONDS) / HASTE_RAMP_SECONDS)
    room = clear_of_touch / (1 + (top_speed / FAST_JOINT_SPEED) ** 2)

    # Each old frame gets a fractional new one, shifted so that the touch falls on a whole frame.
    new_frames = np.cumsum(1 / (1 + haste * room))
    new_frames += np.floor(new_frames[touch.first] - new_frames[0]) - new_frames[touch.first]
    count = int(new_frames[-1]) + 1
    old_frames = np.interp(np.arange(count), new_frames, np.arange(len(take)))

    def moved(frame: int) -> int:
        return int(np.clip(new_frames[frame].round(), 0, count - 1))

    return replace(
        clip,
        take=take.at(old_frames),
        planted=rows_at(clip.planted, old_frames),
        touches=(replace(touch, first=moved(touch.first), last=moved(touch.last)),),
        entry_end=moved(clip.entry_end),
        exit_start=moved(clip.exit_start),
    )


def _haste(seconds: float) -> float:
    """For a wind-up or a recovery that takes this long."""
    return float(np.clip(HASTE_GAIN * (seconds / HALF_KICK_SECONDS - 1), 0, MOST_HASTE))


def with_level_foot(clip: Clip) -> Clip:
    """A kick whose foot is laid level around the touch."""
    take = clip.take.copy()
    touch = clip.touches[0]
    share = _nearness(touch, take)
    rotation = levelling(take[[touch.first]], touch.joint)
    ik.turn_joint(take, touch.joint, rot.blend(rot.IDENTITY, rotation, share))
    if ik.ends_limb(touch.joint):
        ik.loosen(take, touch.joint, share)
    return replace(clip, take=take)


def face_palms(take: Take, holds: Sequence[Touch]) -> Take:
    """A copy with each holding palm turned toward where the ball comes from, and then toward where it goes to.

    Mimed hands are lax about it.
    """
    take = take.copy()
    frames = np.arange(len(take))
    directions = _bounce_directions(take, holds)
    for hand in ("l_hand", "r_hand"):
        toward_ball = np.zeros((len(take), 3))
        share = np.zeros(len(take))
        for hold, (to_last_bounce, to_next_bounce) in zip(holds, directions):
            if hold.joint == hand:
                nearness = _nearness(hold, take)
                progress = curves.ease((frames - hold.first) / max(hold.last - hold.first, 1))
                direction = to_last_bounce + (to_next_bounce - to_last_bounce) * progress[:, None]
                toward_ball += nearness[:, None] * direction
                share += nearness
        _turn_palm(take, hand, rot.unit(toward_ball), share)
    return take


def _bounce_directions(take: Take, holds: Sequence[Touch]) -> list[tuple[Array, Array]]:
    """For each hold, the unit vectors from its catch to the bounce before, and from its release to the bounce after.

    They are as the travelling body sees them. Where there is no such bounce, they point down.
    """
    beside_body = {hand: take.position(hand) - take.root * _LEVEL for hand in ("l_hand", "r_hand")}
    to_last_bounce = [-rot.UP]
    to_next_bounce = []
    for hold, following in zip(holds, holds[1:]):
        release = beside_body[hold.joint][hold.last]
        catch = beside_body[following.joint][following.first]
        bounce = (release + catch) / 2 * _LEVEL
        to_next_bounce.append(rot.unit(bounce - release))
        to_last_bounce.append(rot.unit(bounce - catch))
    to_next_bounce.append(-rot.UP)
    return list(zip(to_last_bounce, to_next_bounce))


def _turn_palm(take: Take, hand: str, toward_ball: Array, share: Array) -> None:
    """Turn a wrist in place, so that its palm faces unit vectors (frames, 3), by a share (frames,) of the way."""
    side = hand[0]
    ik.loosen(take, hand, np.minimum(2 * curves.smooth(share, LOOSEN_BLUR_SECONDS * take.fps), 1))
    facing = rot.rotate(take.rotations[:, INDEX[hand]], palm_normal(side))
    wanted = rot.unit(toward_ball + OWN_FACING_WEIGHT * facing)

    to_elbow = rot.rotate(take.rotations[:, INDEX[f"{side}_elbow"]], rot.UP)
    excess = rot.dot(wanted, to_elbow) - MOST_TOWARD_ELBOW
    soft_excess = np.logaddexp(0, ELBOW_PUSH_SHARPNESS * excess) / ELBOW_PUSH_SHARPNESS
    wanted -= to_elbow * ELBOW_PUSH_GAIN * soft_excess[:, None]

    rotvecs = rot.to_rotvec(rot.between(facing, wanted)) * np.minimum(share, 1)[:, None]
    rotvecs = curves.smooth(rotvecs, WRIST_BLUR_SECONDS * take.fps)
    ik.turn_joint(take, f"{side}_wrist", rot.from_rotvec(rotvecs))
    relax_wrist(take, side)


def made_crossovers(clips: Sequence[Clip]) -> list[Clip]:
    """Right-to-left clips, each a right hand's push that blends in flight into a left hand's catch."""
    pushes = [clip for clip in clips if clip.group == "RR"]
    catches = [clip for clip in clips if clip.group == "LL"]
    if not pushes or not catches:
        return []
    apart = distances(_mid_flight_poses(pushes), _mid_flight_poses(catches), cloud_weights(np.ones(2)))
    best_matched = apart.min(axis=1).argsort()[: 2 * MADE_CROSSOVERS]
    made = [_spliced(pushes[index], catches[apart[index].argmin()]) for index in best_matched]
    depths = [_blocked(clip) for clip in made]
    clearest = [clip for clip, depth in zip(made, depths) if depth <= min(depths) + BLOCKED_TOLERANCE]
    return clearest[:MADE_CROSSOVERS]


def _mid_flight_poses(clips: Sequence[Clip]) -> Array:
    """Joint positions (clips, joints, 3), halfway through each dribbling clip's flight."""
    return np.array([clip.take[[(clip.entry_end + clip.exit_start) // 2]].positions()[0] for clip in clips])


def _spliced(push: Clip, catch: Clip) -> Clip:
    """The first hold of one clip and the last hold of another, with their flights blended."""
    leaving = slice(push.entry_end + FOLLOW_THROUGH_FRAMES, push.exit_start + OVERRUN_FRAMES)
    coming = slice(catch.entry_end, None)
    flight_frames = catch.exit_start - catch.entry_end
    blend_frames = round(CROSSING_STRETCH * flight_frames)
    rest, rest_planted = splice(
        push.take[leaving],
        push.planted[leaving],
        catch.take[coming],
        catch.planted[coming],
        flight_frames,
        blend_frames,
    )
    take = join([push.take[: leaving.start], rest])
    hold = push.touches[0]
    following = Touch("l_hand", leaving.start + blend_frames, len(take) - 1)
    move = name_dribble(take, hold, following)
    return replace(
        push,
        name=f"{push.name}+{catch.name}",
        move=move,
        take=face_palms(take, (hold, following)),
        planted=np.vstack([push.planted[: leaving.start], rest_planted]),
        touches=(replace(hold, move=move), following),
        exit_start=following.first,
        is_spliced=True,
    )


def _blocked(clip: Clip) -> float:
    """Metres by which the legs are in a dribbled ball's way, even if it bounces aside."""
    hold, following = clip.touches
    flying = clip.take[hold.last : following.first + 1]
    start = flying[:1].point(hold.joint, palm_grip(hold.joint))
    end = flying[-1:].point(following.joint, palm_grip(following.joint))[0]
    _, depth = clear_way(BASKETBALL, flying, start, np.zeros((2, 1)), end, hands_move=False)
    return depth
