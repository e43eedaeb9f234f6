"""Football juggling on the timeline: each strike is the one that physics needs to reach the next."""

from dataclasses import replace
from math import ceil
from typing import Self

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.cushions import TRUNK_JOINTS
from ball_analysis.surfaces import Surface
from ball_analysis.touches import Touch
from ball_character import Placement
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.take import Take, from_floor, on_floor
from ball_physics import flight, planner
from ball_physics.balls import Contact
from ball_physics.plan import let_fly
from ball_physics.planner import Limb
from ball_synthesis.skills.clips.library import FPS
from ball_synthesis.skills.clips.roaming import steer_home
from ball_synthesis.skills.clips.timeline import Timeline, Timing
from ball_synthesis.skills.football import turning
from ball_synthesis.skills.football.limbs import carry_higher, move_surface
from ball_synthesis.skills.game import TEE_HEIGHT, TEE_OFFSET, TEE_SECONDS

BLEND_FRAMES = (6, 90)
MOST_SAVED = 0.23
"""The share of the time between two touches that hurrying may save."""
MOST_SAVED_IN_TIME = 0.29
"""The same for a touch that has to be on a cue or a beat."""
HEIGHT_SPREAD = 0.08
LEAD = 8
"""Frames before a touch in which the limb is corrected. The ball's next flight cannot change any later."""
COMMITTED_FRAMES = 12
"""This long before a touch the leg is on its way, and no other can take over."""
FOOT_REACH = 0.22
"""Metres by which a foot may leave its swing, to play a ball that was sent to another touch."""
BODY_REACH = 0.1
"""The same for a knee or the head."""
REACH_FRAMES = 14
MOST_EXTRA_LIFT = 2.0
"""m/s that a foot which carries the ball should add to its own speed, at most. A flight that needs more is a flaw."""
WOUND_UP_LIFT = 0.9
"""It gains up to these m/s by winding up. For more it would go through the floor, so it carries the ball higher."""
DROP_HEIGHT, DROP_SPEED = 0.45, 0.6
"""The last touch sends the ball up by so many metres, and away at so many m/s, so that it comes to rest nearby."""
CLEAR_SECONDS = 0.25
"""By then the ball is clear of the foot, and is left to itself."""
HIGH_SERVE_SHARE = 0.58
"""A ball that opens play on the head or the chest falls for this share of its flight, so it starts over the body."""
LANDING_FRAMES = 3
"""A ball that is teed up is handed over this long after the foot is down."""
BEAT_LEEWAY_FRAMES = 2
"""A ball that is teed up for this skill is met this much sooner or later, to be on a beat."""
CUSHION = 0.7
"""The share of the ball's speed at which a foot gives way as it catches it for a stall,"""
MOST_EXTRA_CUSHION = 0.7
"""adding up to so many m/s to its own."""


class Juggling(Timeline):
    attention = 0.85
    lead = LEAD
    _aim: Array | None = None
    """After a cut, the ball flies on to this point, and the next clip must go to it."""
    _owed_power = 0.0
    """A clip's power sets the flight to its touch. One that took over a flight sets the next instead."""
    _strain = 0.0
    """How much the last clip asked of a limb, over what that can give."""
    _turns = 0
    """The clips in which the body has turned toward its target."""

    @property
    def usual_gap(self) -> float:
        return flight.hang_time(self.height)

    def least_gaps(self) -> Array:
        clips = self.library.clips
        holds = np.array([clip.touches[0].last - clip.touches[0].first for clip in clips])
        recoveries = np.array([clip.exit_start - clip.touches[0].last for clip in clips])
        return holds[:, None] / FPS + self._least_flights(recoveries[:, None], slice(None))

    def soonest(self) -> Array:
        library = self.library
        if not self.slots:
            openings = np.array([clip.touches[0].first for clip in library.clips])
            is_barred = library.needs_aim & ~library.needs_aim[~library.is_spare].all()
            return np.where(is_barred, np.inf, (self._exit_frame + openings) / FPS)
        left = self._touches[-1].last
        return left / FPS + self._least_flights(self._exit_frame - left, library.index[self.slots[-1].like.name])

    def _least_flights(self, recovery: Array | int, rows: slice | int) -> Array:
        """Seconds to each clip's touch from some of the library's, whose legs need `recovery` frames."""
        library = self.library
        wind_ups = np.array([clip.touches[0].first - clip.entry_end for clip in library.clips])
        hurried = (1 - MOST_SAVED_IN_TIME) * (recovery + BLEND_FRAMES[0] + wind_ups)
        frames = np.ceil(np.maximum(hurried, library.least_flights[rows] * FPS))
        return np.where(library.needs_link[rows], np.inf, frames / FPS)

    @property
    def hand_over_seconds(self) -> float:
        """The flight of a ball that is teed up. It is the same from every clip, so that a cue can be planned for."""
        recovery = np.median([clip.exit_start - clip.touches[0].last for clip in self.library.own_clips])
        seconds = TEE_SECONDS + ceil(recovery + LANDING_FRAMES + 1) / FPS
        return ceil(seconds / self.beat) * self.beat if self.beat else seconds

    def turns_left(self) -> int:
        if self.target is None or not self.slots or self._turns >= turning.MOST_TURNS:
            return 0
        return turning.turns_to(self._from(self._exit_frame)[:1], self.target)

    def receive(self) -> None:
        """The next clip is to meet the ball on the flight that the opening clip's last contact began."""
        self._aimed = self.slots[-1].like
        height = self.library.arrival(self._aimed)[2]
        self._aim = self._ball_at(round(flight.time_down_to(self.contacts[-1], height) * FPS))
        self.is_receiving = True

    def can_reach(self, clip: Clip) -> bool:
        touch = clip.touches[0]
        if self._aim is None:
            return True
        centre, frame = self._meeting(clip)
        miss = rot.norm(self._ball_at(frame) - centre)
        quickest = (1 - MOST_SAVED) * (BLEND_FRAMES[0] + touch.first - clip.entry_end)
        return bool(touch.first == touch.last and miss < _reach_of(touch) and frame - self._exit_frame >= quickest)

    def _longer(self, clip: Clip, power: float, lands: float | None) -> Self:
        longer = self._branch()
        if lands is None:
            longer.append(clip, power)
            return longer
        frames = round(lands * FPS) - self._exit_frame - (clip.touches[0].first - clip.entry_end)
        blend = max(frames, BLEND_FRAMES[0]) if self.slots else frames
        longer.append(clip, power, Timing(blend, blend - frames))
        longer.rise_ratio = 1.0
        return longer

    def _steer(self, motion: Take, clip: Clip, blend: int) -> None:
        if self.target is None or self.is_receiving:
            super()._steer(motion, clip, blend)
            return
        if not self.library.travels:
            heading = float(rot.heading(motion.rotations[-1, 0]))
            steer_home(motion, self.area, Placement(self.home.place, heading), travels=False)
        self._turns += turning.turn_toward(motion, clip, blend, self.target)
        self.home = Placement(self.home.place, float(rot.heading(motion.rotations[-1, 0])))

    def _timing(self, clip: Clip, power: float, random: np.random.Generator) -> Timing:
        """The stand is shortened or stretched until the ball goes as high as wanted, or over the head if it must.

        Where the shortest stand is still too long, the legs hurry.
        """
        wind_up = clip.touches[0].first - clip.entry_end
        if self._aim is not None:
            self._owed_power = power
            return _fitted(self._meeting(clip)[1] - self._exit_frame, wind_up)
        power = max(power, self._owed_power)
        self._owed_power = 0.0
        wanted = flight.hang_time(self.height * power * random.uniform(1 - HEIGHT_SPREAD, 1 + HEIGHT_SPREAD))
        seconds = max(wanted, self.library.least_flight(self.slots[-1].like, clip))
        moving = self._exit_frame - self._touches[-1].last + wind_up
        timing = _fitted(round(seconds * FPS), moving)
        reached = (moving + timing.blend - timing.saved) / FPS
        shortest, longest = sorted([wanted, flight.hang_time(self.height)])
        fair = np.clip(reached, shortest, longest)
        self.rise_ratio = float(reached / fair) ** 2
        return timing

    def _play(self, clip: Clip, touches: list[Touch], power: float) -> None:
        touch = touches[0]
        surface = self.library.surface(clip)
        target = self._limb(touch.first, touch.joint, surface).centre
        self._strain = 0.0
        if self._aim is not None:
            self._reach_for(touch, surface, self._ball_at(touch.first) - target)
        elif self._touches:
            self._send_last(target, touch.first)
        else:
            arrives = touch.first / FPS
            least_fall = HIGH_SERVE_SHARE * arrives if touch.joint in TRUNK_JOINTS else 0.0
            self.contacts.append(planner.serve(target, arrives, max(self.usual_gap / 2, least_fall)))
        if touch.first < touch.last:
            self._cushion(touch, surface)
        self._aim = None
        self.is_receiving = False
        self.landed = touch.first / FPS
        self._touches.append(touch)
        self._surface = surface
        self.contacts += self._meet(touch, surface)

    def _flaw(self, first: int, centres: Array) -> float:
        return max(super()._flaw(first, centres), self._strain)

    def _take_back(self, frame: int) -> int | None:
        """That can be done until the leg swings. The ball keeps its flight."""
        touch = self._touches[-1]
        if touch.first < touch.last or frame > touch.first - COMMITTED_FRAMES:
            return None
        self._aim = self.contacts.pop().centre
        self._aimed = self.slots[-1].clip
        del self._touches[-1]
        return frame + BLEND_FRAMES[0]

    def _ball_at(self, frame: int) -> Array:
        """On its flight from the last contact."""
        last = self.contacts[-1]
        return flight.fly(last.centre, last.velocity, frame / FPS - last.time)

    def _meeting(self, clip: Clip) -> tuple[Array, int]:
        """About where a clip would meet the ball in place of the one that was cut, and when the ball is that low."""
        facing = rot.about(rot.UP, rot.heading(self._from(self._exit_frame).rotations[0, 0]))
        difference = self.library.arrival(clip) - self.library.arrival(self._aimed)
        centre = self._aim + rot.rotate(facing, difference)
        frame = round(flight.time_down_to(self.contacts[-1], centre[2]) * FPS)
        on_beat = round(round(frame / FPS / self.beat) * self.beat * FPS) if self.beat else frame
        return centre, on_beat if abs(on_beat - frame) <= BEAT_LEEWAY_FRAMES else frame

    def _cushion(self, touch: Touch, surface: Surface) -> None:
        """A foot that catches the ball goes with it."""
        falling = flight.arrival(self.contacts[-1], touch.first / FPS)[0]
        lacking = CUSHION * falling[2] - self._limb(touch.first, touch.joint, surface).velocity[2]
        extra = rot.UP * np.clip(lacking, -MOST_EXTRA_CUSHION, 0)
        self._correct(replace(touch, last=touch.first), surface, rot.IDENTITY, extra)

    def _reach_for(self, touch: Touch, surface: Surface, miss: Array) -> None:
        """Bend the swing of a limb, so that it meets a ball which it would miss by a vector."""
        first = max(touch.first - REACH_FRAMES, self._settled_frame)
        motion = self._from(first)[: touch.last + REACH_FRAMES + 1 - first]
        share = curves.bump(first + np.arange(len(motion)), first, touch.first, touch.last + REACH_FRAMES)
        move_surface(motion, touch.joint, surface, np.outer(share, miss), np.tile(rot.IDENTITY, (len(motion), 1)))
        self._strain = float(rot.norm(miss)) / _reach_of(touch)

    def leave_from(self, surface: Surface) -> None:
        """Say where on the limb the ball of the opening clip's last touch lies as it leaves."""
        self._surface = surface
        touch = self._touches[-1]
        self.contacts.append(self._sent_straight_up(self.contacts[-1], touch, surface))

    def _let_go(self) -> None:
        touch = self._touches[-1]
        centre = self._limb(touch.last, touch.joint, self._surface).centre
        frames = round(flight.hang_time(DROP_HEIGHT) * FPS)
        self._send_last(
            centre + self._away_from_body(touch.last, centre) * DROP_SPEED * frames / FPS, touch.last + frames
        )
        self.contacts.append(let_fly(self.contacts[-1], self.contacts[-1].time + CLEAR_SECONDS))

    def _pass_on(self, at: float | None) -> int:
        """The last touch tees the ball up."""
        last_frame = min(self._exit_frame + LANDING_FRAMES, self.last_frame)
        earliest = max(self.landed + self.hand_over_seconds, last_frame / FPS + TEE_SECONDS)
        if self.beat:
            earliest = ceil((earliest - 1 / FPS) / self.beat) * self.beat
        stand = self._from(last_frame)
        ahead = TEE_OFFSET * stand.skeleton.scale * np.exp(1j * rot.heading(stand.rotations[0, 0]))
        tee = from_floor(on_floor(stand.root[0]) + ahead) + rot.UP * TEE_HEIGHT
        self._send_last(tee, round(max(earliest, at or 0.0) * FPS))
        return last_frame

    def _send_last(self, target: Array, arrives: int) -> None:
        """The last touch was only a meeting so far. Now it is known where the ball must be, and at which frame."""
        self.contacts.pop()
        self.contacts.append(self._send(self._touches[-1], self._surface, target, arrives))

    def _sent_straight_up(self, caught: Contact, touch: Touch, surface: Surface) -> Contact:
        limb = self._limb(touch.last, touch.joint, surface)
        return planner.release(caught, touch.last / FPS, limb, self._upward(), np.zeros(3))

    def _upward(self) -> Array:
        return flight.launch_velocity(np.zeros(3), np.zeros(3), flight.hang_time(self.height))

    def _limb(self, frame: int, joint: str, surface: Surface) -> Limb:
        return Limb(self._take, frame - self._first_frame, joint, surface.grip)

    def _meet(self, touch: Touch, surface: Surface) -> list[Contact]:
        """A touch's contacts, with the ball sent straight up until its next target is known."""
        last = self.contacts[-1]
        limb = self._limb(touch.last, touch.joint, surface)
        if touch.first == touch.last:
            struck = planner.strike(self.ball, last, touch.last / FPS, limb, self._upward())
            return [replace(struck, joint=surface.nearest)]
        caught = planner.catch(last, touch.first / FPS, self._limb(touch.first, touch.joint, surface))
        return [caught, self._sent_straight_up(caught, touch, surface)]

    def _send(self, touch: Touch, surface: Surface, target: Array, arrives: int) -> Contact:
        """Turn and hasten the limb, about the ball, so that it sends the ball to the target."""
        time = touch.last / FPS
        limb = self._limb(touch.last, touch.joint, surface)
        velocity = flight.launch_velocity(limb.centre, target, arrives / FPS - time)
        if touch.first < touch.last:
            self._strain = float(rot.norm(velocity - limb.velocity)) / MOST_EXTRA_LIFT
            if (lacking := velocity[2] - limb.velocity[2] - WOUND_UP_LIFT) > 0:
                carry_higher(self._from(touch.last - LEAD), touch.joint, LEAD, lacking)
                limb = self._limb(touch.last, touch.joint, surface)
                velocity = flight.launch_velocity(limb.centre, target, arrives / FPS - time)
            self._correct(touch, surface, rot.IDENTITY, velocity - limb.velocity)
            return planner.release(
                self.contacts[-1], time, self._limb(touch.last, touch.joint, surface), velocity, np.zeros(3)
            )
        needed = planner.strike(self.ball, self.contacts[-1], time, limb, velocity)
        turn = rot.between(rot.rotate(limb.rotation, surface.normal), needed.normal)
        # Turning the limb about the ball's centre leaves that point's speed as it was.
        self._correct(touch, surface, turn, needed.limb_velocity - limb.velocity)
        return replace(
            needed, joint=surface.nearest, limb_velocity=self._limb(touch.last, touch.joint, surface).velocity
        )

    def _correct(self, touch: Touch, surface: Surface, turn: Array, extra_velocity: Array) -> None:
        first = max(touch.last - LEAD, self._first_frame)
        motion = self._from(first)[: touch.last + LEAD + 1 - first]
        frames = np.arange(len(motion)) + first - touch.last
        share = curves.bump(frames, -LEAD, 0, LEAD)
        shift = curves.push(frames, LEAD)[:, None] / curves.push(np.ones(1), LEAD) * extra_velocity / FPS
        turns = rot.blend(rot.IDENTITY, turn, share)
        if ik.ends_limb(touch.joint):
            move_surface(motion, touch.joint, surface, shift, turns)
            return

        # A knee or head is rounded, so it meets the ball a little to one side instead, and then closes the gap.
        limb = self._limb(touch.last, touch.joint, surface)
        normal = rot.rotate(limb.rotation, surface.normal)
        shift += np.outer(share, normal - rot.rotate(turn, normal)) * surface.distance
        move_surface(motion, touch.joint, surface, shift, turns)
        body = body_of(motion.skeleton)
        gaps, nearest = body.gaps(body.axes(self._from(touch.last)[:1])[0], limb.centre)
        closing = rot.unit(limb.centre - nearest[gaps.argmin()]) * (gaps.min() - self.ball.radius)
        move_surface(motion, touch.joint, surface, np.outer(share, closing), turns)


def _fitted(frames: int, moving: int) -> Timing:
    """The timing that comes nearest to lasting so many frames, if the legs need `moving` of them unhurried."""
    blend = int(np.clip(frames - moving, *BLEND_FRAMES))
    return Timing(blend, int(np.clip(moving + blend - frames, 0, MOST_SAVED * (moving + blend))))


def _reach_of(touch: Touch) -> float:
    return FOOT_REACH if ik.ends_limb(touch.joint) else BODY_REACH
