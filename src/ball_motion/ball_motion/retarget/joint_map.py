"""Which of a rig's joints plays each of the avatar's.

Names mean different things between exporters (`LeftShoulder` is a collar bone or an upper arm), but
those of hands, feet and head do not. So names find the ends of the limbs, the skeleton's shape
finds the ends that have no telling name, and bone lengths find the joints on the way.
"""

import re
from collections.abc import Mapping
from itertools import combinations

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rig import END_SITE, Rig
from ball_motion.skeleton import SIDE_WORD, SIDES

_HELPERS = {"ik", "fk", "pole", "target", "ctrl", "end", "twist", "roll", "nub", "tip", "top", "share", "effector"}
_FINGERS = re.compile(r"thumb|index|mid|ring|pink|little|finger")
_END_WORDS = {"ankle": ("foot", "ankle"), "wrist": ("hand", "wrist")}
_LIMB_PARTS = {"ankle": ("hip", "knee", "ankle"), "wrist": ("shoulder", "elbow", "wrist")}
_ARM_PROPORTIONS = np.array([0.35, 0.28, 0.42])
"""Upper arm, forearm and the width of the shoulders, in leg lengths."""


def name_words(name: str) -> list[str]:
    """`mixamorig:LeftHandIndex1` as left, hand, index, 1."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name.rpartition(":")[2])]


class JointFinder:
    """Maps one rig. `joints` holds the rig's index for each avatar joint that it has."""

    def __init__(self, rig: Rig, source: str, given: Mapping[str, int]) -> None:
        self.rig, self.source, self.joints = rig, source, dict(given)
        self.poses = rig.world(np.unique(np.linspace(0, len(rig) - 1, 200).astype(int)))[0]
        parents = [joint if parent < 0 else parent for joint, parent in enumerate(rig.parents)]
        lengths = rot.norm(self.poses - self.poses[:, parents])
        self.lengths = np.median(lengths, axis=0)
        # A prop, such as a ball, drifts from its parent and is no bone.
        self.lengths[np.ptp(np.percentile(lengths, [10, 90], axis=0), axis=0) > 0.25 * self.lengths] = 0
        self.reach, self.sizes = self.lengths.copy(), np.ones(len(parents), dtype=int)
        for joint, parent in reversed(list(enumerate(rig.parents))):
            if parent >= 0:
                self.reach[parent] = max(self.reach[parent], self.lengths[parent] + self.reach[joint])
                self.sizes[parent] += self.sizes[joint]
        self.by_shape = False
        self._find_limbs()
        self._find_trunk()
        for side in SIDES:
            self._find_extremities(side)

    def distance(self, a: int, b: int) -> float:
        return float(np.median(rot.norm(self.poses[:, a] - self.poses[:, b])))

    def handedness(self) -> float:
        """Positive if, with knees and toes pointing forward, the left hip is on the left."""
        hips, knees, ankles = (self.poses[:, self._both(part)] for part in ("hip", "knee", "ankle"))
        toes = self.poses[:, [self._longest_chain(ankle)[-1] for ankle in self._both("ankle")]]
        down = rot.unit(ankles - hips)
        forward = rot.reject(knees - hips, down) + rot.reject(toes - ankles, down)
        return float(rot.dot(rot.cross(forward, down), rot.unit(hips[:, :1] - hips[:, 1:])).mean())

    def _both(self, part: str) -> list[int]:
        return [self.joints[f"{side}_{part}"] for side in SIDES]

    def _refuse(self, cause: str) -> BallError:
        return BallError(
            f"{self.source}: {cause}, so the skeleton under {self.rig.names[0]!r} does not look like a humanoid; "
            "if it is one, name its joints with --map FILE"
        )

    def _named(self, side: str, parts: tuple[str, ...]) -> int | None:
        """The joint nearest the root that is called one of `parts`, on a side or ("") on none."""
        marks = {side, SIDE_WORD.get(side, "")}
        found = []
        for joint, name in enumerate(self.rig.names):
            words = set(name_words(name))
            is_part = bool(words & set(parts)) and (not side or bool(words & marks))
            is_part |= any(mark + part in words for mark in marks for part in parts)
            if is_part and not words & _HELPERS and not _FINGERS.search(name.lower()):
                found.append(joint)
        shallowest = min((len(self.rig.lineage(joint)) for joint in found), default=0)
        found = [joint for joint in found if len(self.rig.lineage(joint)) == shallowest]
        return max(found, key=lambda joint: self.sizes[joint], default=None)

    def _longest_chain(self, joint: int) -> list[int]:
        chain = [joint]
        while children := self.rig.children(chain[-1]):
            chain.append(max(children, key=lambda child: self.reach[child]))
        return chain

    def _fork(self, a: int, b: int) -> int:
        shared = [x for x, y in zip(self.rig.lineage(a), self.rig.lineage(b)) if x == y]
        if not shared:
            raise self._refuse(f"{self.rig.names[a]!r} and {self.rig.names[b]!r} are not joined")
        return shared[-1]

    def _find_limbs(self) -> None:
        for end, parts in _LIMB_PARTS.items():
            tips = [self.joints.get(f"{side}_{end}", self._named(side, _END_WORDS[end])) for side in SIDES]
            left, right = tips
            limbs: list[tuple[int, int, int] | None] = [None]
            if left is not None and right is not None:
                depth = len(self.rig.lineage(self._fork(left, right)))
                limbs = [self._split(self.rig.lineage(tip)[depth:], ends_at_tip=True) for tip in (left, right)]
            named = None not in limbs
            if not named:
                self.by_shape = True
                a, b = map(self._longest_chain, self._twin_branches(end))
                limbs = [self._split(own, twin=other if end == "wrist" else None) for own, other in ((a, b), (b, a))]
            for side, limb in zip(SIDES, limbs):
                if limb is None:
                    raise self._refuse(f"found no {parts[0]}, {parts[1]} and {parts[2]} in a row")
                self.joints = {f"{side}_{part}": joint for part, joint in zip(parts, limb)} | self.joints
            if not named and self._on_wrong_sides(end):
                for part in parts:
                    self.joints[f"r_{part}"], self.joints[f"l_{part}"] = self._both(part)
        if not 0.35 < self._limb_length("wrist") / self._limb_length("ankle") < 1.2:
            raise self._refuse(f"the arm that ends at {self.rig.names[self.joints['l_wrist']]!r} does not fit the legs")

    def _limb_length(self, end: str) -> float:
        base, middle, tip = (self.joints[f"l_{part}"] for part in _LIMB_PARTS[end])
        return max(self.distance(base, middle) + self.distance(middle, tip), 1e-12)

    def _on_wrong_sides(self, end: str) -> bool:
        if end == "ankle":
            return self.handedness() < 0
        hips, shoulders = (np.diff(self.poses[:, self._both(part)], axis=1) for part in ("hip", "shoulder"))
        return bool(rot.dot(hips, shoulders).mean() < 0)

    def _twin_branches(self, end: str) -> tuple[int, int]:
        """Legs and arms are the two longest pairs of like branches; the legs fork nearer the root."""
        pairs = []
        for joint in range(len(self.rig.names)):
            long = sorted(self.rig.children(joint), key=lambda child: -self.reach[child])[:8]
            for a, b in combinations(long, 2):
                unlike = abs(self.sizes[a] - self.sizes[b]) / max(self.sizes[a], self.sizes[b])
                if self.reach[b] > max(0.85 * self.reach[a], 0.3 * self.reach.max()) and unlike < 0.3:
                    pairs.append((unlike - self.reach[b] / self.reach.max(), a, b))
        chosen: list[tuple[int, int]] = []
        for _, a, b in sorted(pairs):
            taken = {top for pair in chosen for top in pair}
            if len(chosen) < 2 and not taken & {*self.rig.lineage(a), *self.rig.lineage(b)}:
                chosen.append((a, b))
        if len(chosen) < 2:
            raise self._refuse("found no pair of legs with a pair of arms")
        legs, arms = sorted(chosen, key=lambda pair: self.lengths[self.rig.lineage(pair[0])[1:-1]].sum())
        return legs if end == "ankle" else arms

    def _split(
        self, chain: list[int], *, ends_at_tip: bool = False, twin: list[int] | None = None
    ) -> tuple[int, int, int] | None:
        """A limb's three joints: the ends of its two longest bones, which twist joints may divide.

        A collar bone or a hand can be as long as a forearm, so an arm that is given its `twin` goes by proportions.
        """
        chain = chain[:24]
        arc = np.cumsum(self.lengths[chain]) - self.lengths[chain[:1]].sum()
        points = self.poses[:, chain]
        spans = rot.norm(points[:, :, None] - points[:, None])
        straight = np.percentile(spans, 10, axis=0) >= 0.99 * (arc[None] - arc[:, None])
        options = []
        for i, j, k in combinations(range(len(chain)), 3):
            upper, lower = arc[j] - arc[i], arc[k] - arc[j]
            if (ends_at_tip and k < len(chain) - 1) or not (straight[i, j] and straight[j, k]):
                continue
            if not 0.5 * upper < lower < 1.7 * upper:
                continue
            # Of joints in one place, the last carries a bone and the first is the wrist or ankle.
            if twin:
                width = self.distance(chain[i], twin[min(i, len(twin) - 1)])
                misfit = abs(np.array([upper, lower, width]) / self._limb_length("ankle") / _ARM_PROPORTIONS - 1).sum()
                options.append((0, -round(misfit + 0.15 * (k - i), 4), i, j, -k))
            elif upper + lower > 0.5 * arc[-1]:
                bones = np.count_nonzero(self.lengths[chain[i + 1 : k + 1]] > 0.02 * arc[-1])
                options.append((-int(bones), round(min(upper, lower) / arc[-1], 4), i, j, -k))
        if not options:
            return None
        *_, i, j, k = max(options)
        return chain[i], chain[j], chain[-k]

    def _find_trunk(self) -> None:
        leg = self._limb_length("ankle")
        pelvis = self.joints.setdefault("pelvis", self._fork(*self._both("hip")))
        chest = self.joints.setdefault("chest", self._fork(*self._both("shoulder")))
        hips, shoulders = (self.poses[:, self._both(part)].mean(axis=1) for part in ("hip", "shoulder"))
        up = rot.unit(shoulders - hips)

        def height(joint: int, above: np.ndarray) -> float:
            return float(np.median(rot.dot(self.poses[:, joint] - above, up))) / leg

        back = self.rig.lineage(chest)[len(self.rig.lineage(self._fork(pelvis, chest))) :] or [chest]
        self.joints.setdefault("spine", min(back, key=lambda joint: abs(height(joint, hips) - 0.14)))
        arms = {joint for shoulder in self._both("shoulder") for joint in self.rig.lineage(shoulder)}
        head = self.joints.get("head", self._named("", ("head",)))
        if head is None:
            tops = [child for joint in back[-2:] for child in self.rig.children(joint) if child not in arms]
            tops = [top for top in tops if self.reach[top] > 0.05 * leg]
            chain = max(map(self._longest_chain, tops), key=lambda chain: height(chain[-1], shoulders), default=[])
            for joint in chain:  # The last joint short of the crown, or the one where eyes and jaw branch off.
                if self.rig.names[joint] == END_SITE or (head is not None and height(joint, shoulders) > 0.32):
                    break
                head = joint
                if len(self.rig.children(joint)) > 1 and height(joint, shoulders) > 0.1:
                    break
        if head is not None:
            self.joints["head"] = head
            necks = [joint for joint in self.rig.lineage(head)[:-1] if joint not in arms]
            if necks:
                self.joints.setdefault("neck", min(necks, key=lambda joint: abs(height(joint, shoulders) - 0.05)))

    def _find_extremities(self, side: str) -> None:
        leg = self._limb_length("ankle")
        shoulder, wrist, ankle = (self.joints[f"{side}_{part}"] for part in ("shoulder", "wrist", "ankle"))
        collar = self.rig.lineage(shoulder)[len(self.rig.lineage(self.joints["chest"])) : -1]
        collar = [joint for joint in collar if self.distance(joint, shoulder) > 0.05 * leg]
        if collar:
            self.joints.setdefault(f"{side}_clavicle", collar[-1])
        toes = [joint for joint in self._longest_chain(ankle) if self.distance(joint, ankle) > 0.09 * leg]
        if toes:
            self.joints.setdefault(f"{side}_toe", toes[0])
        # CMU's wrist only twists. The hand bends at a next joint, which carries all the fingers.
        children = [
            child for child in self.rig.children(wrist) if not re.search("(?i)thumb|end", self.rig.names[child])
        ]
        palm = max(children, key=lambda child: self.sizes[child], default=wrist)
        bends_there = len(children) <= 2 and self.sizes[palm] > 1 and self.distance(palm, wrist) < 0.01 * leg
        is_called_hand = any(word in (f"{side}hand", "palm") for word in name_words(self.rig.names[palm]))
        self.joints.setdefault(f"{side}_hand", palm if bends_there or is_called_hand else wrist)
