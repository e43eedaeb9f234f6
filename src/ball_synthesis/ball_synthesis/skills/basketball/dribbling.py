"""Dribbling on the timeline: the hand gets the speed that the ball needs, and the ball a way past the legs."""

from dataclasses import replace
from functools import lru_cache
from math import ceil
from typing import Self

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
from ball_synthesis.arms import stop_wrists
from ball_synthesis.blending import rows_at
from ball_synthesis.skills.clips.library import FPS, Library
from ball_synthesis.skills.clips.timeline import Timeline, Timing

BLEND_FRAMES = (12, 36)
EASY_CYCLE_FRAMES = 39
"""After a brief flight, the hold may fill this many frames from catch to catch, so that a low dribble keeps time."""
HOLD_SPREAD = (0.94, 1.08)
LIFT_SECONDS = 0.04
"""A harder push starts higher by this times its extra speed, so that the follow-through is within the arm's reach."""
COMMITTED_FRAMES = 6
"""This long before a release, the hand is on its way down, and the push can no longer be changed."""
PUSH_FRAMES = 10
SHIFT_FRAMES = 18
DROP_SPEED = 0.55
"""m/s away from the body, with which a ball that is let go comes to rest nearby."""
DROP_GAP = 0.006
"""Metres. It leaves from the fingertips, so that gaining that speed does not take it through the palm."""

# Keeping time.
BRIEFEST_HOLD = 11  # Frames that a cue or a beat may count on. The hand needs them to turn the ball round.
OPENING_HOLD = 20  # The same for the first hold, in which the body also gets into its stance.
HOLD_LEEWAY = 3  # It may be this much briefer still, if the ball takes longer to fall than was expected.
EASY_HOLD = 13  # On a beat, the flights are hurried or slowed to leave so many frames for it,
FLIGHT_STRETCHES = (0.6, 1.25)  # within these shares of their own length.
QUICKEST_CYCLE = 0.485  # Seconds from bounce to bounce. On a quicker beat, some are skipped.
LANDING_TRIES = 3  # The hands' corrections move the bounce, so the hold is set again by what came of it,
NEAR_ENOUGH_FRAMES = 0.5  # until the bounce is this near its second.


class Dribbling(Timeline):
    attention = 0.6

    @property
    def usual_gap(self) -> float:
        falls, rises = _falls_and_rises(self.library, self._stretch)
        hold = np.median([clip.entry_end for clip in self.library.clips]) * min(self._stretch, 1)
        return float(np.median(falls + rises) + np.clip(hold, *BLEND_FRAMES) / FPS)

    def least_gaps(self) -> Array:
        falls, rises = _falls_and_rises(self.library, self._stretch)
        return np.where(np.isfinite(self.library.costs), rises[:, None] + BRIEFEST_HOLD / FPS + falls, np.inf)

    def soonest(self) -> Array:
        library = self.library
        falls, _ = _falls_and_rises(library, self._stretch)
        hold = BRIEFEST_HOLD if self.slots and self.slots[-1].clip is self.slots[-1].like else OPENING_HOLD
        seconds = (self._exit_frame + hold) / FPS + falls
        if not self.slots:
            return seconds
        return np.where(np.isfinite(library.costs[library.index[self.slots[-1].like.name]]), seconds, np.inf)

    @property
    def _stretch(self) -> float:
        """How many times as long as in the library each clip lasts, so that its flight fits the beat."""
        if not self.beat:
            return 1.0
        cycle = ceil(QUICKEST_CYCLE / self.beat) * self.beat * FPS
        flying = np.percentile([clip.exit_start - clip.entry_end for clip in self.library.clips], 75)
        return float(np.clip((cycle - EASY_HOLD) / flying, *FLIGHT_STRETCHES))

    def _paced(self, clip: Clip) -> Clip:
        return _stretched(clip, self._stretch)

    def _longer(self, clip: Clip, power: float, lands: float | None) -> Self:
        if lands is None:
            longer = self._branch()
            longer.append(clip, power)
            return longer
        falls, _ = _falls_and_rises(self.library, self._stretch)
        hold = round((lands - falls[self.library.index[clip.name]]) * FPS) - self._exit_frame
        trials: dict[int, Self] = {}
        while len(trials) < LANDING_TRIES and (hold := max(hold, BRIEFEST_HOLD - HOLD_LEEWAY)) not in trials:
            trials[hold] = longer = self._branch()
            longer.append(clip, power, Timing(hold))
            late_frames = (longer.landed - lands) * FPS
            if abs(late_frames) <= NEAR_ENOUGH_FRAMES:
                break
            hold -= round(late_frames)
        return min(trials.values(), key=lambda trial: abs(trial.landed - lands))

    def _pass_on(self, at: float | None) -> int:
        """That is at the top of the hold, where the hand is slowest."""
        hold = self._touches[-1]
        return min(max((hold.first + hold.last) // 2, self._settled_frame + 1), self.last_frame)

    def _timing(self, clip: Clip, power: float, random: np.random.Generator) -> Timing:
        """The average of the two holds, as in the paper; a forceful dribble holds the ball more briefly."""
        average = (len(self._from(self._exit_frame)) - 1 + clip.entry_end) / 2
        wanted = average * random.uniform(*HOLD_SPREAD) / np.sqrt(power)
        # A hold much longer than its flight would be carrying the ball.
        flying = clip.exit_start - clip.entry_end
        longest = max(2.2 * flying - 18, EASY_CYCLE_FRAMES - flying)
        return Timing(int(np.clip(round(min(wanted, longest)), *BLEND_FRAMES)))

    def _play(self, clip: Clip, touches: list[Touch], power: float) -> None:
        hold, following = touches
        if self._touches:
            hold = replace(hold, first=self._touches.pop().first)
        else:
            self.contacts.append(planner.catch(None, hold.first / FPS, self._palm(hold.joint, hold.first)))
        self._touches += [hold, following]

        aside = self._fit_hands(replace(hold, first=self._settled_frame), following)
        stop_wrists(self._from(self._settled_frame))
        palm = self._palm(hold.joint, hold.last)
        next_palm = self._palm(following.joint, following.first)
        seconds = (following.first - hold.last) / FPS
        self.contacts += planner.dribble(self.ball, self.contacts[-1], hold.last / FPS, palm, seconds, next_palm, aside)
        self.landed = self.contacts[-2].time

    def _fit_hands(self, hold: Touch, following: Touch) -> Array:
        """Shift both holds so that the ball misses the legs, and give the push its speed. Gives the bounce's shift."""
        motion = self._from(hold.first)
        frames = np.arange(len(motion))
        released = hold.last - hold.first
        caught = following.first - hold.first
        seconds = (caught - released) / FPS
        # How much of a shift of the hold, of the release and of the catch each frame takes.
        of_hold = curves.bump(frames, 0, released / 2, released)
        of_release = curves.bump(frames, max(released - SHIFT_FRAMES, 0), released, released + SHIFT_FRAMES)
        of_catch = curves.bump(frames, max(caught - SHIFT_FRAMES, released), caught, caught + SHIFT_FRAMES)

        carried = motion[: released + 1].point(hold.joint, palm_grip(hold.joint))
        end = self._palm(following.joint, following.first).centre
        hand_velocity = self._palm(hold.joint, hold.last).velocity
        lacking = planner.bounce_pass(self.ball, carried[-1], end, seconds)[0] - hand_velocity
        lift = rot.UP * max(-LIFT_SECONDS * lacking[2], 0)
        carried += lift * of_release[: released + 1, None]

        shares = np.stack([of_hold, of_release])[:, : released + 1]
        (hold_shift, release_shift, catch_shift, aside), _ = clear_way(
            self.ball, motion[: caught + 1], carried, shares, end
        )
        needed = planner.bounce_pass(self.ball, carried[-1] + release_shift, end + catch_shift, seconds, aside)[0]
        reach = min(PUSH_FRAMES, released)
        push = curves.push(frames - released, reach) / curves.push(np.ones(1), reach) / FPS
        pushing = np.outer(of_hold, hold_shift) + np.outer(of_release, release_shift + lift)
        pushing += np.outer(push, needed - hand_velocity)
        self._move_hands(hold, following, pushing, np.outer(of_catch, catch_shift))
        return aside

    def _take_back(self, frame: int) -> int | None:
        """That can be done while the ball is in the hand, until the push begins."""
        hold = self._touches[-2]
        if frame > hold.last - COMMITTED_FRAMES:
            return None
        del self.contacts[-3:]  # The release, the bounce and the catch.
        del self._touches[-1]
        return hold.last

    def _let_go(self) -> None:
        """The last push sends the ball outward, and the hand does not follow it."""
        hold = self._touches[-1]
        frame = min(hold.last, self.last_frame) - 1
        grip = palm_grip(hold.joint)
        palm = Limb(self._take, frame - self._first_frame, hold.joint, grip + DROP_GAP * rot.unit(grip))
        outward = self._away_from_body(frame, palm.centre) * DROP_SPEED
        velocity = outward + rot.UP * min(palm.velocity[2], 0)
        self.contacts.append(planner.release(self.contacts[-1], frame / FPS, palm, velocity, np.zeros(3)))

    def _palm(self, hand: str, frame: int) -> Limb:
        return Limb(self._take, frame - self._first_frame, hand, palm_grip(hand))

    def _move_hands(self, hold: Touch, following: Touch, pushing: Array, catching: Array) -> None:
        motion = self._from(hold.first)
        if hold.joint == following.joint:
            ik.move_limb(motion, hold.joint, pushing + catching)
            return
        ik.move_limb(motion, hold.joint, pushing)
        if catching.any():
            ik.move_limb(motion, following.joint, catching)


def _stretched(clip: Clip, stretch: float) -> Clip:
    """The clip, lasting so many times as long."""
    if stretch == 1:
        return clip
    old_frames = np.arange(int((len(clip.take) - 1) * stretch) + 1) / stretch

    def moved(frame: int) -> int:
        return min(round(frame * stretch), len(old_frames) - 1)

    return replace(
        clip,
        take=clip.take.at(old_frames),
        planted=rows_at(clip.planted, old_frames),
        touches=tuple(replace(touch, first=moved(touch.first), last=moved(touch.last)) for touch in clip.touches),
        entry_end=moved(clip.entry_end),
        exit_start=moved(clip.exit_start),
    )


@lru_cache(maxsize=8)
def _falls_and_rises(library: Library, stretch: float) -> Array:
    """About how many seconds each clip's ball takes to the floor, and from there to the hand: (2, clips)."""
    seconds = []
    for clip in library.clips:
        hold, following = clip.touches
        start = clip.take[[hold.last]].point(hold.joint, palm_grip(hold.joint))[0]
        end = clip.take[[following.first]].point(following.joint, palm_grip(following.joint))[0]
        flying = (round(following.first * stretch) - round(hold.last * stretch)) / FPS
        _, _, fall = planner.bounce_pass(library.ball, start, end, flying)
        seconds.append((fall, flying - fall))
    return np.transpose(seconds)
