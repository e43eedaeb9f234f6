"""Football juggling on the timeline: each strike is the one that physics needs to reach the next."""

from dataclasses import replace

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.surfaces import Surface
from ball_analysis.touches import Touch
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_physics import flight, planner
from ball_physics.balls import Contact
from ball_physics.plan import let_fly
from ball_physics.planner import Limb
from ball_synthesis.skills.clips.library import FPS
from ball_synthesis.skills.clips.timeline import LEAD, Timeline

BLEND_FRAMES = (10, 80)
HEIGHT_SPREAD = 0.12
DROP_HEIGHT, DROP_SPEED = 0.45, 0.6
"""The last touch sends the ball up by so many metres, and away at so many m/s, so that it comes to rest nearby."""
CLEAR_SECONDS = 0.25
"""By then the ball is clear of the foot, and is left to itself."""


class Juggling(Timeline):
    attention = 0.8

    def _blend_frames(self, clip: Clip, power: float, random: np.random.Generator) -> int:
        """The stand is shortened or stretched until the ball goes as high as wanted, or over the head if it must."""
        wanted = flight.hang_time(self.height * power * random.uniform(1 - HEIGHT_SPREAD, 1 + HEIGHT_SPREAD))
        seconds = max(wanted, self.library.lob_seconds(self.slots[-1].like, clip))
        moving = self._exit_frame - self._touches[-1].last + clip.touches[0].first - clip.entry_end
        frames = int(np.clip(round(seconds * FPS) - moving, *BLEND_FRAMES))
        self.rise_ratio = ((frames + moving) / FPS / wanted) ** 2
        return frames

    def _play(self, clip: Clip, touches: list[Touch], power: float) -> None:
        touch = touches[0]
        surface = self.library.surface(clip)
        target = self._limb(touch.first, touch.joint, surface).centre
        if self._touches:
            self._send_last(target, touch.first)
        else:
            self.contacts.append(planner.serve(target, touch.first / FPS, flight.hang_time(self.height) / 2))
        self._touches.append(touch)
        self._surface = surface
        self.contacts += self._meet(touch, surface)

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
        if ik.ends_limb(touch.joint):
            pivot = motion.point(touch.joint, surface.grip)
            ik.move_limb(motion, touch.joint, shift, turn=rot.blend(rot.IDENTITY, turn, share), about=pivot)
            return
        # A knee or head is round, so the whole body moves instead, and planted feet stay.
        normal = rot.rotate(self._limb(touch.last, touch.joint, surface).rotation, surface.normal)
        shift += (normal - rot.rotate(turn, normal)) * surface.distance * share[:, None]
        motion.root[:] += shift
        for side in SIDES:
            if not touch.joint.startswith(f"{side}_"):
                ik.move_limb(motion, f"{side}_ankle", -shift)
