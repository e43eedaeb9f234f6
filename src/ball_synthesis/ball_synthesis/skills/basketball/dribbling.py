"""Dribbling on the timeline: the hand gets the speed that the ball needs, and the ball a way past the legs."""

from dataclasses import replace

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.dribbles import palm_grip
from ball_analysis.touches import Touch
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_physics import planner
from ball_physics.passing import clear_way
from ball_physics.planner import Limb
from ball_synthesis.skills.clips.library import FPS
from ball_synthesis.skills.clips.timeline import Timeline

BLEND_FRAMES = (12, 36)
PUSH_FRAMES = 10
SHIFT_FRAMES = 18
DROP_SPEED = 0.55
"""m/s away from the body, with which a ball that is let go comes to rest nearby."""


class Dribbling(Timeline):
    attention = 0.45

    def _blend_frames(self, clip: Clip, power: float, random: np.random.Generator) -> int:
        """The average of the two holds, as in the paper; a forceful dribble holds the ball more briefly."""
        average = (len(self._from(self._exit_frame)) - 1 + clip.entry_end) / 2
        # A hold much longer than its flight would be carrying the ball.
        frames = min(
            average * random.uniform(0.94, 1.08) / np.sqrt(power), 2.2 * (clip.exit_start - clip.entry_end) - 18
        )
        return int(np.clip(round(frames), *BLEND_FRAMES))

    def _play(self, clip: Clip, touches: list[Touch], power: float) -> None:
        hold, following = touches
        if self._touches:
            hold = replace(hold, first=self._touches.pop().first)
        else:
            self.contacts.append(planner.catch(None, hold.first / FPS, self._palm(hold.joint, hold.first)))
        self._touches += [hold, following]

        motion = self._from(hold.first)
        frames = np.arange(len(motion))
        released, caught = hold.last - hold.first, following.first - hold.first
        seconds = (caught - released) / FPS
        # How the ball's path follows a shift of the hold, the release and the catch.
        shares = np.stack([
            curves.bump(frames, 0, released / 2, released),
            curves.bump(frames, max(released - SHIFT_FRAMES, 0), released, released + SHIFT_FRAMES),
            curves.bump(frames, max(caught - SHIFT_FRAMES, released), caught, caught + SHIFT_FRAMES),
        ])  # fmt: skip
        carried = motion[: released + 1].point(hold.joint, palm_grip(hold.joint))
        end, hand_velocity = (
            self._palm(following.joint, following.first).centre,
            self._palm(hold.joint, hold.last).velocity,
        )
        lacking = planner.bounce_pass(self.ball, carried[-1], end, seconds)[0] - hand_velocity
        # A harder push starts higher, so that the follow-through is still within the arm's reach.
        lift = rot.UP * max(-0.04 * lacking[2], 0)
        carried += lift * shares[1, : released + 1, None]
        (*shifts, aside), _ = clear_way(self.ball, motion[: caught + 1], carried, shares[:2, : released + 1], end)
        lacking = (
            planner.bounce_pass(self.ball, carried[-1] + shifts[1], end + shifts[2], seconds, aside)[0] - hand_velocity
        )
        reach = min(PUSH_FRAMES, released)
        push = curves.push(frames - released, reach) / curves.push(np.ones(1), reach) / FPS
        pushing = shares[:2].T @ np.array([shifts[0], shifts[1] + lift]) + push[:, None] * lacking
        catching = shares[2, :, None] * shifts[2]
        self._move_hands(hold, following, pushing, catching)

        palm, next_palm = self._palm(hold.joint, hold.last), self._palm(following.joint, following.first)
        self.contacts += planner.dribble(self.ball, self.contacts[-1], hold.last / FPS, palm, seconds, next_palm, aside)

    def _let_go(self) -> None:
        """The last push sends the ball outward, and the hand does not follow it."""
        hold = self._touches[-1]
        frame = min(hold.last, self.last_frame) - 1
        palm = self._palm(hold.joint, frame)
        outward = self._away_from_body(frame, palm.centre) * DROP_SPEED
        velocity = outward + rot.UP * min(palm.velocity[2], 0)
        self.contacts.append(planner.release(self.contacts[-1], frame / FPS, palm, velocity, np.zeros(3)))

    def _palm(self, hand: str, frame: int) -> Limb:
        return Limb(self._take, frame - self._first_frame, hand, palm_grip(hand))

    def _move_hands(self, hold: Touch, following: Touch, pushing: Array, catching: Array) -> None:
        motion, same_hand = self._from(hold.first), hold.joint == following.joint
        ik.move_limb(motion, hold.joint, pushing + catching * same_hand)
        if not same_hand and catching.any():
            ik.move_limb(motion, following.joint, catching)
