"""Shots, which send the ball away for good: a kick at a ball that lies on the floor, and a throw at a basket.

Lengths that are multiplied by the skeleton's scale are metres on the standard body.
"""

from collections.abc import Sequence

from ball_analysis.touches import SMOOTHING_SECONDS, Touch, travel_velocity
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_WORD, opposite
from ball_motion.take import Take

# A kick at a lying ball.
STRIDE_SPEED_GAIN = 2.0  # In a walk or a run, a swinging foot is about this many times as fast as the body.
LEAST_KICK_SPEED = 4.0  # m/s along the floor, by which a kicking foot is faster than that.
HIGHEST_KICKING_FOOT = 0.24  # Metres. The middle of a foot that is any higher passes over the ball.
HIGHEST_STANDING_FOOT = 0.15  # Metres. The middle of the other foot is lower than this,
FURTHEST_STANDING_FOOT = 0.6  # within these metres of the kicking one,
FASTEST_STANDING_FOOT = 1.5  # and slides at no more than these m/s.
FASTEST_SHARE = 0.9  # The foot meets the ball with at least this share of its swing's top speed.
SWING_SECONDS = 0.6  # The backswing and the follow-through each take up to this long.

# A throw at a basket.
RAISED_OVER_SHOULDER = 0.1  # Metres. The arm is raised while its hand is this far over the shoulder.
LEAST_OVER_HEAD = 0.03  # Metres that the hand is over the head's joint as it lets go.
STRAIGHT_ARM = 0.93  # Of its full length. A shooter's arm gets at least this straight,
RELEASE_SHORT_OF_STRAIGHT = 0.04  # and lets go when it is this much short of its straightest.
THRUST_SECONDS = 0.25  # It straightens within this time,
LEAST_THRUST = 0.1  # by at least this share of its length,
LEAST_THRUST_RISE = 0.1  # while the hand rises by these metres.
GATHER_SECONDS = 1.2  # Within this time before a shot, both hands are on the ball:
GATHERED_METRES = 0.38  # no further apart than this.
GRIP_SLACK = 0.1  # Metres. They have it from when they are within this of their closest.
LAY_UP_HANDS_APART = 0.65  # Metres. With its hands further apart, a shot is a lay-up,
LAY_UP_OVER_HEAD = 0.27  # in which a straight arm carries the ball these metres over the head,
LAY_UP_SHORT_OF_TOP = 0.06  # and lets go these metres under the top of its reach.
LAY_UP_APPROACH = 0.5  # Metres that the body travels toward it while the ball is gathered.


def is_shot(touch: Touch) -> bool:
    return touch.move.endswith("shot")


def is_ground_shot(take: Take, touch: Touch) -> bool:
    """Whether a touch is a shot by a foot that is low enough for a lying ball. A user's name may say so of a volley."""
    if not (is_shot(touch) and touch.joint.endswith("ankle") and touch.first == touch.last):
        return False
    return bool(foot_path(take, touch.joint)[touch.last, 2] < HIGHEST_KICKING_FOOT * take.skeleton.scale)


def is_lay_up(pose: Take) -> bool:
    """Whether a shot that is released in a one-frame take is made with one hand alone."""
    return bool(hands_apart(pose)[0] > LAY_UP_HANDS_APART * pose.skeleton.scale)


def foot_path(take: Take, ankle: str) -> Array:
    """The middle of a foot (frames, 3), without a capture's jitter."""
    middle = (take.position(ankle) + take.position(ankle.replace("ankle", "toe"))) / 2
    return curves.smooth(middle, SMOOTHING_SECONDS * take.fps)


def find_ground_shots(take: Take, joints: Sequence[str]) -> list[Touch]:
    """Each time that a foot sweeps past the standing one, low, and much faster than in a stride."""
    stride_speeds = STRIDE_SPEED_GAIN * rot.norm(travel_velocity(take))
    swing_frames = round(SWING_SECONDS * take.fps)
    shots = []
    for ankle in (joint for joint in joints if joint.endswith("ankle")):
        path = foot_path(take, ankle)
        velocities = curves.rate_of(path, take.fps)
        speeds = rot.norm(velocities[:, :2])
        is_low = path[:, 2] < HIGHEST_KICKING_FOOT * take.skeleton.scale
        for first, last in curves.runs(is_low & (speeds > stride_speeds + LEAST_KICK_SPEED)):
            frame = first + int(speeds[first : last + 1].argmax())
            swing = slice(max(frame - swing_frames, 0), frame + swing_frames)
            is_fastest = speeds[frame] > FASTEST_SHARE * rot.norm(velocities[swing]).max()
            if is_fastest and _is_set_to_kick(take, frame, ankle, velocities[frame]):
                shots.append(Touch(ankle, frame, frame, f"{SIDE_WORD[ankle[0]]}_shot"))
    return sorted(shots, key=lambda shot: shot.first)


def _is_set_to_kick(take: Take, frame: int, ankle: str, velocity: Array) -> bool:
    """Whether the other foot stands beside one that swings forward at a velocity."""
    size = take.skeleton.scale
    other_path = foot_path(take, opposite(ankle))
    is_down = other_path[frame, 2] < HIGHEST_STANDING_FOOT * size
    is_still = rot.norm(curves.rate_of(other_path, take.fps)[frame]) < FASTEST_STANDING_FOOT
    is_beside = rot.norm((other_path[frame] - take[[frame]].position(ankle)[0])[:2]) < FURTHEST_STANDING_FOOT * size
    goes_forward = rot.unrotate(take.rotations[frame, 0], velocity)[0] > 0
    return bool(is_down and is_still and is_beside and goes_forward)


def find_basket_shots(take: Take, hands: Sequence[str]) -> list[Touch]:
    """Each time that both hands gather a ball and one sends it up over the head, at the frame of its release.

    Of two hands that go up together, the one whose arm thrusts more is the shooter.
    """
    throws = [throw for hand in hands for throw in _throws(take, hand)]
    shots: list[Touch] = []
    for _, shot in sorted(throws, key=lambda throw: -throw[0]):
        if all(abs(shot.last - other.last) > GATHER_SECONDS * take.fps for other in shots):
            shots.append(shot)
    return sorted(shots, key=lambda shot: shot.last)


def hands_apart(take: Take) -> Array:
    """Metres (frames,) between the hands."""
    return rot.norm(take.position("l_hand") - take.position("r_hand"))


def arm_straightness(take: Take, side: str) -> Array:
    """The distance (frames,) from shoulder to wrist, as a share of the arm's full length."""
    arm_length = take.skeleton.length(f"{side}_elbow") + take.skeleton.length(f"{side}_wrist")
    return rot.norm(take.position(f"{side}_wrist") - take.position(f"{side}_shoulder")) / arm_length


def gather_frame(take: Take, shot: Touch) -> int:
    """The frame from which both hands last had the ball before a shot, or 0 if they never did."""
    apart = hands_apart(take[: shot.last + 1])
    closest = apart[-max(round(GATHER_SECONDS * take.fps), 1) :].min()
    is_gathered = apart < min(closest + GRIP_SLACK, GATHERED_METRES * take.skeleton.scale)
    runs = curves.runs(curves.without_short_runs(is_gathered, THRUST_SECONDS * take.fps))
    return runs[-1][0] if runs else 0


def _throws(take: Take, hand: str) -> list[tuple[float, Touch]]:
    """A hand's shots, each after the share of its length by which the arm straightens for it."""
    side = hand[0]
    size = take.skeleton.scale
    shoulder = take.position(f"{side}_shoulder")
    height = take.position(hand)[:, 2]
    raised = curves.runs(height > shoulder[:, 2] + RAISED_OVER_SHOULDER * size)
    if not raised:
        return []

    head_height = take.position("head")[:, 2]
    over_head = height - head_height
    straightness = arm_straightness(take, side)
    apart = hands_apart(take)
    thrust_frames = round(THRUST_SECONDS * take.fps)
    gather_frames = round(GATHER_SECONDS * take.fps)
    throws = []
    for first, last in raised:
        span = slice(first, last + 1)
        straightest = straightness[span].max()
        if straightest < STRAIGHT_ARM:
            continue
        release = first + int((straightness[span] > straightest - RELEASE_SHORT_OF_STRAIGHT).argmax())
        thrust = straightness[release] - straightness[max(release - thrust_frames, 0) : release + 1].min()
        gather = slice(max(release - gather_frames, 0), release + 1)
        if is_lay_up(take[[release]]):
            release = first + int((height[span] > height[span].max() - LAY_UP_SHORT_OF_TOP).argmax())
            approach = rot.norm(take.root[release, :2] - take.root[gather.start, :2])
            is_throw = over_head[span].max() > LAY_UP_OVER_HEAD * size and approach > LAY_UP_APPROACH * size
        else:
            is_throw = thrust > LEAST_THRUST and apart[gather].min() < GATHERED_METRES * size

        rises = height[release] - height[max(release - thrust_frames, 0)] > LEAST_THRUST_RISE * size
        is_high = over_head[release] > LEAST_OVER_HEAD * size
        is_upright = (head_height[gather.start : release + 1] > take.root[gather.start : release + 1, 2]).all()
        if is_throw and rises and is_high and is_upright:
            throws.append((float(thrust), Touch(hand, release, release, f"{SIDE_WORD[side]}_shot")))
    return throws
