"""A humanoid's model with the frames that its controller steers. Side 0 is the left."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_physics.balls import Ball
from ball_robots.anatomy import Anatomy
from ball_robots.keepup.control.model import Model, Residual, rotation_error
from ball_robots.keepup.feet import measure_foot
from ball_robots.keepup.player import Player

SIDES = ("left", "right")
OUTWARD = (1.0, -1.0)
"""The sign of y on each side."""
STANDING_SHARE = 0.96
"""Of a straight leg's length, as it stands."""
FIRST_KNEE_BEND = 0.5
LEAST_KNEE_BEND = 0.25
"""Radians. A straighter knee cannot move its foot along the leg."""
HAND_PLACE = np.array([0.2, 0.55, -0.7])
"""Forward, outward and up from the shoulder, in arm lengths. The arms are held out, clear of the ball and the hips."""
STEEPEST_INSTEP = 0.7
"""Radians. No ankle levels more."""
STANDING_ROUNDS = 40
POSTURE_WEIGHT, HAND_WEIGHT = 0.01, 0.1


class Biped:
    """The frames `pelvis`, `chest` and `soles` are level and face ahead when it stands.

    Each of `strikers` is where the centre of a ball on the instep is, with z along the instep's normal.
    `standing` is its `q` at rest at the origin, facing x. Lengths are in metres.
    """

    def __init__(self, player: Player, anatomy: Anatomy, ball: Ball) -> None:
        urdf = player.urdf
        self.model = model = Model(player)
        self.feet = [measure_foot(urdf, leg.end, anatomy.facing) for leg in anatomy.legs]
        if min(foot.normal[2] for foot in self.feet) < np.cos(STEEPEST_INSTEP):
            raise BallError(f"{urdf.name}: its feet have no instep flat enough to strike with; use another robot")
        self.leg_joints = {joint.name for leg in anatomy.legs for joint in leg.joints}
        self.ankles = [[model.names.index(joint.name) for joint in leg.joints[-2:]] for leg in anatomy.legs]
        self.soles = [model.add_frame(foot.link, foot.sole_to_link) for foot in self.feet]
        self.strikers = []
        for foot in self.feet:
            striker_to_sole = np.eye(4)
            striker_to_sole[:3, :3] = rot.to_matrix(rot.between(rot.UP, foot.normal))
            striker_to_sole[:3, 3] = foot.instep + ball.radius * foot.normal
            self.strikers.append(model.add_frame(foot.link, foot.sole_to_link @ striker_to_sole))

        poses = urdf.link_poses(np.zeros(len(urdf.moving)))

        def level_frame(link: str, origin: Array) -> int:
            level_to_root = np.eye(4)
            level_to_root[:3, :3] = anatomy.facing
            level_to_root[:3, 3] = origin
            return model.add_frame(link, np.linalg.inv(poses[link]) @ level_to_root)

        hips = [poses[leg.joints[0].child][:3, 3] for leg in anatomy.legs]
        self.pelvis = level_frame(anatomy.pelvis, np.mean(hips, axis=0))
        self.chest = level_frame(anatomy.chest, poses[anatomy.chest][:3, 3])
        self._hands = [model.add_frame(arm.end, np.eye(4)) for arm in anatomy.arms]
        self._shoulders = [model.add_frame(arm.joints[0].child, np.eye(4)) for arm in anatomy.arms]
        self._arm_lengths = [
            float(rot.norm(np.diff([poses[joint.child][:3, 3] for joint in arm.joints], axis=0)).sum())
            for arm in anatomy.arms
        ]

        soles = [anatomy.facing.T @ (poses[foot.link] @ foot.sole_to_link)[:3, 3] for foot in self.feet]
        self.stance_width = float(soles[0][1] - soles[1][1])
        self.leg_length = float(hips[0][2] - soles[0][2])
        self.hip_height = STANDING_SHARE * self.leg_length
        self.standing = self._stand(player, anatomy)

    def _stand(self, player: Player, anatomy: Anatomy) -> Array:
        model = self.model
        posture = player.rest[player.driven][model.order]
        for leg in anatomy.legs:
            knee = model.names.index(leg.middle.name)
            posture[knee] = leg.straight + leg.bend * FIRST_KNEE_BEND
            model.ranges[0 if leg.bend > 0 else 1, knee] = leg.straight + leg.bend * LEAST_KNEE_BEND
        model.place(np.concatenate([rot.UP * self.hip_height, rot.from_matrix(anatomy.facing.T), posture]))
        for _ in range(STANDING_ROUNDS):
            model.ik_step([*self._standing_residuals(), model.posture_residual(posture, POSTURE_WEIGHT)])
        return model.q

    def _standing_residuals(self) -> list[Residual]:
        model = self.model
        centre_of_mass, _, _ = model.centre_of_mass()
        pelvis, _ = model.pose(self.pelvis)
        residuals = [
            Residual(model.centre_of_mass_jacobian()[:2], -centre_of_mass[:2]),
            Residual(model.jacobian(self.pelvis)[2:3], self.hip_height - pelvis[2:]),
        ]
        for frame in (self.pelvis, self.chest, *self.soles):
            residuals.append(Residual(model.jacobian(frame)[3:], rotation_error(np.eye(3), model.pose(frame)[1])))
        for sole, outward in zip(self.soles, OUTWARD):
            place = np.array([0, outward * self.stance_width / 2, 0])
            residuals.append(Residual(model.jacobian(sole)[:3], place - model.pose(sole)[0]))
        for hand, shoulder, length, outward in zip(self._hands, self._shoulders, self._arm_lengths, OUTWARD):
            place = model.pose(shoulder)[0] + length * HAND_PLACE * [1, outward, 1]
            from_shoulder = model.jacobian(hand)[:3] - model.jacobian(shoulder)[:3]
            residuals.append(Residual(HAND_WEIGHT * from_shoulder, HAND_WEIGHT * (place - model.pose(hand)[0])))
        return residuals
