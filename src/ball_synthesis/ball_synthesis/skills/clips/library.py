"""The clips of some takes, ready to chain, and the graph of how well each follows each other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ball_analysis.analysis import BALLS, Analysis
from ball_analysis.clips import Clip
from ball_analysis.surfaces import Surface, top_surface
from ball_motion import rotations as rot
from ball_motion.alignment import distances
from ball_motion.errors import BallError
from ball_motion.mass import GRAVITY
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, on_floor
from ball_synthesis.blending import ROUGHEST, calmed, cloud_weights, jolts
from ball_synthesis.skills.clips import preparing, stance

FPS = 60.0
FAIR_MATCH_METRES = 0.05
WORST_COST = 12.0
LOB_COST = 6.0
LONGEST_LOB_SECONDS = 1.6
BODY_RADIUS = 0.34


class Library:
    """`costs[a, b]` is how badly clip b follows clip a: 0 for a perfect match, infinite from the wrong hand.

    `roughest` is the jolt, in m/s^2, that chaining should not exceed. `travels` is true if most clips move on.
    `takes` are all that were read for it.
    """

    def __init__(self, analyses: Sequence[Analysis], takes: Sequence[Take], skeleton: Skeleton) -> None:
        self.sport, self.takes, self.skeleton = analyses[0].sport, takes, skeleton
        self.ball = BALLS[self.sport]
        clips = [clip for analysis in analyses for clip in self._playable(analysis).clips]
        if not clips:
            raise BallError(
                f"{analyses[0].take.name}: no clip: a dribble needs a hold, a bounce and a hold; use a longer take"
            )
        clips = _uniquely_named(clips)
        self.roughest = float(np.clip(0.85 * max(jolts(clip.take).max() for clip in clips), 60, ROUGHEST))
        in_place = [stance.stays_in_place(clip) for clip in clips]
        self.travels = bool(np.mean(in_place) < 0.5)
        if not self.travels:
            standing = [clip for clip, stays in zip(clips, in_place) if stays]
            average = stance.average_pose(standing + [clip.mirrored() for clip in standing])
            settle = stance.with_average_pose if self.sport == "juggle" else stance.with_average_feet
            clips = [settle(clip, average) if stays else clip for clip, stays in zip(clips, in_place)]
        if self.sport == "juggle":
            clips = [preparing.with_level_foot(preparing.brisk(clip)) for clip in clips]
        elif all(clip.group in ("LL", "RR") for clip in clips):
            clips += preparing.made_crossovers(clips + [clip.mirrored() for clip in clips])
        self.clips = clips + [clip.mirrored() for clip in clips]
        self.index = {clip.name: place for place, clip in enumerate(self.clips)}
        self.moves = sorted({clip.move for clip in self.clips})
        self._surfaces: dict[str, Surface] = {}

    def _playable(self, analysis: Analysis) -> Analysis:
        """On the library's skeleton and at its rate, without the jolts of a capture's noise."""
        take, ratio = on_skeleton(analysis.take, self.skeleton), FPS / analysis.take.fps
        if take.fps != FPS:
            take = (take.smoothed(0.4 / FPS) if take.fps > FPS else take).resampled(FPS)
        take = calmed(take, ROUGHEST)
        last = len(take) - 1
        touches = tuple(
            replace(t, first=min(round(t.first * ratio), last), last=min(round(t.last * ratio), last))
            for t in analysis.touches
        )
        return replace(
            analysis, take=preparing.face_palms(take, touches) if self.sport == "dribble" else take, touches=touches
        )

    def surface(self, clip: Clip) -> Surface:
        """Where a juggling clip's limb meets the ball."""
        if clip.name not in self._surfaces:
            touch = clip.touches[0]
            self._surfaces[clip.name] = top_surface(clip.take[[touch.first]], touch.joint, self.ball.radius)
        return self._surfaces[clip.name]

    def ball_as_seen(self, clip: Clip) -> Array:
        """Where a clip's last touch meets the ball, as seen from the body's place and heading at its exit."""
        touch, stand = clip.touches[-1], clip.take[[clip.seams[1]]]
        facing = rot.about(rot.UP, rot.heading(stand.rotations[0, 0]))
        return rot.unrotate(facing, clip.take.position(touch.joint)[touch.first] - stand.root[0] * [1, 1, 0])

    def lob_seconds(self, before: Clip, after: Clip) -> float:
        """How long the ball must fly between two juggling clips to pass over the body; 0 if that is not in its way."""
        return float(self._lobs[self.index[before.name], self.index[after.name]])

    @cached_property
    def _lobs(self) -> Array:
        seen = np.empty((2, len(self.clips), 3))  # Each ball as the pelvis sees it from the entry, and from the exit.
        for place, clip in enumerate(self.clips):
            touch, seams = clip.touches[0], clip.take[list(clip.seams)]
            centre = clip.take[[touch.first, touch.last]].point(touch.joint, self.surface(clip).grip)
            seen[:, place] = rot.unrotate(
                rot.about(rot.UP, rot.heading(seams.rotations[:, 0])), centre - seams.root * [1, 1, 0]
            )
        top = self.skeleton.rest_positions[:, 2].max() + 0.2 + self.ball.radius
        squared = np.zeros((len(self.clips),) * 2)
        for share in np.linspace(0.15, 0.85, 8):
            ball = seen[1][:, None] * (1 - share) + seen[0][None] * share
            needed = 2 * (top - ball[..., 2]) / (GRAVITY * share * (1 - share))
            squared = np.maximum(squared, needed * (abs(on_floor(ball) - 0.03) < BODY_RADIUS * self.skeleton.scale))
        return np.minimum(np.sqrt(squared), LONGEST_LOB_SECONDS)

    @cached_property
    def costs(self) -> Array:
        def cloud(clip: Clip, first: int, last: int) -> Array:
            return clip.take[np.linspace(first, last, 3).round().astype(int)].positions().reshape(-1, 3)

        reach = 8 if self.sport == "juggle" else 30
        exits = np.array([cloud(c, c.exit_start, min(c.exit_start + reach, len(c.take) - 1)) for c in self.clips])
        entries = np.array([cloud(c, max(c.entry_end - reach, 0), c.entry_end) for c in self.clips])
        apart = distances(exits, entries, np.tile(cloud_weights(np.full(2, 0.3)), 3))
        costs = np.minimum((apart / FAIR_MATCH_METRES) ** 2, WORST_COST + apart)
        if self.sport == "juggle":
            return costs + LOB_COST * (self._lobs > 0)
        ends, starts = (np.array([clip.group[end] for clip in self.clips]) for end in (1, 0))
        return np.where(ends[:, None] == starts, costs, np.inf)


def _uniquely_named(clips: list[Clip]) -> list[Clip]:
    """Takes in different folders may share a name."""
    counts: dict[str, int] = {}
    named = []
    for clip in clips:
        counts[clip.name] = counts.get(clip.name, 0) + 1
        named.append(clip if counts[clip.name] == 1 else replace(clip, name=f"{clip.name}#{counts[clip.name]}"))
    return named
