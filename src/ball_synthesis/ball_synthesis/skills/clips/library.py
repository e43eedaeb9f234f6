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
from ball_motion.skeleton import INDEX, Skeleton
from ball_motion.take import Take, on_floor
from ball_synthesis.blending import ROUGHEST, calmed, cloud_weights, jolts
from ball_synthesis.skills.clips import idling, preparing, stance

FPS = 60.0
FAIR_MATCH_METRES = 0.05
"""A seam whose poses lie this far apart costs 1."""
POOR_MATCH_METRES = 0.17
POOR_COST_A_METRE = 15.0
"""Beyond a poor match the cost rises only this slowly, so that a move with no good seam can still be played."""
AWKWARD_COST = 3.0
"""A clip whose best seam to another costs more ends awkwardly. The seams into it cost the excess too."""
LOB_COST = 6.0
"""Of a pair of clips between which the ball must go over the body."""
LONGEST_LOB_SECONDS = 1.6
BODY_RADIUS = 0.34
"""Metres about the trunk through which a ball cannot pass,"""
NEAR_TOUCH_SHARE = 0.85
"""or this share of the way to a touch that is nearer, as a knee's is."""
SLOW_SHARE = 1.4
SLOW_COST_A_SECOND = 12.0
"""A kick that takes this share of the usual time or more sends the ball high, and costs this for the excess."""
HEAD_ROOM = 0.2
NEEDS_LINK_COST = 60.0
"""Of a pair of clips between which the ball has no good way. It is far more than a link costs."""
IN_FRONT_RADIANS = 0.6
"""A touch that is this near to straight ahead can send the ball to any other, and take it from any."""
TRUNK_RISE = {"head": 0.3, "chest": 0.25}
"""Metres that the ball rises over these, at the least, on its way to or from one."""
SEAM_FRAMES = 8
"""How much of each clip's entry and exit is compared."""
BLEND_LEAD = {"juggle": SEAM_FRAMES, "dribble": 30}
"""The most frames before the end of its entry at which a clip usually takes over."""
HOLDING_HAND_WEIGHT = 5.0
"""A hand that is off at a seam drags the ball with it, so it counts as much as the pelvis."""
SMOOTHEST_LIMIT = 60.0
JOLT_SHARE = 0.85
"""Chaining may jolt by this share of the roughest clip's jolt, but never needs to stay under SMOOTHEST_LIMIT."""
_LACKING = {
    "juggle": "juggling needs a touch that keeps the ball up, and a shot is none; use another take",
    "dribble": "a dribble needs a hold, a bounce and a hold; use a longer take",
}


class Library:
    """`costs[a, b]` is how badly clip b follows clip a: 0 for a perfect match, infinite from the wrong hand.

    `roughest` is the jolt, in m/s^2, that chaining should not exceed. `travels` is true if most clips move on.
    `takes` are all that were read for it, and `moves` are theirs.

    The `spares` are generated. Their clips of moves that the takes lack are added as `spare_moves`, and are marked in
    `is_spare`. They are played only on request, and change nothing about the `own_clips`.
    """

    def __init__(
        self, analyses: Sequence[Analysis], takes: Sequence[Take], skeleton: Skeleton, spares: Analysis | None = None
    ) -> None:
        self.sport = analyses[0].sport
        self.takes = takes
        self.is_generated = all(take.name.startswith("builtin:") for take in takes)
        self.skeleton = skeleton
        self.ball = BALLS[self.sport]
        clips = _uniquely_named([clip for analysis in analyses for clip in self._playable(analysis).clips])
        if not clips:
            raise BallError(f"{analyses[0].take.name}: no clip: {_LACKING[self.sport]}")
        roughest_clip = max(jolts(clip.take).max() for clip in clips)
        self.roughest = float(np.clip(JOLT_SHARE * roughest_clip, SMOOTHEST_LIMIT, ROUGHEST))

        in_place = [stance.stays_in_place(clip) for clip in clips]
        self.travels = bool(np.mean(in_place) < 0.5)
        kinds = {idling.kind_of(clip.move) for clip in clips}
        spare = self._playable(spares).clips if spares else []
        spare = [clip for clip in spare if idling.kind_of(clip.move) not in kinds]
        if not self.travels:
            average = stance.average_pose(_with_mirrors([clip for clip, stays in zip(clips, in_place) if stays]))
            settle = stance.with_average_pose if self.sport == "juggle" else stance.with_average_feet
            clips = [settle(clip, average) if stays else clip for clip, stays in zip(clips, in_place)]
            spare = [settle(clip, average) for clip in spare]
        if self.sport == "juggle":
            clips = [preparing.with_level_foot(preparing.brisk(clip)) for clip in clips]
            spare = [preparing.with_level_foot(clip) for clip in spare]
        elif all(clip.group in ("LL", "RR") for clip in clips):
            clips += preparing.made_crossovers(_with_mirrors(clips))
        self.own_clips = _with_mirrors(clips)
        self.clips = _uniquely_named(self.own_clips + _with_mirrors(spare))
        self.is_spare = np.arange(len(self.clips)) >= len(self.own_clips)
        self.index = {clip.name: index for index, clip in enumerate(self.clips)}
        self.moves = sorted({clip.move for clip in self.own_clips})
        self.spare_moves = sorted({clip.move for clip in self.clips} - set(self.moves))
        self._surfaces: dict[str, Surface] = {}

    def _playable(self, analysis: Analysis) -> Analysis:
        """On the library's skeleton and at its rate, without the jolts of a capture's noise."""
        take = on_skeleton(analysis.take, self.skeleton)
        if take.fps > FPS:
            take = take.smoothed(0.4 / FPS)  # Against aliasing.
        if take.fps != FPS:
            take = take.resampled(FPS)
        take = calmed(take, ROUGHEST)

        def frame_of(source_frame: int) -> int:
            return min(round(source_frame * (FPS / analysis.take.fps)), len(take) - 1)

        touches = tuple(replace(t, first=frame_of(t.first), last=frame_of(t.last)) for t in analysis.touches)
        if self.sport == "dribble":
            take = preparing.face_palms(take, touches)
        return replace(analysis, take=take, touches=touches)

    def surface(self, clip: Clip) -> Surface:
        """Where a juggling clip's limb meets the ball."""
        if clip.name not in self._surfaces:
            touch = clip.touches[0]
            self._surfaces[clip.name] = top_surface(clip.take[[touch.first]], touch.joint, self.ball.radius)
        return self._surfaces[clip.name]

    def ball_as_seen(self, clip: Clip) -> Array:
        """Where a clip's last touch meets the ball, as seen from the body's place and heading at its exit."""
        touch = clip.touches[-1]
        stand = clip.take[[clip.seams[1]]]
        facing = rot.about(rot.UP, rot.heading(stand.rotations[0, 0]))
        return rot.unrotate(facing, clip.take.position(touch.joint)[touch.first] - stand.root[0] * [1, 1, 0])

    def mirror_of(self, clip: Clip) -> Clip:
        """Of one of the `own_clips`."""
        count = len(self.own_clips)
        return self.own_clips[(self.index[clip.name] + count // 2) % count]

    def way_out_of(self, clip: Clip) -> Clip | None:
        """The clip that best follows one that ends awkwardly. None for any other."""
        costs = self.costs[self.index[clip.name]]
        return self.clips[costs.argmin()] if AWKWARD_COST < costs.min() < np.inf else None

    def least_flight(self, before: Clip, after: Clip) -> float:
        return float(self.least_flights[self.index[before.name], self.index[after.name]])

    @cached_property
    def least_flights(self) -> Array:
        """The seconds that the ball must fly from juggling clip a to clip b, at [a, b].

        It has to pass over the body if that is in its way, and to come down on a head or a chest.
        """
        arriving, leaving = self._seen_from_seams[..., 2].T
        rises = np.array([TRUNK_RISE.get(clip.touches[0].joint, -np.inf) for clip in self.clips])
        tops = np.maximum((leaving + rises)[:, None], arriving + rises)
        up_and_down = np.sqrt(np.maximum(tops - leaving[:, None], 0)) + np.sqrt(np.maximum(tops - arriving, 0))
        return np.maximum(self._lobs, up_and_down * np.sqrt(2 / GRAVITY))

    @cached_property
    def needs_aim(self) -> Array:
        """Whether each clip needs a ball that comes in from the front. One that fell straight would hit the face."""
        return np.array([clip.touches[0].joint == "chest" for clip in self.clips])

    @cached_property
    def needs_link(self) -> Array:
        """Whether a touch in front has to come between juggling clips a and b, at [a, b].

        A chest, and a spare header or stall, only trade the ball with such a touch. The last two may also repeat.
        """
        kinds = np.array([idling.kind_of(clip.move) for clip in self.clips])
        joints = np.array([clip.touches[0].joint for clip in self.clips])
        is_stall = np.array([clip.touches[0].first < clip.touches[0].last for clip in self.clips])
        is_unusual = is_stall | np.isin(joints, list(TRUNK_RISE))
        is_ahead = abs(np.angle(on_floor(self._seen_from_seams[:, 0]))) < IN_FRONT_RADIANS
        is_in_front = is_ahead & ~is_unusual
        if not (is_in_front & ~self.is_spare).any():
            return np.zeros((len(self.clips),) * 2, dtype=bool)
        is_choosy = self.needs_aim | (self.is_spare & is_unusual)
        is_repeat = (kinds[:, None] == kinds) & ~self.needs_aim
        refuses = is_choosy[:, None] & ~is_in_front & ~is_repeat
        return refuses | refuses.T

    @cached_property
    def _lobs(self) -> Array:
        """Seconds over the body for each pair. A flight of T is g T^2 s (1 - s) / 2 above its chord at the share s."""
        arriving, leaving = self._seen_from_seams.swapaxes(0, 1)
        top = self.skeleton.rest_positions[:, 2].max() + HEAD_ROOM + self.ball.radius
        nearer_end = np.minimum(_from_trunk(leaving)[:, None], _from_trunk(arriving))
        radii = np.minimum(BODY_RADIUS * self.skeleton.scale, NEAR_TOUCH_SHARE * nearer_end)
        squared_seconds = np.zeros((len(self.clips),) * 2)
        for share in np.linspace(0.15, 0.85, 8):
            chord = leaving[:, None] * (1 - share) + arriving[None] * share
            is_blocked = _from_trunk(chord) < radii
            needed = 2 * (top - chord[..., 2]) / (GRAVITY * share * (1 - share))
            squared_seconds = np.maximum(squared_seconds, np.where(is_blocked, needed, 0))
        return np.minimum(np.sqrt(squared_seconds), LONGEST_LOB_SECONDS)

    def arrival(self, clip: Clip) -> Array:
        """Where a juggling clip meets the ball, as seen from the body's place and heading at its entry."""
        return self._seen_from_seams[self.index[clip.name], 0]

    @cached_property
    def _seen_from_seams(self) -> Array:
        return np.array([self._ball_from_seams(clip) for clip in self.clips])

    def _ball_from_seams(self, clip: Clip) -> Array:
        """The ball as it arrives, seen from the pelvis at the entry, and as it leaves, seen from the exit: (2, 3)."""
        touch = clip.touches[0]
        seams = clip.take[list(clip.seams)]
        centres = clip.take[[touch.first, touch.last]].point(touch.joint, self.surface(clip).grip)
        facings = rot.about(rot.UP, rot.heading(seams.rotations[:, 0]))
        return rot.unrotate(facings, centres - seams.root * [1, 1, 0])

    @cached_property
    def idle_odds(self) -> Array:
        """The chance that clip b follows clip a when nothing is asked, at [a, b]."""
        own = len(self.own_clips)
        odds = np.zeros_like(self.costs)
        odds[:own, :own] = idling.idle_odds(
            self.own_clips, self.costs[:own, :own], changes_sides=self.sport == "juggle"
        )
        odds[own:, :own] = idling.seam_odds(self.costs[own:, :own])
        return odds

    @cached_property
    def costs(self) -> Array:
        def cloud(clip: Clip, first: int) -> Array:
            frames = np.minimum(first + np.array([0, SEAM_FRAMES // 2, SEAM_FRAMES]), len(clip.take) - 1)
            return clip.take[frames].positions().reshape(-1, 3)

        exits = np.array([cloud(clip, clip.exit_start) for clip in self.clips])
        entries = np.array([cloud(clip, max(clip.entry_end - BLEND_LEAD[self.sport], 0)) for clip in self.clips])
        weights = cloud_weights(np.full(2, 0.3))
        if self.sport == "juggle":
            seams = _cost_of(distances(exits, entries, np.tile(weights, 3)))
            ways = np.where(self._lobs > 0, LOB_COST, 0) + np.where(self.needs_link, NEEDS_LINK_COST, 0)
            return seams + ways + np.pad(_slowness_costs(self.own_clips), (0, self.is_spare.sum()))

        costs = np.full((len(self.clips),) * 2, np.inf)
        for hand in ("l_hand", "r_hand"):
            before = np.array([clip.touches[-1].joint == hand for clip in self.clips])
            after = np.array([clip.touches[0].joint == hand for clip in self.clips])
            holding = weights.copy()
            holding[INDEX[hand]] = HOLDING_HAND_WEIGHT
            costs[np.ix_(before, after)] = _cost_of(distances(exits[before], entries[after], np.tile(holding, 3)))
        best_exits = np.nan_to_num(costs.min(axis=1), posinf=0)
        return costs + np.maximum(best_exits - AWKWARD_COST, 0)


def _from_trunk(points: Array) -> Array:
    """Metres along the floor, for points (..., 3) as seen from the pelvis. The trunk's middle is a little ahead."""
    return abs(on_floor(points) - 0.03)


def _slowness_costs(clips: Sequence[Clip]) -> Array:
    """For each juggling clip, by how long its wind-up and its recovery take."""
    frames = [clip.exit_start - clip.entry_end - (clip.touches[0].last - clip.touches[0].first) for clip in clips]
    too_many = np.array(frames) - SLOW_SHARE * np.median(frames)
    return SLOW_COST_A_SECOND * np.maximum(too_many, 0) / FPS


def _cost_of(metres_apart: Array) -> Array:
    beyond = np.maximum(metres_apart - POOR_MATCH_METRES, 0)
    return ((metres_apart - beyond) / FAIR_MATCH_METRES) ** 2 + POOR_COST_A_METRE * beyond


def _with_mirrors(clips: list[Clip]) -> list[Clip]:
    return clips + [clip.mirrored() for clip in clips]


def _uniquely_named(clips: list[Clip]) -> list[Clip]:
    """Takes in different folders may share a name."""
    counts: dict[str, int] = {}
    named = []
    for clip in clips:
        counts[clip.name] = counts.get(clip.name, 0) + 1
        named.append(clip if counts[clip.name] == 1 else replace(clip, name=f"{clip.name}#{counts[clip.name]}"))
    return named
