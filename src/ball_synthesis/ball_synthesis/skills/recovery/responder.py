"""One response, from the blow until the avatar stands again."""

from math import exp, sin, sqrt

import numpy as np

from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.mass import GRAVITY, centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES
from ball_motion.take import Take, on_floor
from ball_physics.anatomy import USUAL_KG
from ball_physics.articulated import BLOW_SECONDS, ArticulatedBody, within_ranges
from ball_physics.balance import Balancer, room, support
from ball_synthesis.skills.recovery.easing import eased_in, handed_over, planted_like, way_home
from ball_synthesis.skills.recovery.reactions import Reactions
from ball_synthesis.skills.recovery.rising import rise_from

FPS = 60.0
HARDEST = 1000.0
FALLING_SPEED = 2.3
"""m/s of the whole body, from which no steps save it."""
STANDING_SHARE = 0.8
"""Of the capture-point limit. A harder push is met by steps."""
FLINCH_SPEED = 0.2
LONGEST_STAGE = 4.0
_ALIASES = {"torso": "chest", "belly": "spine", "hips": "pelvis"} | {f"{s}_foot": f"{s}_ankle" for s in SIDES}


def check_push(joint: str, impulse: Array) -> str:
    """Gives the joint's own name."""
    name = joint.strip().lower().replace("left_", "l_").replace("right_", "r_") or "chest"
    if (name := _ALIASES.get(name, name)) not in INDEX:
        raise UnknownNameError("body part", joint[:60], JOINTS)
    if not abs(impulse).max() <= HARDEST or rot.norm(impulse) > HARDEST:
        raise BallError(
            f"an impulse of over {HARDEST:.0f} N s is no push, nor is one that is not a number; a shove is about 50"
        )
    return name


def _above_floor(take: Take) -> Take:
    take.root[:, 2] += np.maximum(0.01 - take.positions()[..., 2].min(axis=1), 0)
    return take


class Responder:
    """`stage` is passive, active, step, fall, rise, return or flinch, and empty when there is no response.

    Give `watch` every pose that is shown, so that a push finds the body moving as it was.
    """

    def __init__(self, reactions: Reactions | None = None, kilograms: float = USUAL_KG) -> None:
        self.reactions, self.kilograms, self.stage = reactions or Reactions(), kilograms, ""
        self.point, self.impulse = np.zeros(3), np.zeros(3)
        self.home: Take | None = None
        self._seen: list[tuple[float, Take]] = []
        self._body: ArticulatedBody | None = None
        self._began, self._then = 0.0, ""

    def body(self, pose: Take) -> ArticulatedBody:
        if not self._body or self._body.skeleton is not pose.skeleton:
            self._body = ArticulatedBody(pose.skeleton, self.kilograms)
        return self._body

    def watch(self, time: float, pose: Take) -> None:
        if self._seen and time < self._seen[-1][0]:
            self._seen = []  # Time has started again, so the last pose says nothing of the body's speed.
        if not self._seen or time - self._seen[-1][0] >= 0.004:
            self._seen = [*self._seen[-1:], (time, pose)]

    def push(self, joint: str, impulse: Array, *, busy: bool = False) -> None:
        """At the last pose seen. A light push to someone who is `busy`, or on the move, is only a flinch."""
        joint, (earlier, before), (time, pose) = check_push(joint, impulse), self._seen[0], self._seen[-1]
        seconds, body = max(time - earlier, 1e-3), self.body(pose)
        centre = centre_of_mass(pose.positions())[0]
        velocity = complex(on_floor(centre - centre_of_mass(before.positions())[0])) / seconds
        self.point, self.impulse, gain = pose.position(joint)[0], impulse, complex(on_floor(impulse)) / self.kilograms
        if self.stage == "fall":
            return body.strike(joint, impulse)
        standing = (
            feet.sole_heights(pose, pose.positions()).max() < 0.02 and abs(velocity) < 0.25 and self.stage != "rise"
        )
        if (
            (busy or not standing)
            and self.stage in ("", "flinch")
            and rot.norm(impulse) < FLINCH_SPEED * self.kilograms
        ):
            self.stage, self._began = "flinch", time
            return None
        if self.stage not in ("passive", "active"):
            body.place(pose, before, seconds)
            self._balancer, self._began, self._stood = Balancer(body), time, pose
        self._balancer.push(joint, impulse)
        speed, upright = abs(velocity + gain), pose.root[0, 2] > 0.55 * pose.skeleton.scale
        limit = sqrt(GRAVITY / max(centre[2], 0.1)) * room(
            support(body.corners(pose)), complex(on_floor(centre)), (velocity + gain + 1e-9) / (speed + 1e-9)
        )
        falls = (
            rot.norm(impulse) / self.kilograms > FALLING_SPEED
            or speed > 2 * FALLING_SPEED
            or not upright
            or pose.position("head")[0, 2] < pose.root[0, 2]
        )
        self._then = "fall" if falls else "active" if standing and speed < STANDING_SHARE * limit else "step"
        self.stage, self._pushed = "passive", time
        return None

    def flinched(self, time: float, pose: Take) -> Take:
        """The trunk gives a little, and springs back."""
        since, pose = time - self._began, pose.copy()
        lean = (
            rot.cross(rot.UP, self.impulse)
            / self.kilograms
            * 1.5
            * exp(-6 * since)
            * sin(9 * since)
            * float(curves.ease(since / BLOW_SECONDS))
        )
        ik.turn_joint(pose, "spine", rot.from_rotvec(lean[None]))
        self.stage = "flinch" if since < 1 else ""
        return pose

    def pose(self, time: float) -> Take:
        if self.stage in ("passive", "active", "fall"):
            return self._simulated(time)
        frame = (time - self._began) * FPS
        pose = self._playing.at(np.array([frame]))
        # A rise keeps to the ranges by itself: it takes the arms through the gimbal lock of the body's hinges.
        pose = _above_floor(pose if self.stage == "rise" else within_ranges(pose))
        if frame >= len(self._playing) - 1:
            self._stand(time, pose)
        return pose

    def _simulated(self, time: float) -> Take:
        balancer, body = self._balancer, self._balancer.body
        balancer.advance(time - self._began, limp=self.stage == "fall")
        pose, since = _above_floor(within_ranges(body.pose())), time - self._pushed
        off = (balancer.capture_point - balancer.middle)[:2]
        if self.stage == "passive" and not balancer.passive:
            self.stage = self._then
        elif self.stage == "active":
            outside = (
                room(
                    support(body.corners(pose) * [1, 1, 0]),
                    complex(*balancer.middle[:2]),
                    complex(np.exp(1j * np.arctan2(off[1], off[0]))),
                )
                < rot.norm(off) - 0.06
            )
            if outside:
                self.stage = "step"
            elif since > LONGEST_STAGE or (since > 0.8 and rot.norm(balancer.velocity) < 0.03 and rot.norm(off) < 0.04):
                self._stand(time, pose)
        elif self.stage == "fall" and (since > LONGEST_STAGE or (since > 1.3 and abs(body.parts()[1]).max() < 0.15)):
            self._play("rise", time, rise_from(pose))
        if self.stage == "step":
            earlier, before = self._seen[-1]
            before = pose.blended(before, np.array([min(1 / FPS / max(time - earlier, 1e-3), 4)]))
            reaction = self.reactions.bent(pose, complex(on_floor(balancer.velocity)) + 1e-6)
            self._play(
                "step", time, handed_over(planted_like(reaction, eased_in(reaction, pose, before, 20)), pose, before)
            )
        return pose

    def _stand(self, time: float, pose: Take) -> None:
        """Step back to the `home` pose. With none, a body that kept its feet goes back to the pose that it had."""
        home = self.home or (self._stood if self.stage == "active" else None)
        if home is None or self.stage == "return":
            self.stage = ""
            return
        self._play("return", time, way_home(pose, home))

    def _play(self, stage: str, time: float, take: Take) -> None:
        self.stage, self._began, self._playing = stage, time, take
