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
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_WORD, SIDES

SAMPLED_FRAMES = 200
MOST_STRETCH = 0.25
"""The share by which a bone's length may vary. A prop, such as a ball, drifts from its parent and is no bone."""
ARM_LENGTHS = (0.35, 1.2)
"""The range of an arm's length, in leg lengths."""
LOWER_BONE_LENGTHS = (0.5, 1.7)
"""The range of a shin's or forearm's length, as a share of the bone above it."""
STRAIGHT = 0.99
"""Joints form one bone if their ends keep this share of their summed lengths apart."""
EXTRA_JOINT_COST = 0.15
"""What each joint in an arm adds to its misfit, so that twist joints are assumed only where they fit better."""
# Two branches are twins if the shorter has this share of the longer's reach, and this of the whole rig's, and if their
# counts of joints differ by less than this share.
TWIN_REACH = 0.85
LEAST_LIMB_REACH = 0.3
TWIN_DIFFERENCE = 0.3
# These bound the search on rigs with hair, cloth or tails.
MOST_BRANCHES = 8
MOST_LIMB_JOINTS = 24

# The next are all in leg lengths.
ARM_PROPORTIONS = np.array([0.35, 0.28, 0.42])
"""The upper arm, the forearm and the width of the shoulders."""
SPINE_HEIGHT = 0.14
"""Above the hips."""
NECK_HEIGHT, JAW_HEIGHT, CROWN_HEIGHT = 0.05, 0.1, 0.32
"""Above the shoulders."""
SHORTEST_NECK = 0.05
SHORTEST_CLAVICLE = 0.05
SHORTEST_FOOT = 0.09
SAME_POSITION = 0.01

_HELPERS = {"ik", "fk", "pole", "target", "ctrl", "end", "twist", "roll", "nub", "tip", "top", "share", "effector"}
_FINGERS = re.compile(r"thumb|index|mid|ring|pink|little|finger")
_END_WORDS = {"leg": ("foot", "ankle"), "arm": ("hand", "wrist")}
_LIMB_PARTS = {"leg": ("hip", "knee", "ankle"), "arm": ("shoulder", "elbow", "wrist")}

LimbJoints = tuple[int, int, int]
"""The rig's indices of a limb's base, middle and tip."""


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


class JointFinder:
    """Maps one rig. `joints` holds the rig's index for each avatar joint that it has, starting from those `given`.

    `poses` (frames, rig joints, 3) is a sample of its motion, and `by_shape` says whether names failed to find a limb.
    """

    def __init__(self, rig: Rig, source: str, given: Mapping[str, int]) -> None:
        self._rig = rig
        self._source = source
        self.joints = dict(given)
        self.by_shape = False
        self.poses, _ = rig.world(np.unique(np.linspace(0, len(rig) - 1, SAMPLED_FRAMES).astype(int)))
        self._measure()

        self._find_pair("leg")
        self._find_pair("arm")
        shortest, longest = ARM_LENGTHS
        if not shortest < self._limb_length("arm") / self._limb_length("leg") < longest:
            raise self._refusal(f"the arm that ends at {rig.names[self.joints['l_wrist']]!r} does not fit the legs")
        self._find_trunk()
        for side in SIDES:
            self._find_clavicle_and_toe(side)
            self._find_hand(side)

    def _measure(self) -> None:
        """Find each joint's bone length, its reach from its parent to its furthest tip, and the joints it carries."""
        parents = [joint if parent < 0 else parent for joint, parent in enumerate(self._rig.parents)]
        lengths = rot.norm(self.poses - self.poses[:, parents])
        self._lengths = np.median(lengths, axis=0)
        stretch = np.ptp(np.percentile(lengths, [10, 90], axis=0), axis=0)
        self._lengths[stretch > MOST_STRETCH * self._lengths] = 0
        self._reach = self._lengths.copy()
        self._counts = np.ones(len(parents), dtype=int)
        for joint, parent in reversed(list(enumerate(self._rig.parents))):
            if parent >= 0:
                self._reach[parent] = max(self._reach[parent], self._lengths[parent] + self._reach[joint])
                self._counts[parent] += self._counts[joint]

    def distance(self, first: int, second: int) -> float:
        """Return the usual distance between two of the rig's joints, in its own unit."""
        return float(np.median(rot.norm(self.poses[:, first] - self.poses[:, second])))

    def _both(self, part: str) -> list[int]:
        return [self.joints[f"{side}_{part}"] for side in SIDES]

    def _limb_length(self, limb: str) -> float:
        base, middle, tip = (self.joints[f"l_{part}"] for part in _LIMB_PARTS[limb])
        return max(self.distance(base, middle) + self.distance(middle, tip), 1e-12)

    def _refusal(self, cause: str) -> BallError:
        return BallError(
            f"{self._source}: {cause}, so the skeleton under {self._rig.names[0]!r} does not look like a humanoid; "
            "if it is one, name its joints with --map FILE"
        )

    def _named(self, side: str, parts: tuple[str, ...]) -> int | None:
        """Return the joint nearest the root that is called one of `parts`. Of equals, the one that carries most."""
        found = [joint for joint, name in enumerate(self._rig.names) if _is_called(name, side, parts)]
        return min(found, key=lambda joint: (len(self._rig.lineage(joint)), -self._counts[joint]), default=None)

    def _longest_chain(self, joint: int) -> list[int]:
        chain = [joint]
        while children := self._rig.children(chain[-1]):
            chain.append(max(children, key=lambda child: self._reach[child]))
        return chain

    def _fork(self, first: int, second: int) -> int:
        """Return the last joint that carries both."""
        shared = [a for a, b in zip(self._rig.lineage(first), self._rig.lineage(second)) if a == b]
        if not shared:
            raise self._refusal(f"{self._rig.names[first]!r} and {self._rig.names[second]!r} are not joined")
        return shared[-1]

    def _beyond(self, ancestor: int, joint: int) -> list[int]:
        """Return the chain from just past an ancestor to a joint."""
        return self._rig.lineage(joint)[len(self._rig.lineage(ancestor)) :]

    def _find_pair(self, limb: str) -> None:
        """Find both legs or both arms."""
        parts = _LIMB_PARTS[limb]
        named = self._pair_by_name(limb)
        for side, found in zip(SIDES, named or self._pair_by_shape(limb)):
            if found is None:
                raise self._refusal(f"found no {parts[0]}, {parts[1]} and {parts[2]} in a row")
            self.joints = {f"{side}_{part}": joint for part, joint in zip(parts, found)} | self.joints
        if not named:
            self.by_shape = True
            if self._on_wrong_sides(limb):
                for part in parts:
                    self.joints[f"r_{part}"], self.joints[f"l_{part}"] = self._both(part)

    def _pair_by_name(self, limb: str) -> list[LimbJoints | None]:
        """Return both limbs, if the map or their names give both tips and those end a limb. Otherwise return none."""
        tip = _LIMB_PARTS[limb][-1]
        left, right = (self.joints.get(f"{side}_{tip}", self._named(side, _END_WORDS[limb])) for side in SIDES)
        if left is None or right is None:
            return []
        fork = self._fork(left, right)
        pair = [self._split(self._beyond(fork, end), ends_at_tip=True) for end in (left, right)]
        return [] if None in pair else pair

    def _pair_by_shape(self, limb: str) -> list[LimbJoints | None]:
        legs, arms = self._twin_branches()
        if limb == "leg":
            return [self._split(self._longest_chain(top)) for top in legs]
        first, second = map(self._longest_chain, arms)
        return [self._split(first, twin=second), self._split(second, twin=first)]

    def _on_wrong_sides(self, limb: str) -> bool:
        """Legs are on the right sides if the knees and toes point forward. Arms must agree with the legs."""
        hips = self.poses[:, self._both("hip")]
        leftward = hips[:, :1] - hips[:, 1:]
        if limb == "arm":
            shoulders = self.poses[:, self._both("shoulder")]
            return bool(rot.dot(leftward, shoulders[:, :1] - shoulders[:, 1:]).mean() < 0)
        knees = self.poses[:, self._both("knee")]
        ankles = self.poses[:, self._both("ankle")]
        toes = self.poses[:, [self._longest_chain(ankle)[-1] for ankle in self._both("ankle")]]
        down = rot.unit(ankles - hips)
        forward = rot.reject(knees - hips, down) + rot.reject(toes - ankles, down)
        return bool(rot.dot(rot.cross(forward, down), rot.unit(leftward)).mean() < 0)

    def _twin_branches(self) -> list[tuple[int, int]]:
        """Return the tops of the legs and of the arms: the two longest pairs of like branches, the rootmost first."""
        whole_reach = self._reach.max()
        ranked = []
        for joint in range(len(self._rig.names)):
            branches = sorted(self._rig.children(joint), key=lambda child: -self._reach[child])[:MOST_BRANCHES]
            for longer, shorter in combinations(branches, 2):
                counts = self._counts[[longer, shorter]]
                difference = np.ptp(counts) / counts.max()
                least_reach = max(TWIN_REACH * self._reach[longer], LEAST_LIMB_REACH * whole_reach)
                if self._reach[shorter] > least_reach and difference < TWIN_DIFFERENCE:
                    ranked.append((difference - self._reach[shorter] / whole_reach, longer, shorter))
        chosen: list[tuple[int, int]] = []
        for _, longer, shorter in sorted(ranked):
            taken = {top for pair in chosen for top in pair}
            if len(chosen) < 2 and taken.isdisjoint(self._rig.lineage(longer) + self._rig.lineage(shorter)):
                chosen.append((longer, shorter))
        if len(chosen) < 2:
            raise self._refusal("found no pair of legs with a pair of arms")
        return sorted(chosen, key=lambda pair: self._lengths[self._rig.lineage(pair[0])[1:-1]].sum())

    def _split(
        self, chain: list[int], *, ends_at_tip: bool = False, twin: list[int] | None = None
    ) -> LimbJoints | None:
        """Find a limb's three joints in a chain: the ends of its two longest bones, which twist joints may divide.

        A collar bone or a hand can be as long as a forearm, so an arm that is given its `twin` goes by proportions.
        """
        chain = chain[:MOST_LIMB_JOINTS]
        along = np.cumsum(self._lengths[chain]) - self._lengths[chain[:1]].sum()  # From the first joint to each.
        points = self.poses[:, chain]
        spans = rot.norm(points[:, :, None] - points[:, None])
        is_straight = np.percentile(spans, 10, axis=0) >= STRAIGHT * (along[None] - along[:, None])
        shortest, longest = LOWER_BONE_LENGTHS

        scores: dict[LimbJoints, tuple[float, ...]] = {}
        for base, middle, tip in combinations(range(len(chain)), 3):
            if ends_at_tip and tip < len(chain) - 1:
                continue
            upper = along[middle] - along[base]
            lower = along[tip] - along[middle]
            is_two_bones = is_straight[base, middle] and is_straight[middle, tip]
            if not (is_two_bones and shortest * upper < lower < longest * upper):
                continue
            limb = chain[base], chain[middle], chain[tip]
            # Of joints in one position, the last carries a bone and the first is the wrist or ankle.
            tie_break = base, middle, -tip
            if twin:
                width = self.distance(chain[base], twin[min(base, len(twin) - 1)])
                misfit = abs(np.array([upper, lower, width]) / self._limb_length("leg") / ARM_PROPORTIONS - 1).sum()
                scores[limb] = (-round(misfit + EXTRA_JOINT_COST * (tip - base), 4), *tie_break)
            elif upper + lower > along[-1] / 2:
                bone_count = np.count_nonzero(self._lengths[chain[base + 1 : tip + 1]] > 0.02 * along[-1])
                scores[limb] = (-int(bone_count), round(min(upper, lower) / along[-1], 4), *tie_break)
        return max(scores, key=lambda limb: scores[limb], default=None)

    def _height(self, joint: int, above: str) -> float:
        """Return a joint's height along the trunk above the middle of both hips or both shoulders, in leg lengths."""
        middles: dict[str, Array] = {part: self.poses[:, self._both(part)].mean(axis=1) for part in ("hip", "shoulder")}
        up = rot.unit(middles["shoulder"] - middles["hip"])
        return float(np.median(rot.dot(self.poses[:, joint] - middles[above], up))) / self._limb_length("leg")

    def _find_trunk(self) -> None:
        pelvis = self.joints.setdefault("pelvis", self._fork(*self._both("hip")))
        chest = self.joints.setdefault("chest", self._fork(*self._both("shoulder")))
        back = self._beyond(self._fork(pelvis, chest), chest) or [chest]
        self.joints.setdefault("spine", min(back, key=lambda joint: abs(self._height(joint, "hip") - SPINE_HEIGHT)))

        to_shoulders = {joint for shoulder in self._both("shoulder") for joint in self._rig.lineage(shoulder)}
        head = self.joints.get("head", self._named("", ("head",)))
        if head is None:
            tops = [child for joint in back[-2:] for child in self._rig.children(joint) if child not in to_shoulders]
            head = self._head_by_shape(tops)
        if head is None:
            return
        self.joints["head"] = head
        necks = [joint for joint in self._rig.lineage(head)[:-1] if joint not in to_shoulders]
        if necks:
            neck = min(necks, key=lambda joint: abs(self._height(joint, "shoulder") - NECK_HEIGHT))
            self.joints.setdefault("neck", neck)

    def _head_by_shape(self, tops: list[int]) -> int | None:
        """In the highest of these branches, find the last joint short of the crown, or where eyes and jaw fork off."""
        shortest = SHORTEST_NECK * self._limb_length("leg")
        chains = [self._longest_chain(top) for top in tops if self._reach[top] > shortest]
        head = None
        for joint in max(chains, key=lambda chain: self._height(chain[-1], "shoulder"), default=[]):
            height = self._height(joint, "shoulder")
            if self._rig.names[joint] == END_SITE or (head is not None and height > CROWN_HEIGHT):
                break
            head = joint
            if len(self._rig.children(joint)) > 1 and height > JAW_HEIGHT:
                break
        return head

    def _find_clavicle_and_toe(self, side: str) -> None:
        leg = self._limb_length("leg")
        shoulder = self.joints[f"{side}_shoulder"]
        collar = self._beyond(self.joints["chest"], shoulder)[:-1]
        clavicles = [joint for joint in collar if self.distance(joint, shoulder) > SHORTEST_CLAVICLE * leg]
        if clavicles:
            self.joints.setdefault(f"{side}_clavicle", clavicles[-1])
        ankle = self.joints[f"{side}_ankle"]
        toes = [joint for joint in self._longest_chain(ankle) if self.distance(joint, ankle) > SHORTEST_FOOT * leg]
        if toes:
            self.joints.setdefault(f"{side}_toe", toes[0])

    def _find_hand(self, side: str) -> None:
        """CMU's wrist only twists. There the hand bends at a next joint, which carries all the fingers."""
        names = self._rig.names
        wrist = self.joints[f"{side}_wrist"]
        children = [child for child in self._rig.children(wrist) if not re.search("(?i)thumb|end", names[child])]
        palm = max(children, key=lambda child: self._counts[child], default=wrist)
        is_at_wrist = self.distance(palm, wrist) < SAME_POSITION * self._limb_length("leg")
        bends_there = is_at_wrist and len(children) <= 2 and self._counts[palm] > 1
        is_called_hand = any(word in (f"{side}hand", "palm") for word in name_words(names[palm]))
        self.joints.setdefault(f"{side}_hand", palm if bends_there or is_called_hand else wrist)
