"""Which of a rig's bones are fingers: by their names where those tell, and otherwise by the shape of the hand."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from ball_motion import rotations as rot
from ball_motion.hand_shapes import DIGITS
from ball_motion.rotations import Array

METACARPAL_START = 0.5
"""A finger's bone lies in the palm if it starts within this share of the way from the wrist to its own end."""
SHORTEST_BONE = 0.02
"""A share of the hand's length. A shorter bone only carries the next."""

_DIGIT_NAMES = {
    "thumb": re.compile(r"thumb"),
    "index": re.compile(r"index|pointer|forefinger"),
    "middle": re.compile(r"mid"),
    "ring": re.compile(r"(?<!sp)(?<!st)ring"),
    "little": re.compile(r"pink|little|small"),
}
_NUMBERED = re.compile(r"finger[ _.]?(\d)")
"""3ds Max counts from Finger0, and MakeHuman from finger1. Both begin at the thumb."""
_HELPER = re.compile(
    r"^(__|mch-)|(?<![a-z])(ik|fk|ctrl|half|side)(?![a-z])|twist|bulge|share|master|weapon|prop(?![a-z])|socket|attach"
)
_TIP = re.compile(r"(end|nub|tip|end site)([\d._ ]|[._ ][lr])*$")
_PALM = re.compile(r"(hand|palm|wrist)([._ ][lr])?$")

Chain = list[int]
"""Joints from the knuckle outwards."""


class HandBones:
    """The bones below one wrist. `positions` (bones, 3) are a rest pose, in any axes and unit."""

    def __init__(self, names: Sequence[str], parents: Sequence[int], positions: Array, wrist: int) -> None:
        self._positions = positions
        self._wrist = wrist
        self._lineages: dict[int, Chain] = {wrist: []}
        for bone, parent in enumerate(parents):
            if parent in self._lineages:
                self._lineages[bone] = [*self._lineages[parent], bone]
        self._names = {bone: names[bone].rpartition(":")[2].lower() for bone in self._lineages}
        self._length = max(map(self._from_wrist, self._lineages))

    def digits(self) -> dict[str, Chain]:
        """Return each digit that the hand has: up to three joints that bend, and then its tip if there is one."""
        by_name = self._by_name()
        chains = by_name if by_name.keys() - {"thumb"} else self._by_shape()
        trimmed = {digit: self._from_knuckle(chain, is_thumb=digit == "thumb") for digit, chain in chains.items()}
        return {digit: chain for digit, chain in trimmed.items() if self.bending(chain)}

    def bending(self, chain: Chain) -> Chain:
        """Return the joints of a digit without its tip."""
        return [bone for bone in chain[:3] if not _TIP.search(self._names[bone])]

    def _from_wrist(self, bone: int) -> float:
        return float(rot.norm(self._positions[bone] - self._positions[self._wrist]))

    def _is_helper(self, bone: int) -> bool:
        return bool(_HELPER.search(self._names[bone]))

    def _by_name(self) -> dict[str, Chain]:
        # What all the names begin with says nothing: Midori_Index1 is no middle finger.
        shared = len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*self._names.values()))))
        names = {bone: name[shared:] for bone, name in self._names.items() if not self._is_helper(bone)}
        chains = {}
        for digit, pattern in _DIGIT_NAMES.items():
            named = {bone for bone, name in names.items() if pattern.search(name)}
            # Rigify has each finger several times over, and the mesh follows the one that is marked DEF.
            named = {bone for bone in named if self._names[bone].startswith("def-")} or named
            named.discard(self._wrist)
            if named:
                chain = max(
                    ([bone for bone in self._lineages[last] if bone in named] for last in sorted(named)), key=len
                )
                chains[digit] = chain + [bone for bone in self._children(chain[-1]) if not self._is_helper(bone)][:1]
        return chains

    def _children(self, bone: int) -> Chain:
        return [child for child, lineage in self._lineages.items() if lineage[:-1] == self._lineages[bone] and lineage]

    def _by_shape(self) -> dict[str, Chain]:
        """Take the five longest branches. The thumb is the one that stays nearest the wrist."""
        chains = sorted(self._branches(), key=len, reverse=True)[: len(DIGITS)]
        if len(chains) < 2:
            return {}
        numbers = [_NUMBERED.search(self._names[chain[len(chain) // 2 - 1]]) for chain in chains]
        by_number = {number[1]: chain for number, chain in zip(numbers, chains) if number}
        if len(by_number) == len(chains):
            return dict(zip(DIGITS, (by_number[number] for number in sorted(by_number))))

        centres = np.array([self._positions[chain[-3:]].mean(axis=0) for chain in chains])
        centres -= self._positions[self._wrist]
        thumb = int(rot.norm(centres).argmin())
        along = rot.unit(np.delete(centres, thumb, axis=0).mean(axis=0))
        towards_thumb = centres @ rot.reject(centres[thumb], along)
        fingers = [chains[index] for index in np.argsort(-towards_thumb) if index != thumb]
        return dict(zip(DIGITS, [chains[thumb], *fingers]))

    def _branches(self) -> list[Chain]:
        """Return the joints from each tip back to the fork that it grows from, if they are two or more."""
        lineages = [lineage for lineage in self._lineages.values() if lineage and not self._is_helper(lineage[-1])]
        inner = {bone for lineage in lineages for bone in lineage[:-1]}
        whole = [lineage for lineage in lineages if lineage[-1] not in inner]
        uses = np.bincount([bone for lineage in whole for bone in lineage], minlength=1)
        own = {bone for bone in np.flatnonzero(uses == 1).tolist() if not _PALM.search(self._names[bone])}
        branches = [[bone for bone in lineage if bone in own and not self._is_helper(bone)] for lineage in whole]
        return [branch for branch in branches if len(branch) > 1]

    def _from_knuckle(self, chain: Chain, *, is_thumb: bool) -> Chain:
        """Leave out bones of no length, and a finger's bone in the palm."""
        lengths = rot.norm(np.diff(self._positions[chain], axis=0))
        is_long = lengths > SHORTEST_BONE * self._length
        if len(chain) > 1 and not is_long[-1]:
            return self._from_knuckle(chain[:-1], is_thumb=is_thumb)
        kept = [bone for bone, has_length in zip(chain, is_long) if has_length] + chain[-1:]
        if not is_thumb and len(kept) > 2 and self._from_wrist(kept[0]) < METACARPAL_START * self._from_wrist(kept[1]):
            kept = kept[1:]
        return kept[:4]
