"""Where a humanoid has the avatar's joints, measured from its links and meshes in the zero pose."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_robots.anatomy import Anatomy
from ball_robots.limbs import Limb
from ball_robots.solver import Site
from ball_robots.tree import Tree

ARMLESS_CHEST_HEIGHT = 0.1
"""Metres above the hips, for a robot that has no shoulders to tell where its chest is."""
HEAD_HEIGHT = 0.2
"""Above the shoulders, as a share of the hips' height."""
USUAL_FOOT = np.array([[-0.15, -0.1, -0.2], [0.4, 0.1, -0.2]])
"""Opposite corners of a sole that has no mesh, from the ankle, in lengths of the shin."""
SOLE_THICKNESS = 0.03
"""The slice of a foot's mesh that counts as its sole, in lengths of the shin."""
SOLE_TOLERANCE = 0.01
"""Metres by which a mesh's underside may differ from a link that is called a sole."""
BALL_OF_FOOT = 0.8
"""The share of the way from the heel to the tip."""
PALM_REACH = 0.225
"""From the wrist to the palm, as a share of the arm's length."""
PALM_INSET = 0.05
"""The same from the end of an arm that has no wrist."""


class BodySites:
    """Frames on a humanoid, named after the avatar's joints, with a few more on its shins, forearms and soles.

    A site has its avatar joint's axes when the robot stands as the avatar does at rest. `soles` has each foot's
    corners (4, 3) about the ball of the foot. `hip_height` and `arm_length` are in metres, with the limbs straight.
    """

    def __init__(self, tree: Tree, anatomy: Anatomy, *, with_legs: bool = True) -> None:
        self.by_name: dict[str, Site] = {}
        self._tree = tree
        self._facing = anatomy.facing
        if with_legs:
            self._add_whole_body(anatomy)
        else:
            self._add_torso(anatomy)

    def _add_whole_body(self, anatomy: Anatomy) -> None:
        up = anatomy.facing[:, 2]
        legs = [self._add_leg(side, leg) for side, leg in zip(SIDES, anatomy.legs)]
        self.soles = [sole for sole, _ in legs]
        _, ankle_height = legs[0]
        self.hip_height = self.distance("l_hip", "l_knee") + self.distance("l_knee", "l_ankle") + ankle_height

        self._add_arms(anatomy)
        hips = self._middle("hip")
        shoulders = self._middle("shoulder") if anatomy.arms else hips + ARMLESS_CHEST_HEIGHT * up
        self._add("pelvis", anatomy.pelvis, hips)
        self._add("chest", anatomy.chest, shoulders)
        self._add("head", anatomy.head, shoulders + HEAD_HEIGHT * self.hip_height * up)

    def _add_torso(self, anatomy: Anatomy) -> None:
        up = anatomy.facing[:, 2]
        self._add_arms(anatomy)
        shoulders = self._middle("shoulder")
        self._add("chest", anatomy.chest, shoulders)
        self._add("head", anatomy.head, shoulders + HEAD_HEIGHT * self.arm_length * up)

    def _add_arms(self, anatomy: Anatomy) -> None:
        self.arm_length = 0.0
        for side, arm in zip(SIDES, anatomy.arms):
            self._add_arm(side, arm)
            self.arm_length = self.distance("l_shoulder", "l_elbow") + self.distance("l_elbow", "l_hand")

    def distance(self, first: str, second: str) -> float:
        """Return the metres between two sites in the zero pose."""
        return float(rot.norm(self._position(first) - self._position(second)))

    def _position(self, name: str) -> Array:
        site = self.by_name[name]
        return (self._tree.poses[site.link] @ site.transform)[:3, 3]

    def _middle(self, part: str) -> Array:
        return (self._position(f"l_{part}") + self._position(f"r_{part}")) / 2

    def _add(self, name: str, link: str, position: Array, axes: Array | None = None) -> None:
        """Fix a site to a link. `position` and `axes` (3, 3) are in the root's frame."""
        site_to_root = np.eye(4)
        site_to_root[:3, :3] = self._facing if axes is None else axes
        site_to_root[:3, 3] = position
        root_to_link = np.linalg.inv(self._tree.poses[link])
        self.by_name[name] = Site(link, root_to_link @ site_to_root)

    def _add_leg(self, side: str, leg: Limb) -> tuple[Array, float]:
        """Add a leg's sites. Return the sole's corners about the ball of the foot, and the ankle's height."""
        tree = self._tree
        knee = tree.position(leg.middle.child)
        ankle = tree.position(leg.joints[-1].child) if leg.has_wrist else leg.tip
        # A hip's hinges need not meet. It is put over the second, at the mean height of the first two.
        hinges = np.array([tree.position(joint.child) for joint in leg.joints[:3] if joint is not leg.middle])[:2]
        up = self._facing[:, 2]
        hip = hinges[-1] + up * ((hinges.mean(axis=0) - hinges[-1]) @ up)

        shin_length = float(rot.norm(knee - ankle))
        points = self._foot_points(leg.joints[-1].child, ankle, shin_length)
        floor = points[:, 2].min()
        underside = points[points[:, 2] < floor + SOLE_THICKNESS * shin_length]
        back, right, _ = underside.min(axis=0)
        front, left, _ = underside.max(axis=0)
        ball = np.array([back + BALL_OF_FOOT * (front - back), (left + right) / 2, floor])
        sole = np.array([(x, y, floor) for x in (back, front) for y in (left, right)]) - ball

        self._add(f"{side}_hip", leg.joints[0].parent, hip)
        self._add(f"{side}_knee", leg.middle.child, knee)
        self._add(f"{side}_shin", leg.middle.child, (knee + ankle) / 2)
        self._add(f"{side}_ankle", leg.end, ankle)
        self._add(f"{side}_toe", leg.end, ankle + self._facing @ ball)
        for number, corner in enumerate(sole):
            self._add(f"{side}_corner{number}", leg.end, ankle + self._facing @ (ball + corner))
        return sole, -floor

    def _foot_points(self, foot: str, ankle: Array, shin_length: float) -> Array:
        """Return points (n, 3) that outline a foot, from its ankle, along the robot's forward, left and up."""
        tree = self._tree
        links = tree.links_from(foot)
        points = (tree.outline(links) - ankle) @ self._facing
        if not len(points):
            points = shin_length * USUAL_FOOT
        # Meshes are not always the right way up, so a link that is called a sole is trusted over them.
        sole_heights = [(tree.position(link) - ankle) @ self._facing[:, 2] for link in links if "sole" in link.lower()]
        if sole_heights and abs(sole_heights[0] - points[:, 2].min()) > SOLE_TOLERANCE:
            points = shin_length * USUAL_FOOT
            points[:, 2] = sole_heights[0]
        return points

    def _add_arm(self, side: str, arm: Limb) -> None:
        tree = self._tree
        elbow = tree.position(arm.middle.child)
        along = rot.unit(arm.tip - elbow)
        palm = arm.tip + along * arm.length * (PALM_REACH if arm.has_wrist else -PALM_INSET)
        elbow_axis = rot.unit(rot.reject(tree.axis(arm.middle), along))
        hand_axes = rot.to_matrix(rot.from_axes(z=-along, y=-arm.bend * elbow_axis))

        self._add(f"{side}_shoulder", arm.joints[0].child, arm.base)
        self._add(f"{side}_elbow", arm.middle.child, elbow)
        self._add(f"{side}_forearm", arm.middle.child, (elbow + palm) / 2)
        self._add(f"{side}_hand", arm.end, palm, hand_axes)
