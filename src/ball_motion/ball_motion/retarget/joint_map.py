"""Which of a rig's joints plays each of the avatar's.

Names mean different things between exporters (`LeftShoulder` is a collar bone or an upper arm), but
those of hands, feet and head do not. So names find the ends of the limbs, the skeleton's shape
finds the ends that have no telling name, and bone lengths find the joints on the way.
What a map gives is never doubted, and the rest is found around it.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.retarget.rig_shape import RigShape, name_words
from ball_motion.rig import END_SITE, Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, opposite

ARM_LENGTHS = (0.35, 1.2)
"""The range of an arm's length, in leg lengths, where only the shape says that it is an arm."""
LOWER_BONE_LENGTHS = (0.5, 1.7)
CARTOON_BONE_LENGTHS = (0.25, 4.0)
"""The range of a shin's or forearm's length, as a share of the bone above it. A cartoon's needs a name or a map."""
LEAST_LIMB_SHARE, LEAST_CARTOON_SHARE = 0.5, 0.65
"""The share of its chain that a limb's two bones fill."""
STRAIGHT = 0.99
"""Joints form one bone if their ends keep this share of their summed lengths apart."""
POINTING = 0.85
"""The same share for a limb that points at its IK target. It lets a knee or an elbow be bent by 60 degrees."""
EXTRA_JOINT_COST = 0.15
"""What each joint in an arm adds to its misfit, so that twist joints are assumed only where they fit better."""
MOST_LIMB_JOINTS = 24
"""This bounds the search on rigs with hair, cloth or tails."""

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
CLEARLY_FORWARD = 0.02
"""How far knees and toes must point ahead to tell the front from the back."""

_END_WORDS = {"leg": ("foot", "ankle"), "arm": ("hand", "wrist")}
_LIMB_PARTS = {"leg": ("hip", "knee", "ankle"), "arm": ("shoulder", "elbow", "wrist")}
_LAST_PART = {"leg": "toe", "arm": "hand"}

LimbJoints = tuple[int, int, int]
"""The rig's indices of a limb's base, middle and tip."""


class JointFinder:
    """Maps one rig. `joints` holds the rig's index for each avatar joint that it has, starting from those `given`.

    `poses` (frames, rig joints, 3) is a sample of its motion, and `by_shape` says whether names failed to find a limb.
    """

    def __init__(self, rig: Rig, source: str, given: Mapping[str, int]) -> None:
        self._rig = rig
        self._source = source
        self._given = given
        self._shape = RigShape(rig)
        self.poses = self._shape.poses
        self.distance = self._shape.distance
        self.joints = dict(given)
        self.by_shape = False

        self._find_pair("leg")
        self._find_pair("arm")
        shortest, longest = ARM_LENGTHS
        if self.by_shape and not shortest < self._limb_length("arm") / self._limb_length("leg") < longest:
            raise self._refusal(f"the arm that ends at {rig.names[self.joints['l_wrist']]!r} does not fit the legs")
        self._find_trunk()
        for side in SIDES:
            self._find_clavicle_and_toe(side)
            self._find_hand(side)

    def mirror(self) -> None:
        """Swap the sides of a body that is seen in a mirror, unless its knees and toes show that they are right."""
        left, right = (self._limb(side, "leg") for side in SIDES)
        if self._forwardness(left, right) < CLEARLY_FORWARD * self._limb_length("leg"):
            self.joints = {opposite(name): joint for name, joint in self.joints.items()}

    def _both(self, part: str) -> list[int]:
        return [self.joints[f"{side}_{part}"] for side in SIDES]

    def _limb(self, side: str, limb: str) -> LimbJoints:
        base, middle, tip = (self.joints[f"{side}_{part}"] for part in _LIMB_PARTS[limb])
        return base, middle, tip

    def _limb_length(self, limb: str) -> float:
        base, middle, tip = self._limb("l", limb)
        return max(self.distance(base, middle) + self.distance(middle, tip), 1e-12)

    def _refusal(self, cause: str) -> BallError:
        limb_joints = [f"{side}_{part}" for parts in _LIMB_PARTS.values() for side in SIDES for part in parts]
        missing = ", ".join(joint for joint in limb_joints if joint not in self._given)
        advice = f"add {missing} to the map" if self._given else "name its joints with --map FILE"
        return BallError(
            f"{self._source}: {cause}, so the skeleton under {self._rig.names[0]!r} does not look like a humanoid; "
            f"if it is one, {advice}"
        )

    def _find_pair(self, limb: str) -> None:
        """Find both legs or both arms."""
        parts = _LIMB_PARTS[limb]
        pair = self._pair_by_map(limb) or self._pair_by_name(limb) or self._pair_by_shape(limb)
        for side, found in zip(SIDES, pair):
            self.joints |= {f"{side}_{part}": joint for part, joint in zip(parts, found)}
            for first, second in ((0, 1), (1, 2)):
                if self.distance(found[first], found[second]) == 0:
                    names = " and ".join(f"{side}_{parts[i]} ({self._rig.names[found[i]]!r})" for i in (first, second))
                    raise BallError(f"{self._source}: {names} are in one place; give the map a bone's two ends")

    def _whole(self, limb: str, pair: Sequence[LimbJoints | None]) -> list[LimbJoints]:
        if None in pair:
            raise self._refusal("found no {}, {} and {} in a row".format(*_LIMB_PARTS[limb]))
        return [found for found in pair if found]

    def _pair_by_map(self, limb: str) -> list[LimbJoints]:
        """Return both limbs if the map gives any joint of either. Otherwise return none."""
        parts = (*_LIMB_PARTS[limb], _LAST_PART[limb])
        given = [[self._given.get(f"{side}_{part}") for part in parts] for side in SIDES]
        lowest = [next((joint for joint in joints[::-1] if joint is not None), None) for joints in given]
        known = [joint for joint in lowest if joint is not None]
        if not known:
            return []
        named_tips = [tip for side in SIDES if (tip := self._shape.named(side, _END_WORDS[limb])) is not None]
        left, right = (self._on_other_limb(limb, known[0], named_tips) if joint is None else joint for joint in lowest)

        pair: list[LimbJoints | None] = []
        for (base, middle, tip, _), own, other in zip(given, (left, right), (right, left)):
            if base is not None and middle is not None and tip is not None:
                pair.append((base, middle, tip))
                continue
            chain = self._shape.beyond(other, own) + self._shape.longest_chain(own)[1:]
            if tip is None:
                tip = next((named for named in named_tips if named in chain and named not in (base, middle)), None)
            twin = self._shape.beyond(own, other) + self._shape.longest_chain(other)[1:]
            if tip in chain:
                chain = chain[: chain.index(tip) + 1]
            by_proportions = limb == "arm" and tip is None
            pair.append(self._split(chain, fixed=(base, middle, tip), twin=twin if by_proportions else None))
        return self._whole(limb, pair)

    def _on_other_limb(self, limb: str, known: int, named_tips: list[int]) -> int:
        """Return a joint of the limb that is the twin of the one which holds the joint `known`."""
        for joint in named_tips if len(named_tips) == 2 else self._twin_tops(limb):
            if not (self._shape.carries(joint, known) or self._shape.carries(known, joint)):
                return joint
        raise self._refusal(f"found no other {limb} beside that of {self._rig.names[known]!r}")

    def _pair_by_name(self, limb: str) -> list[LimbJoints]:
        """Return both limbs, if their names give both tips and those end a limb. Otherwise return none."""
        left, right = (self._shape.named(side, _END_WORDS[limb]) for side in SIDES)
        if left is None or right is None:
            return []
        ends = (left, right), (right, left)
        chains = [self._shape.beyond(other, tip) for tip, other in ends]
        pair = [self._split(chain, fixed=(None, None, chain[-1])) or self._reaching(chain) for chain in chains if chain]
        bases = {found[0] for found in pair if found}
        return self._whole(limb, pair) if len(bases) == 2 else []

    def _reaching(self, chain: list[int]) -> LimbJoints | None:
        """Find the limb of a foot or hand that is an IK target, and so ends a `chain` that is too short to be a limb.

        Its upper bone is the last but one of a branch, and points at the target from about its own length away.
        """
        if len(chain) >= 3:
            return None
        tip = chain[-1]
        found = []
        for middle, base in enumerate(self._rig.parents):
            is_end_marker = "end" in name_words(self._rig.names[middle])
            carries_bones = any(map(self._rig.children, self._rig.children(middle)))
            if base < 0 or is_end_marker or carries_bones or self._shape.carries(base, tip):
                continue
            upper = self._shape.lengths[middle]
            lower = self.distance(middle, tip)
            is_human = LOWER_BONE_LENGTHS[0] * upper < lower < LOWER_BONE_LENGTHS[1] * upper
            if is_human and self.distance(base, tip) > POINTING * (upper + lower):
                found.append((base, middle, tip))
        return min(found, key=lambda limb: self.distance(limb[1], tip), default=None)

    def _twin_tops(self, limb: str) -> tuple[int, int]:
        twins = self._shape.twin_branches()
        if len(twins) < 2:
            raise self._refusal("found no pair of legs with a pair of arms")
        return twins[0] if limb == "leg" else twins[1]

    def _pair_by_shape(self, limb: str) -> list[LimbJoints]:
        """Legs are on the right sides if the knees and toes point forward. Arms must agree with the legs."""
        self.by_shape = True
        first, second = map(self._shape.longest_chain, self._twin_tops(limb))
        if limb == "leg":
            left, right = self._whole(limb, [self._split(first), self._split(second)])
            agreement = self._forwardness(left, right)
        else:
            left, right = self._whole(limb, [self._split(first, twin=second), self._split(second, twin=first)])
            hips = self.poses[:, self._both("hip")]
            agreement = rot.dot(hips[:, 0] - hips[:, 1], self.poses[:, left[0]] - self.poses[:, right[0]]).mean()
        return [right, left] if agreement < 0 else [left, right]

    def _forwardness(self, left: LimbJoints, right: LimbJoints) -> float:
        """Return how far the knees and toes point ahead, in the rig's unit, if these are the left and the right leg."""
        hips, knees, ankles = (self.poses[:, list(joints)] for joints in zip(left, right))
        toes = self.poses[:, [self._shape.longest_chain(ankle)[-1] for _, _, ankle in (left, right)]]
        leftward = rot.unit(hips[:, :1] - hips[:, 1:])
        down = rot.unit(ankles - hips)
        forward = rot.reject(knees - hips, down) + rot.reject(toes - ankles, down)
        return float(rot.dot(rot.cross(forward, down), leftward).mean())

    def _split(
        self, chain: list[int], *, fixed: Sequence[int | None] = (None, None, None), twin: list[int] | None = None
    ) -> LimbJoints | None:
        """Find a limb's three joints in a chain: the ends of its two longest bones, which twist joints may divide.

        Those that are known are `fixed`. A collar bone or a hand can be as long as a forearm, so an arm that is given
        its `twin` goes by proportions.
        """
        chain = chain[:MOST_LIMB_JOINTS]
        if len(chain) < 3:
            return None
        lengths = self._shape.lengths[chain]
        along = np.cumsum(lengths) - lengths[0]  # From the first joint to each.
        is_straight = _straight_spans(self.poses[:, chain])
        is_known = any(joint is not None for joint in fixed)

        scores: dict[LimbJoints, tuple[float, ...]] = {}
        for base, middle, tip in combinations(range(len(chain)), 3):
            limb = chain[base], chain[middle], chain[tip]
            if any(wanted not in (None, joint) for wanted, joint in zip(fixed, limb)):
                continue
            upper = along[middle] - along[base]
            lower = along[tip] - along[middle]
            is_human = LOWER_BONE_LENGTHS[0] * upper < lower < LOWER_BONE_LENGTHS[1] * upper
            is_cartoon = is_known and CARTOON_BONE_LENGTHS[0] * upper < lower < CARTOON_BONE_LENGTHS[1] * upper
            least_share = LEAST_LIMB_SHARE if is_human else LEAST_CARTOON_SHARE
            if not (is_straight[base, middle] and is_straight[middle, tip] and (is_human or is_cartoon)):
                continue
            # Of joints in one position, the last carries a bone and the first is the wrist or ankle.
            tie_break = base, middle, -tip
            if twin:
                width = self.distance(chain[base], twin[min(base, len(twin) - 1)])
                misfit = abs(np.array([upper, lower, width]) / self._limb_length("leg") / ARM_PROPORTIONS - 1).sum()
                scores[limb] = (-round(misfit + EXTRA_JOINT_COST * (tip - base), 4), *tie_break)
            elif fixed[0] is not None or upper + lower > least_share * along[-1]:
                bone_count = np.count_nonzero(lengths[base + 1 : tip + 1] > 0.02 * along[-1])
                scores[limb] = (is_human, -int(bone_count), round(min(upper, lower) / along[-1], 4), *tie_break)
        return max(scores, key=lambda limb: scores[limb], default=None)

    def _height(self, joint: int, above: str) -> float:
        """Return a joint's height along the trunk above the middle of both hips or both shoulders, in leg lengths."""
        middles: dict[str, Array] = {part: self.poses[:, self._both(part)].mean(axis=1) for part in ("hip", "shoulder")}
        up = rot.unit(middles["shoulder"] - middles["hip"])
        return float(np.median(rot.dot(self.poses[:, joint] - middles[above], up))) / self._limb_length("leg")

    def _find_trunk(self) -> None:
        for trunk, part in (("pelvis", "hip"), ("chest", "shoulder")):
            left, right = self._both(part)
            fork = self._shape.fork(left, right)
            self.joints.setdefault(trunk, left if fork < 0 else fork)
        chest = self.joints["chest"]
        body = self._shape.fork(self.joints["pelvis"], chest)
        if body < 0:
            names = " and ".join(repr(self._rig.names[self.joints[trunk]]) for trunk in ("pelvis", "chest"))
            raise BallError(f"{self._source}: {names} are not joined; export the skeleton under one root")
        back = self._shape.beyond(self.joints["pelvis"], chest) or [chest]
        self.joints.setdefault("spine", min(back, key=lambda joint: abs(self._height(joint, "hip") - SPINE_HEIGHT)))

        to_shoulders = {joint for shoulder in self._both("shoulder") for joint in self._rig.lineage(shoulder)}
        head = self.joints.get("head", self._shape.named("", ("head",), under=body))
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
        chains = [self._shape.longest_chain(top) for top in tops if self._shape.reach[top] > shortest]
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
        collar = self._shape.beyond(self.joints["chest"], shoulder)[:-1]
        clavicles = [joint for joint in collar if self.distance(joint, shoulder) > SHORTEST_CLAVICLE * leg]
        if clavicles:
            self.joints.setdefault(f"{side}_clavicle", clavicles[-1])
        ankle = self.joints[f"{side}_ankle"]
        toes = [
            joint for joint in self._shape.longest_chain(ankle) if self.distance(joint, ankle) > SHORTEST_FOOT * leg
        ]
        if toes:
            self.joints.setdefault(f"{side}_toe", toes[0])

    def _find_hand(self, side: str) -> None:
        """CMU's wrist only twists. There the hand bends at a next joint, which carries all the fingers."""
        names = self._rig.names
        wrist = self.joints[f"{side}_wrist"]
        children = [child for child in self._rig.children(wrist) if not re.search("(?i)thumb|end", names[child])]
        palm = max(children, key=lambda child: self._shape.counts[child], default=wrist)
        is_at_wrist = self.distance(palm, wrist) < SAME_POSITION * self._limb_length("leg")
        bends_there = is_at_wrist and len(children) <= 2 and self._shape.counts[palm] > 1
        is_called_hand = any(word in (f"{side}hand", "palm") for word in name_words(names[palm]))
        self.joints.setdefault(f"{side}_hand", palm if bends_there or is_called_hand else wrist)


def _straight_spans(points: Array) -> Array:
    """Mask the pairs (joints, joints) of a chain's points (frames, joints, 3) between which it nearly never bends."""
    bones = rot.norm(np.diff(points, axis=1, prepend=points[:, :1]))
    along = np.cumsum(bones, axis=1)  # Each frame has its own, since bones may vary in length.
    spans = rot.norm(points[:, :, None] - points[:, None])
    spare = spans - STRAIGHT * (along[:, None] - along[:, :, None])
    return np.asarray(np.percentile(spare, 10, axis=0) >= 0)
