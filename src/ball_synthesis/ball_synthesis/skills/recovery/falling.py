"""A simulated fall as it is shown: with open hands, out of the floor, and with its impacts softened."""

from dataclasses import replace

import numpy as np

from ball_character.state import FPS, TICK
from ball_motion import curves, posture
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, below
from ball_motion.take import Take, join
from ball_physics.articulated import ArticulatedBody
from ball_physics.bracing import Bracer

FRAMES_AHEAD = 2
"""Rigid parts stop dead on the floor, and flesh does not. So the simulation runs ahead, and its poses are blurred."""
OPENING_SECONDS = 0.2
MOST_EXTENSION = np.radians(68)
PALM_TWISTS = np.radians([-25, 75])
"""Inward, which turns the palms to the floor behind the body and in front of it."""
SHORTEST_LIE = 0.8
LONGEST_FALL = 4.0
"""Seconds."""
LYING_SPEED = 0.3
"""m/s of the fastest joint, under which a fallen body gets up."""


class Fall:
    """It follows on from two `recent` poses, and gives a pose for each tick."""

    def __init__(self, body: ArticulatedBody, recent: Take) -> None:
        body.place(recent[1:], recent[:1], TICK)
        self._body = body
        self._bracer = Bracer(body)
        self._window = recent
        self._struck_at = 0.0

    def strike(self, joint: str, impulse: Array) -> None:
        self._body.strike(joint, impulse)
        self._struck_at = self._body.time

    def step(self) -> Take:
        window = self._window
        while len(window) <= 2 * FRAMES_AHEAD:
            self._bracer.advance(TICK)
            window = join([window, self._shown()])
        self._window = window[1:]
        return replace(window, fps=FPS).smoothed(TICK)[[FRAMES_AHEAD]]

    @property
    def is_over(self) -> bool:
        since_blow = self._body.time - self._struck_at
        if min(self._bracer.down_seconds, since_blow) < SHORTEST_LIE:
            return since_blow > LONGEST_FALL and self._bracer.down_seconds > 0
        fastest = rot.norm(np.diff(self._window.positions(), axis=0)).max() * FPS
        return bool(fastest < LYING_SPEED) or since_blow > LONGEST_FALL

    def _shown(self) -> Take:
        pose = self._body.shown_pose()
        for side in SIDES:
            self._open_hand(pose, side)
        posture.keep_above_floor(pose)
        return pose

    def _open_hand(self, pose: Take, side: str) -> None:
        """The simulated arm ends at the wrist. The hand bends back as far as the forearm points down, to land flat."""
        forearm = pose.rotations[0, INDEX[f"{side}_elbow"]]
        dip = np.arcsin(np.clip(rot.rotate(forearm, rot.UP)[2], 0, 1))
        extension = MOST_EXTENSION * np.tanh(1.3 * dip / MOST_EXTENSION)
        twist = np.interp(self._bracer.forwardness, [0, 1], PALM_TWISTS)
        opened = rot.multiply(forearm, rot.from_euler("zx", SIDE_SIGN[side] * np.array([-twist, extension])))
        hand = below(f"{side}_wrist")
        share = curves.ease(self._body.time / OPENING_SECONDS)
        pose.rotations[0, hand] = rot.blend(pose.rotations[0, hand], opened, share)
