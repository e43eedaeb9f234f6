"""A robot's kinematic tree in its zero pose. Positions are in metres, in the root link's frame."""

from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Joint, Urdf

SIDE_BRANCH_JOINTS = 2
"""A branch with no more joints in a row, such as a camera's mount or a linkage, does not end the run that it is on."""
FAR_END = 0.9
"""The points of a shape that are at least this share as far out as its furthest make up its end."""


class Tree:
    """`zero` has the moving joints' angles, and `poses` each link's transform (4, 4)."""

    def __init__(self, urdf: Urdf) -> None:
        self.urdf = urdf
        self.zero = urdf.with_mimics(np.zeros(len(urdf.moving)))
        self.poses = urdf.link_poses(self.zero)
        # The moving joints that come next after each one. Those under None come first after the root.
        self._children: dict[Joint | None, list[Joint]] = {}
        for joint in urdf.moving:
            if joint.mimic and not self._carries_driven_joint(joint):
                continue
            self._children.setdefault(self.joint_before(joint), []).append(joint)

    def _carries_driven_joint(self, joint: Joint) -> bool:
        return any(joint in self.urdf.chain(other.parent) for other in self.urdf.moving if not other.mimic)

    def joint_before(self, joint: Joint) -> Joint | None:
        """Return the nearest moving joint toward the root, if there is one."""
        above = self.urdf.chain(joint.parent)
        return above[-1] if above else None

    def position(self, link: str) -> Array:
        return self.poses[link][:3, 3]

    def axis(self, joint: Joint) -> Array:
        return self.poses[joint.child][:3, :3] @ joint.axis

    def runs(self) -> list[list[Joint]]:
        """Return the stretches of moving joints between the tree's forks."""
        runs = []
        starts = list(self._children.get(None, []))
        for start in starts:  # The list grows as it is walked.
            run = [start]
            while following := self._following(run[-1]):
                starts += [child for child in self._children[run[-1]] if child is not following]
                run.append(following)
            starts += self._children.get(run[-1], [])
            runs.append(run)
        return runs

    def _following(self, joint: Joint) -> Joint | None:
        """Return the joint with which a run goes on: the only child, or the only one that is no side branch."""
        children = self._children.get(joint, [])
        if len(children) > 1:
            children = [child for child in children if self._depth(child) > SIDE_BRANCH_JOINTS]
        return children[0] if len(children) == 1 else None

    def _depth(self, joint: Joint) -> int:
        return 1 + max(map(self._depth, self._children.get(joint, [])), default=0)

    def links_from(self, link: str) -> list[str]:
        """Return a link and all the links beyond it."""
        links = [link]
        for joint in self.urdf.joints:  # Parents come first.
            if joint.parent in links:
                links.append(joint.child)
        return links

    def links_fixed_to(self, link: str) -> list[str]:
        """Return the links that move as one with a link, itself among them."""
        chain = self.urdf.chain(link)
        return [other for other in self.poses if self.urdf.chain(other) == chain]

    def furthest(self, links: list[str], point: Array) -> str:
        """Return the one of these links that is furthest from a point."""
        return max(links, key=lambda link: float(rot.norm(self.position(link) - point)))

    def outline(self, links: list[str]) -> Array:
        """Return the corners (n, 3) of these links' visual shapes, or else of their collision shapes. n may be 0."""
        shapes = [shape for shape in self.urdf.visuals if shape.link in links]
        shapes = shapes or [shape for shape in self.urdf.collisions() if shape.link in links]
        corners = [shape.mesh().apply_transform(self.poses[shape.link]).vertices for shape in shapes]
        return np.vstack([np.zeros((0, 3)), *corners])

    def far_end(self, link: str) -> Array:
        """Return where a link, with all that is beyond it, ends: by its shapes, its frames or else its mass."""
        origin = self.position(link)
        links = self.links_from(link)
        points = np.vstack([self.outline(links), *map(self.position, links)])
        distances = rot.norm(points - origin)
        if not distances.any():
            return origin + self.poses[link][:3, :3] @ (2 * self._centre_of_mass(link))
        return points[distances >= FAR_END * distances.max()].mean(axis=0)

    def _centre_of_mass(self, link: str) -> Array:
        """Return a link's centre of mass, in its own frame. It is zero if the URDF gives none that is usable."""
        element = next(each for each in xml.fromstring(self.urdf.text).findall("link") if each.get("name") == link)
        origin = element.find("inertial/origin[@xyz]")
        if origin is None:
            return np.zeros(3)
        try:
            x, y, z = map(float, origin.attrib["xyz"].split())
        except ValueError:
            return np.zeros(3)
        return np.nan_to_num([x, y, z], posinf=0, neginf=0)
