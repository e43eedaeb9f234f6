"""Passes and catches with both hands, found from how the hands go out from the chest and come back to it.

Lengths are metres on the standard body.
"""

from ball_analysis.dribble_pushes import ahead_of_pelvis
from ball_analysis.shots import hands_apart
from ball_analysis.touches import SMOOTHING_SECONDS, Touch
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take

HANDS_ON_BALL = 0.42  # Hands that are further apart share no ball.
LEAST_SWING = 0.08  # A smaller movement toward or from the chest is passed over.
LEAST_THRUST = 0.18  # A pass takes each hand at least this much further out,
LEAST_THRUST_SPEED = 1.5  # at these m/s or more.
LEAST_GIVE_SPEED = 0.6  # m/s at which hands give with a ball that they catch.
CATCH_SHARE = 0.7  # They have it from when they reach this share of their top speed.
BOUNCE_SLOPE = -0.1  # Hands that fall by more than this share of their speed send the ball to the floor.


def find_passes(take: Take) -> list[Touch]:
    """Each thrust of both hands, from its start to its fastest frame, at which the ball leaves."""
    middle, reach = _hands(take)
    rates = curves.rate_of(reach, take.fps)
    velocities = curves.rate_of(middle, take.fps)
    reaches = [ahead_of_pelvis(take, hand) / take.skeleton.scale for hand in ("l_hand", "r_hand")]
    passes = []
    for near, far in _strokes(reach):
        fastest = near + int(rates[near : far + 1].argmax())
        is_thrust = (
            min(each[far] - each[near] for each in reaches) > LEAST_THRUST and rates[fastest] > LEAST_THRUST_SPEED
        )
        if is_thrust and _can_hold(take, middle, fastest):
            is_down = rot.unit(velocities[fastest])[2] < BOUNCE_SLOPE
            passes.append(Touch("r_hand", near, fastest, "bounce_pass" if is_down else "chest_pass"))
    return passes


def find_catches(take: Take) -> list[Touch]:
    """Each time that both hands give with a ball, from when they meet it until it is at the body."""
    middle, reach = _hands(take)
    speeds = -curves.rate_of(reach, take.fps)
    catches = []
    for far, near in _strokes(reach):
        top_speed = speeds[far : near + 1].max()
        met = far + int((speeds[far : near + 1] >= CATCH_SHARE * top_speed).argmax())
        if reach[near] < reach[far] and top_speed > LEAST_GIVE_SPEED and _can_hold(take, middle, met):
            catches.append(Touch("r_hand", met, near, "catch"))
    return catches


def _hands(take: Take) -> tuple[Array, Array]:
    """The point (frames, 3) between the hands, and how far (frames,) it is ahead of the pelvis."""
    middle = curves.smooth((take.position("l_hand") + take.position("r_hand")) / 2, SMOOTHING_SECONDS * take.fps)
    ahead = rot.rotate(rot.about(rot.UP, rot.heading(take.rotations[:, 0])), rot.FORWARD)
    return middle, rot.dot(middle - take.root, ahead) / take.skeleton.scale


def _strokes(reach: Array) -> list[tuple[int, int]]:
    extremes = curves.swings(reach, LEAST_SWING)
    return list(zip(extremes, extremes[1:]))


def _can_hold(take: Take, middle: Array, frame: int) -> bool:
    """Whether the hands are together, between the knees and the head."""
    pose = take[[frame]]
    is_level = pose.position("l_knee")[0, 2] < middle[frame, 2] < pose.position("head")[0, 2] + LEAST_SWING
    return bool(is_level and hands_apart(pose)[0] < HANDS_ON_BALL * take.skeleton.scale)
