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
from ball_physics.planner import Limb
from ball_synthesis.skills.clips.library import FPS
from ball_synthesis.skills.clips.timeline import LEAD, Timeline

BLEND_FRAMES = (10, 80)
HEIGHT_SPREAD = 0.12


class Juggling(Timeline):
    attention = 0.8

    def _blend_frames(self, clip: Clip, power: float, random: np.random.Generator) -> int:
        """The stand is shortened or stretched until the ball goes as high as wanted, or over the head if it must."""
        wanted = flight.hang_time(self.height * power * random.uniform(1 - HEIGHT_SPREAD, 1 + HEIGHT_SPREAD))
        seconds = max(wanted, self.library.lob_seconds(self.slots[-1].clip, clip))
        moving = self._exit_frame - self._touches[-1].last + clip.touches[0].first - clip.entry_end
        frames = int(np.clip(round(seconds * FPS) - moving, *BLEND_FRAMES))
        self.rise_ratio = ((frames + moving) / FPS / wanted) ** 2
        return frames

    def _play(self, clip: Clip, touches: list[Touch], power: float) -> None:
        touch = touches[0]
        target = self._limb(touch.first, touch.joint, self.library.surface(clip)).centre
        if self._touches:
            # The last touch was only a meeting so far: now it is known where the ball must go.
            self.contacts.pop()
            last = self._touches[-1]
            self.contacts.append(self._send(last, self.library.surface(self.slots[-1].clip), target, touch.first))
        else:
            self.contacts.append(planner.serve(target, touch.first / FPS, flight.hang_time(self.height) / 2))
        self._touches.append(touch)
        self.contacts += self._meet(touch, self.library.surface(clip))

    def _limb(self, frame: int, joint: str, surface: Surface) -> Limb:
        return Limb(self._take, frame - self._first_frame, joint, surface.grip)

    def _meet(self, touch: Touch, surface: Surface) -> list[Contact]:
        """A touch's contacts, with the ball sent straight up until its next target is known."""
        last, limb = self.contacts[-1], self._limb(touch.last, touch.joint, surface)
        upward = rot.UP * flight.launch_velocity(limb.centre, limb.centre, flight.hang_time(self.height))
        if touch.first == touch.last:
            return [replace(planner.strike(self.ball, last, touch.last / FPS, limb, upward), joint=surface.nearest)]
        caught = planner.catch(last, touch.first / FPS, self._limb(touch.first, touch.joint, surface))
        return [caught, planner.release(caught, touch.last / FPS, limb, upward, np.zeros(3))]

    def _send(self, touch: Touch, surface: Surface, target: Array, arrives: int) -> Contact:
        """Turn and hasten the limb, about the ball, so that it sends the ball to the target."""
        time, limb = touch.last / FPS, self._limb(touch.last, touch.joint, surface)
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
