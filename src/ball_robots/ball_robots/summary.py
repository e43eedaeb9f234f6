"""What a robot was taken for, in sentences that its user can check."""

import numpy as np

from ball_motion.urdf import Urdf
from ball_robots.anatomy import Anatomy
from ball_robots.humanoid import Humanoid
from ball_robots.limbs import Limb
from ball_robots.single_arm import SingleArm
from ball_robots.two_arms import TwoArms

MOST_NAMES = 4


def summarize(urdf: Urdf, anatomy: Anatomy | None, body: Humanoid | TwoArms | SingleArm) -> list[str]:
    solved = [urdf.names[index] for index in body.solver.free]
    if isinstance(body, SingleArm):
        sentences = _single_arm(body, solved)
        carrying = urdf.chain(body.tool)
    else:
        assert anatomy
        sentences = _limbed(anatomy, is_whole_body=isinstance(body, Humanoid))
        carrying = urdf.chain(anatomy.chest)

    angles = dict(zip(urdf.names, body.solver.all_angles))
    lifts = [joint.name for joint in carrying if joint.kind == "prismatic" and joint.name not in solved]
    sentences += [f"The lift {name} stays at {angles[name]:.2f} m." for name in lifts]
    still = [joint.name for joint in urdf.moving if joint.name not in solved + lifts and not joint.mimic]
    if still:
        more = f" and {len(still) - MOST_NAMES} more" if len(still) > MOST_NAMES else ""
        sentences.append(f"These joints stay still: {', '.join(still[:MOST_NAMES])}{more}.")
    return sentences


def _single_arm(arm: SingleArm, joints: list[str]) -> list[str]:
    low, high = (np.round(corner, 2).tolist() for corner in arm.workspace + 0.0)
    hand = "left" if arm.hand.startswith("l") else "right"
    return [
        f"It is a single arm of {len(joints)} joints, from {joints[0]} to {joints[-1]}.",
        f"Its tool, {arm.tool}, follows the {hand} hand within the box from {low} to {high}.",
    ]


def _limbed(anatomy: Anatomy, *, is_whole_body: bool) -> list[str]:
    forward, _, up = (_axis_name(axis) for axis in anatomy.facing.T)
    kind = "a humanoid" if is_whole_body else "two arms on a base that stays still"
    sentences = [f"It is {kind}. In its root link it faces {forward}, with {up} up."]
    if is_whole_body:
        sentences += [_limb(f"{side} leg", "knee", leg) for side, leg in zip(("left", "right"), anatomy.legs)]
    return sentences + [_limb(f"{side} arm", "elbow", arm) for side, arm in zip(("left", "right"), anatomy.arms)]


def _limb(name: str, middle: str, limb: Limb) -> str:
    kept = ", which is kept to one side" if limb.bends_both_ways else ""
    return f"The {name} has {len(limb.joints)} joints and ends at {limb.end}. Its {middle} is {limb.middle.name}{kept}."


def _axis_name(direction: np.ndarray) -> str:
    axis = abs(direction).argmax()
    return ("+" if direction[axis] > 0 else "-") + "xyz"[axis]
