"""What a rig's names and bone lengths tell, before anything is known of which joint is which."""

import re
from itertools import combinations

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rig import END_SITE, Rig
from ball_motion.skeleton import SIDE_WORD

SAMPLED_FRAMES = 200
MOST_STRETCH = 0.7
"""The share by which a bone's length may vary. A depth camera finds each joint apart, so its bones vary much."""
MOST_DRIFT = 0.25
"""The same for what may be no bone at all: a prop such as a ball, or the way from a still root to the body."""
# Two branches are twins if the shorter has this share of the longer's reach, and this of the whole rig's, and if their
# counts of joints differ by less than this share.
TWIN_REACH = 0.85
LEAST_LIMB_REACH = 0.3
TWIN_DIFFERENCE = 0.3
# This bounds the search on rigs with hair, cloth or tails.
MOST_BRANCHES = 8

_HELPERS = {"ik", "fk", "pole", "target", "ctrl", "end", "twist", "roll", "nub", "tip", "top", "share", "effector"}
_FINGERS = re.compile(r"thumb|index|mid|ring|pink|little|finger")


def name_words(name: str) -> list[str]:
    """Split a name into words: `mixamorig:LeftHandIndex1` gives left, hand, index and 1."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name.rpartition(":")[2])]


def _is_called(name: str, side: str, parts: tuple[str, ...]) -> bool:
    """Whether a rig's name means one of `parts`, on a side unless that is empty, and is no finger or helper."""
    words = set(name_words(name))
    if words & _HELPERS or _FINGERS.search(name.lower()):
        return False
    marks = {side, SIDE_WORD.get(side, "")}
    if any(mark + part in words for mark in marks for part in parts):  # As in `lhand`.
        return True
    return not words.isdisjoint(parts) and (not side or not words.isdisjoint(marks))


class RigShape:
    """`poses` (frames, joints, 3) is a sample of a rig's motion, in its own unit.

    For each joint, `lengths` has the usual length of the bone that ends at it, `reach` the length from its parent to
    its furthest tip, and `counts` the number of joints that it carries, with itself.
    """

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self.poses, _ = rig.world(np.unique(np.linspace(0, len(rig) - 1, SAMPLED_FRAMES).astype(int)))
        upward = [(joint, parent) for joint, parent in enumerate(rig.parents) if parent >= 0][::-1]
        self.counts = np.ones(len(rig.parents), dtype=int)
        for joint, parent in upward:
            self.counts[parent] += self.counts[joint]

        parents = [joint if parent < 0 else parent for joint, parent in enumerate(rig.parents)]
        lengths = rot.norm(self.poses - self.poses[:, parents])
        self.lengths = np.median(lengths, axis=0)
        stretch = np.ptp(np.percentile(lengths, [10, 90], axis=0), axis=0)
        for joint in np.flatnonzero(stretch > MOST_DRIFT * self.lengths).tolist():
            if stretch[joint] > MOST_STRETCH * self.lengths[joint] or self._may_drift(joint):
                self.lengths[joint] = 0

        self.reach = self.lengths.copy()
        for joint, parent in upward:
            self.reach[parent] = max(self.reach[parent], self.lengths[parent] + self.reach[joint])

    def _may_drift(self, joint: int) -> bool:
        rig = self._rig
        carries_body = self.counts[joint] > 0.75 * self.counts[rig.lineage(joint)[0]]
        is_beside_body = any(map(self._carries_joints, rig.children(rig.parents[joint])))
        return bool(carries_body or (is_beside_body and not self._carries_joints(joint)))

    def _carries_joints(self, joint: int) -> bool:
        return any(self._rig.names[child] != END_SITE for child in self._rig.children(joint))

    def distance(self, first: int, second: int) -> float:
        """Return the usual distance between two joints."""
        return float(np.median(rot.norm(self.poses[:, first] - self.poses[:, second])))

    def named(self, side: str, parts: tuple[str, ...], *, under: int | None = None) -> int | None:
        """Return the joint nearest the root that is called one of `parts`. Of equals, the one that carries most.

        A mesh is often called after its body part too. It has no reach, so it comes last.
        """
        among = range(len(self._rig.names)) if under is None else self._rig.descendants(under)
        found = [joint for joint in among if _is_called(self._rig.names[joint], side, parts)]

        def rank(joint: int) -> tuple[bool, int, int]:
            return self.reach[joint] == 0, len(self._rig.lineage(joint)), -self.counts[joint]

        return min(found, key=rank, default=None)

    def longest_chain(self, joint: int) -> list[int]:
        chain = [joint]
        while children := self._rig.children(chain[-1]):
            chain.append(max(children, key=lambda child: self.reach[child]))
        return chain

    def fork(self, first: int, second: int) -> int:
        """Return the last joint that carries both, or -1 if none does."""
        shared = [a for a, b in zip(self._rig.lineage(first), self._rig.lineage(second)) if a == b]
        return shared[-1] if shared else -1

    def carries(self, ancestor: int, joint: int) -> bool:
        return ancestor in self._rig.lineage(joint)

    def beyond(self, ancestor: int, joint: int) -> list[int]:
        """Return the chain to a joint, from just past where it parts from an ancestor's or any other joint's."""
        shared = self._rig.lineage(ancestor) if ancestor >= 0 else []
        return [link for link in self._rig.lineage(joint) if link not in shared]

    def twin_branches(self) -> list[tuple[int, int]]:
        """Return the tops of up to two pairs of like branches, the longest there are: the legs, and then the arms."""
        whole_reach = self.reach.max()
        ranked = []
        for joint in range(len(self._rig.names)):
            branches = sorted(self._rig.children(joint), key=lambda child: -self.reach[child])[:MOST_BRANCHES]
            for longer, shorter in combinations(branches, 2):
                counts = self.counts[[longer, shorter]]
                difference = np.ptp(counts) / counts.max()
                least_reach = max(TWIN_REACH * self.reach[longer], LEAST_LIMB_REACH * whole_reach)
                if self.reach[shorter] > least_reach and difference < TWIN_DIFFERENCE:
                    ranked.append((difference - self.reach[shorter] / whole_reach, longer, shorter))
        chosen: list[tuple[int, int]] = []
        for _, longer, shorter in sorted(ranked):
            taken = {top for pair in chosen for top in pair}
            if len(chosen) < 2 and taken.isdisjoint(self._rig.lineage(longer) + self._rig.lineage(shorter)):
                chosen.append((longer, shorter))
        return sorted(chosen, key=lambda pair: self.lengths[self._rig.lineage(pair[0])[1:-1]].sum())
