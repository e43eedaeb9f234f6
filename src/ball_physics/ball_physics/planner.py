"""Writing a plan of contacts, one after another, for a body whose motion is known."""

from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Ball, Contact, Kind

__all__ = ["Limb", "catch", "release", "serve", "strike"]


class Limb:
    """Where a joint would touch a ball, at one frame of a take.

    `grip` is the ball's centre in the joint's frame, in metres. `centre` and `velocity` are that point's in the world,
    and `rotation` is the joint's.
    """

    def __init__(self, take: Take, frame: int, joint: str, grip: Array) -> None:
        first = max(frame - 1, 0)
        last = min(frame + 1, len(take) - 1)
        track = take[first : last + 1].point(joint, grip)
        self.joint = joint
        self.grip = grip
        self.centre = track[frame - first]
        self.velocity = (track[-1] - track[0]) * take.fps / max(last - first, 1)
        self.rotation = take.rotations[frame, INDEX[joint]].copy()


def serve(centre: Array, time: float, fall: float) -> Contact:
    """Plan a ball that is in the air at time 0, and comes down on `centre` at `time` after `fall` seconds or more."""
    fall = max(fall, time / 2)
    apex = centre + rot.UP * (GRAVITY * fall**2 / 2)
    start = flight.fly(apex, np.zeros(3), fall - time)
    return Contact(Kind.SERVE, 0.0, "", start, velocity=rot.UP * GRAVITY * (time - fall))


def catch(last: Contact | None, time: float, limb: Limb) -> Contact:
    """Plan a catch, after which the ball moves with the limb. It keeps the rotation that it has from `last`."""
    rotation = flight.arrival(last, time)[1] if last else rot.IDENTITY
    return Contact(
        Kind.CATCH,
        time,
        limb.joint,
        limb.centre,
        rotation,
        velocity=limb.velocity,
        normal=rot.rotate(limb.rotation, rot.unit(limb.grip)),
        limb_velocity=limb.velocity,
        grip=limb.grip,
        grip_rotation=rot.multiply(rot.inverse(limb.rotation), rotation),
    )


def release(caught: Contact, time: float, limb: Limb, velocity: Array, spin: Array) -> Contact:
    """Plan the throw of a ball that was caught, with a velocity in m/s and a spin in rad/s, in the world."""
    return replace(
        catch(None, time, limb),
        kind=Kind.RELEASE,
        rotation=rot.multiply(limb.rotation, caught.grip_rotation),
        velocity=velocity,
        spin=spin,
        grip_rotation=caught.grip_rotation,
    )


def strike(ball: Ball, last: Contact, time: float, limb: Limb, velocity: Array) -> Contact:
    """Plan the strike that sends an arriving ball off at `velocity`. Its `limb_velocity` is what the limb needs."""
    before, rotation = flight.arrival(last, time)
    solved = flight.solve_strike(ball, before, velocity, last.spin, limb.velocity)
    return Contact(
        Kind.STRIKE,
        time,
        limb.joint,
        flight.fly(last.centre, last.velocity, time - last.time),
        rotation,
        velocity=velocity,
        spin=solved.spin,
        normal=solved.normal,
        limb_velocity=solved.limb_velocity,
    )


def bounce_pass(
    ball: Ball, start: Array, end: Array, seconds: float, aside: Array | None = None
) -> tuple[Array, Array, float]:
    """Return the velocity, spin and seconds to the floor of a ball that goes from `start` to `end` by one bounce.

    `aside` moves the bounce along the floor, off the straight line; the spin then brings the ball back.
    """
    fall = flight.time_to_floor(start[2] - ball.radius, end[2] - ball.radius, seconds, ball.restitution)
    bounce = flight.floor_point(ball, start, end, fall, seconds)
    if aside is not None:
        bounce += aside
    velocity = flight.launch_velocity(start, bounce, fall)
    spin = flight.spin_for_bounce(ball, velocity, (end - bounce) / (seconds - fall))
    return velocity, spin, fall


def dribble(
    ball: Ball, caught: Contact, time: float, hand: Limb, seconds: float, catcher: Limb, aside: Array
) -> list[Contact]:
    """Plan the release at `time` of a ball that was caught, its bounce, and its catch so many seconds later."""
    velocity, spin, fall = bounce_pass(ball, hand.centre, catcher.centre, seconds, aside)
    let_go = release(caught, time, hand, velocity, spin)
    bounce = flight.bounce(ball, let_go, time + fall)
    return [let_go, bounce, catch(bounce, time + seconds, catcher)]
