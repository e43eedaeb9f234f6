"""A recorded take's balls, placed on a robot that has followed it.

The rules are those of `robot_balls`, which works live from a plan. A table or a bag has only each ball's track, but the
whole of the robot's motion is known. A ball is shifted to the robot's limb at each contact, and the shift changes
evenly between contacts, which keeps a flight a parabola.
"""

from dataclasses import replace

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import FLOOR, BallTrack, Performance
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_robots.humanoid import Humanoid
from ball_robots.retargeter import Retargeter
from ball_robots.robot_balls import CUP_DEPTH
from ball_robots.single_arm import SingleArm
from ball_robots.trace import Trace


def touching_joints(performance: Performance) -> list[str]:
    """Return the avatar's joints that touch any ball, which a trace must locate."""
    return sorted({joint for ball in performance.balls for joint in ball.contacts if joint in INDEX})


def place_balls(performance: Performance, speed: float, retargeter: Retargeter, trace: Trace) -> list[BallTrack]:
    """Return the robot's balls, in the trace's frames. The trace is of the performance as played at `speed`.

    A robot with no legs has only the balls that its hands touch, and a single arm keeps the first of those in its cup.
    """
    body = retargeter.body
    take = performance.take
    source_frames = trace.motion.times * speed * take.fps
    if isinstance(body, Humanoid):
        tracks = [_on_humanoid(ball, take, source_frames, trace, body.scale) for ball in performance.balls]
        return [_at_frames(track, source_frames) for track in tracks]
    touched = [ball for ball in performance.balls if trace.located.keys() & set(ball.contacts)]
    if isinstance(body, SingleArm):
        return [_in_cup(ball, body.hand, trace) for ball in touched[:1]]
    tracks = [_on_two_arms(ball, take, source_frames, trace, retargeter.floor) for ball in touched]
    return [_at_frames(track, source_frames) for track in tracks]


def _in_cup(ball: BallTrack, hand: str, trace: Trace) -> BallTrack:
    tool, _ = trace.located[hand]
    return replace(
        ball,
        centres=tool + rot.UP * (ball.radius + CUP_DEPTH),
        rotations=np.tile(rot.IDENTITY, (len(tool), 1)),
        contacts=np.full(len(tool), hand, dtype=object),
    )


def _on_humanoid(ball: BallTrack, take: Take, source_frames: Array, trace: Trace, scale: float) -> BallTrack:
    placed = ball.centres * [scale, scale, 1]
    for joint, (positions, joint_scale) in trace.located.items():
        frames = np.flatnonzero(ball.contacts == joint)
        offsets = ball.centres[frames] - take[frames].position(joint) if len(frames) else np.zeros((0, 3))
        if not joint.endswith("hand"):
            # The point that is struck scales with the limb, but the ball does not.
            radii = rot.unit(offsets) * ball.radius
            offsets = (offsets - radii) * joint_scale + radii
        placed[frames] = _between(source_frames, positions, frames) + offsets

    is_touched = ball.contacts != ""
    pins = np.flatnonzero(is_touched) if is_touched.any() else np.array([0, len(take) - 1])
    centres = ball.centres + _between(pins, (placed - ball.centres)[pins], np.arange(len(take)))
    centres[:, 2] = np.maximum(centres[:, 2], ball.radius)
    return replace(ball, centres=centres)


def _on_two_arms(ball: BallTrack, take: Take, source_frames: Array, trace: Trace, floor: float) -> BallTrack:
    """The robot stands still, so the ball is first taken against the avatar's own place and heading."""
    world_to_body = rot.about(rot.UP, -rot.heading(take.rotations[:, 0]))
    centres = rot.rotate(world_to_body, ball.centres - take.root * [1, 1, 0])
    shifts = np.zeros_like(centres)
    is_held = np.zeros(len(take), dtype=bool)
    for joint, (positions, _) in trace.located.items():
        touches = ball.contacts == joint
        offsets = rot.rotate(world_to_body, ball.centres - take.position(joint))
        shifts[touches] = (_between(source_frames, positions, np.arange(len(take))) + offsets - centres)[touches]
        is_held |= touches

    every_frame = np.arange(len(take))
    shifts = _between(every_frame[is_held], shifts[is_held], every_frame)
    bounces = ball.contacts == FLOOR
    shifts[bounces, 2] = floor
    pins = every_frame[is_held | bounces]
    shifts[:, 2] = np.interp(every_frame, pins, shifts[pins, 2])
    centres += shifts
    centres[:, 2] = np.maximum(centres[:, 2], floor + ball.radius)
    return replace(ball, centres=centres, rotations=rot.multiply(world_to_body, ball.rotations))


def _between(known_frames: Array, values: Array, frames: Array) -> Array:
    return np.column_stack([np.interp(frames, known_frames, column) for column in values.T])


def _at_frames(ball: BallTrack, source_frames: Array) -> BallTrack:
    """Return a track at fractional frames. A contact that falls between two of them marks the nearer."""
    old_frames = np.arange(len(ball.centres))
    contacts = ball.contacts[source_frames.round().astype(int).clip(0, old_frames[-1])]
    for start, _ in curves.runs(ball.contacts != ""):
        nearest = round(float(np.interp(start, source_frames, np.arange(len(source_frames)))))
        contacts[nearest] = contacts[nearest] or ball.contacts[start]
    return replace(
        ball,
        centres=_between(old_frames, ball.centres, source_frames),
        rotations=rot.unit(_between(old_frames, rot.continuous(ball.rotations), source_frames)),
        contacts=contacts,
    )
