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
from ball_motion.skeleton import INDEX
from ball_motion.take import Take, join
from ball_physics.balls import BASKETBALL
from ball_physics.passing import clear_way
from ball_synthesis.blending import cloud_weights, crossfade, rows_at

TURN_SECONDS = 0.25
HALF_KICK_SECONDS = 0.5
MOST_HASTE = 1.2
MADE_CROSSOVERS = 3


def brisk(clip: Clip) -> Clip:
    """A kick with its slow wind-up and recovery hurried, since the time between kicks sets the ball's height."""
    take, touch = clip.take, clip.touches[0]
    frames = np.arange(len(take))
    speed = curves.smooth(rot.norm(curves.rate_of(take.positions(), take.fps)).max(axis=1), 0.06 * take.fps)
    room = curves.ease((np.maximum(touch.first - frames, frames - touch.last) / take.fps - 0.08) / 0.25) / (
        1 + (speed / 3) ** 2
    )
    haste = np.zeros(len(take))
    for part, moving in (
        (frames < touch.first, touch.first - clip.entry_end),
        (frames > touch.last, clip.exit_start - touch.last),
    ):
        haste[part] = np.clip(4 * (moving / take.fps / HALF_KICK_SECONDS - 1), 0, MOST_HASTE)
    if not haste.any():
        return clip
    new_frames = np.cumsum(1 / (1 + haste * room))
    new_frames += np.floor(new_frames[touch.first] - new_frames[0]) - new_frames[touch.first]
    old_frames = np.interp(np.arange(int(new_frames[-1]) + 1), new_frames, frames)
    marks = new_frames[[clip.entry_end, touch.first, touch.last, clip.exit_start]].round().clip(0, len(old_frames) - 1)
    entry_end, first, last, exit_start = marks.astype(int).tolist()
    return replace(
        clip,
        take=take.at(old_frames),
        planted=rows_at(clip.planted, old_frames),
        touches=(replace(touch, first=first, last=last),),
        entry_end=entry_end,
        exit_start=exit_start,
    )


def with_level_foot(clip: Clip) -> Clip:
    take, touch = clip.take.copy(), clip.touches[0]
    frames = np.arange(len(take))
    share = curves.ease(1 - np.maximum(touch.first - frames, frames - touch.last) / (TURN_SECONDS * take.fps))
    ik.turn_joint(take, touch.joint, rot.blend(rot.IDENTITY, levelling(take[[touch.first]], touch.joint), share))
    if ik.ends_limb(touch.joint):
        ik.loosen(take, touch.joint, share)
    return replace(clip, take=take)


def face_palms(take: Take, holds: Sequence[Touch]) -> Take:
    """Turn each holding palm toward where the ball comes from and then goes to. Mimed hands are lax about it."""
    take, frames = take.copy(), np.arange(len(take))
    beside_body = {hand: take.position(hand) - take.root * [1, 1, 0] for hand in ("l_hand", "r_hand")}
    ends = [(beside_body[hold.joint][hold.first], beside_body[hold.joint][hold.last]) for hold in holds]
    bounces = [(a[1] + b[0]) / 2 * [1, 1, 0] for a, b in zip(ends, ends[1:])]
    for hand in beside_body:
        wanted, share = np.zeros((len(take), 3)), np.zeros(len(take))
        for place, hold in enumerate(holds):
            if hold.joint == hand:
                come = rot.unit(bounces[place - 1] - ends[place][0]) if place else -rot.UP
                go = rot.unit(bounces[place] - ends[place][1]) if place < len(bounces) else -rot.UP
                near = curves.ease(1 - np.maximum(hold.first - frames, frames - hold.last) / (TURN_SECONDS * take.fps))
                wanted += near[:, None] * (
                    come + (go - come) * curves.ease((frames - hold.first) / max(hold.last - hold.first, 1))[:, None]
                )
                share += near
        ik.loosen(take, hand, np.minimum(2 * curves.smooth(share, 0.1 * take.fps), 1))
        facing = rot.rotate(take.rotations[:, INDEX[hand]], palm_normal(hand[0]))
        wanted = rot.unit(rot.unit(wanted) + 0.45 * facing)
        # A wrist bent far toward the palm would put the ball in the forearm.
        to_elbow = rot.rotate(take.rotations[:, INDEX[f"{hand[0]}_elbow"]], rot.UP)
        wanted -= to_elbow * 1.3 * np.logaddexp(0, 10 * (rot.dot(wanted, to_elbow) - 0.05))[:, None] / 10
        turn = rot.to_rotvec(rot.between(facing, wanted)) * np.minimum(share, 1)[:, None]
        ik.turn_joint(take, hand.replace("hand", "wrist"), rot.from_rotvec(curves.smooth(turn, 0.03 * take.fps)))
    return take


def made_crossovers(clips: Sequence[Clip]) -> list[Clip]:
    """Right-to-left clips, each a right hand's push that blends in flight into a left hand's catch."""
    pushes, catches = ([clip for clip in clips if clip.group == group] for group in ("RR", "LL"))
    if not pushes or not catches:
        return []
    clouds = [
        np.array([c.take[[(c.entry_end + c.exit_start) // 2]].positions()[0] for c in side])
        for side in (pushes, catches)
    ]
    apart = distances(clouds[0], clouds[1], cloud_weights(np.ones(2)))
    made = []
    for row in apart.min(axis=1).argsort()[: 2 * MADE_CROSSOVERS]:
        push, catch = pushes[row], catches[apart[row].argmin()]
        going, coming = slice(push.entry_end + 2, push.exit_start + 8), slice(catch.entry_end, None)
        section = catch.exit_start - catch.entry_end
        frames = round(1.1 * section)
        rest, planted = crossfade(
            push.take[going], push.planted[going], catch.take[coming], catch.planted[coming], section, frames
        )
        take, caught = join([push.take[: going.start], rest]), going.start + frames
        hold, following = push.touches[0], Touch("l_hand", caught, len(take) - 1)
        move = name_dribble(take, hold, following)
        made.append(
            replace(
                push,
                name=f"{push.name}+{catch.name}",
                move=move,
                take=face_palms(take, (hold, following)),
                planted=np.vstack([push.planted[: going.start], planted]),
                touches=(replace(hold, move=move), following),
                exit_start=caught,
                is_spliced=True,
            )
        )
    blocked = [_blocked(clip) for clip in made]
    return [clip for clip, depth in zip(made, blocked) if depth <= min(blocked) + 0.005][:MADE_CROSSOVERS]


def _blocked(clip: Clip) -> float:
    """Metres by which the legs are in a dribbled ball's way, even if it bounces aside."""
    hold, following = clip.touches
    flying = clip.take[hold.last : following.first + 1]
    start, end = (
        flying[:1].point(hold.joint, palm_grip(hold.joint)),
        flying[-1:].point(following.joint, palm_grip(following.joint)),
    )
    return clear_way(BASKETBALL, flying, start, np.zeros((2, 1)), end[0], hands_move=False)[1]
