"""Reading a character: its joints, size and facing, its surface, and how the avatar's motion poses it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from os import PathLike, fspath
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.characters.following import STILL, Following, following, mover_of
from ball_motion.characters.meshes import Meshes, face_normals
from ball_motion.characters.posing import Poser
from ball_motion.characters.seating import Seater, Seating
from ball_motion.characters.surface import Surface
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.formats.gltf_document import GltfDocument, refusing_invalid
from ball_motion.formats.gltf_reader import GltfRig, rest_rig
from ball_motion.overwriting import check_input
from ball_motion.reading import DOCUMENT_SUFFIXES, open_document
from ball_motion.retarget import space
from ball_motion.retarget.export import Placement
from ball_motion.retarget.humanoid import humanoid_joints, is_mirrored
from ball_motion.retarget.joint_map import JointFinder
from ball_motion.retarget.map_file import RigMap, read_rig_map
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton, symmetric
from ball_motion.skin import Part, Skin
from ball_motion.take_names import file_of

HEIGHTS = (0.9, 2.7)
USUAL_HEIGHT = 1.75
"""Metres. A character plays at its own size within those heights, and otherwise at this one."""
UPRIGHT_SNAP = 20
"""Degrees within which a body at rest is taken to stand along one of the axes that it was modelled in."""
LOPSIDED = 0.03
"""Metres by which a joint's offset may differ from its mirror image without a warning."""
UNBOUND = 0.01
"""The share of the vertices that may follow no bone of the body without a warning."""
UNEVEN_SCALE = 0.03
"""The share by which a bone may be scaled more along one axis than another without a warning."""


class NoMeshError(BallError):
    """The file has nothing to draw, though it may have a skeleton."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: it has no mesh on a skeleton; give a skinned character as .glb, .gltf, .vrm or .fbx")


@dataclass(frozen=True)
class CharacterFile(PathLike[str]):
    """A character's path, with a map that overrides what is guessed, and any metres that its unit should count for."""

    path: Path
    rig_map: Path | None = None
    unit: float | None = None

    def __fspath__(self) -> str:
        return fspath(self.path)

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True, eq=False)
class Character:
    """The bones of `skin` are the nodes of `rig`, and `joints` has the bone that plays each avatar joint.

    `placement` stands the file's rest pose at the origin, facing +x. `node_matrices` (bones, 4, 4) are that pose in the
    file's own world.
    """

    file: CharacterFile
    document: GltfDocument
    rig: GltfRig
    joints: Mapping[str, int]
    placement: Placement
    node_matrices: Array
    following: Following
    seating: Seating
    surface: Surface
    skin: Skin
    warnings: tuple[str, ...]

    @cached_property
    def skeleton(self) -> Skeleton:
        """Its proportions, with capsules that are fitted to its mesh."""
        from ball_motion.characters.capsules import measured  # SciPy is slow to import, and viewers only draw.

        skeleton = Skeleton(symmetric(self.seating.skeleton.offsets))
        # The hands' capsules are fixed, so the forearms' would grow past the wrists to fill a large hand.
        points = self.surface.on(np.flatnonzero(~self.following.is_in_hand))
        return measured(skeleton, self.seating.positions, self.seating.rotations, points)


def read_character(path: str | PathLike[str]) -> Character:
    """Read a GLB, glTF, VRM or FBX file, in any rest pose. A file that has not changed is read only once."""
    file = path if isinstance(path, CharacterFile) else CharacterFile(Path(path))
    file = replace(file, path=file_of(file.path))
    if not file.path.is_file():
        raise BallError(f"{file.path}: no such file; check the path")
    if file.path.suffix.lower() not in DOCUMENT_SUFFIXES:
        raise NoMeshError(file.path)
    inputs = [each for each in (file.path, file.rig_map) if each and each.exists()]
    for each in inputs:
        check_input(each)
    return _read(file, tuple((each.stat().st_ino, each.stat().st_mtime_ns) for each in inputs))


@lru_cache(maxsize=16)
def _read(file: CharacterFile, _versions: tuple[tuple[int, int], ...]) -> Character:
    document = open_document(file.path)
    overrides = read_rig_map(file.rig_map) if file.rig_map else RigMap()
    with refusing_invalid(file.path):
        if not any("mesh" in node for node in document.tree.get("nodes", ())):
            raise NoMeshError(file.path)
        return _character(file, document, overrides)


def _character(file: CharacterFile, document: GltfDocument, overrides: RigMap) -> Character:
    rig = rest_rig(document)
    meshes = Meshes(document, rig)
    joints = _find_joints(rig, file.path, overrides)
    tops = {mover_of(rig, joints), *joints.values()}
    parts = meshes.parts({bone for top in tops for bone in (top, *rig.descendants(top))})
    if not any(face_normals(part.vertices, part.faces).any() for part in parts):
        raise NoMeshError(file.path)
    skinned = {bone for part in parts for bone in np.unique(part.bones[part.weights > 0]).tolist()}
    positions, rotations = rig.rest_world()
    follows = following(rig, positions, joints, skinned)
    is_unbound = np.concatenate([follows.leaders[part.bones[:, 0]] == STILL for part in parts])
    parts = [_without_still_bones(part, follows) for part in parts]
    surface = Surface.of(_without_things_in_hand(parts, follows, meshes.rigid_joints))

    rotation = _upright(positions, joints, meshes.modelling_axes(joints["pelvis"]))
    height = float(np.ptp(surface.points @ rot.unrotate(rotation, rot.UP)))
    unit, unit_warnings = _unit(height, file.unit or overrides.unit)
    upright = Placement(rotation, unit, np.zeros(3))
    upright_surface = replace(surface, points=upright.to_world(surface.points))
    seating = Seater(rig, upright.to_world(positions), joints, follows.leaders, upright_surface).seating()
    shift = -np.array([*seating.positions[0, :2], seating.floor])
    seating = replace(seating, positions=seating.positions + shift, floor=0.0)
    placement = replace(upright, shift=shift)

    positions = placement.to_world(positions)
    rotations = rot.multiply(placement.rotation, rotations)
    poser = Poser(rig, positions, rotations, joints, following=follows, seating=seating, skinned=skinned)
    skin = Skin(rig.names, rig.parents, positions, rotations, _placed(parts, placement), poser)
    warnings = [*rig.warnings, *meshes.materials.warnings, *unit_warnings]
    warnings += _shape_warnings(rig, joints, seating, meshes.matrices)
    if is_unbound.mean() > UNBOUND:
        warnings.append(
            f"{is_unbound.mean():.0%} of its vertices follow no bone of the body, so in a .glb they stay behind; "
            "give them weights and export it again"
        )
    return Character(
        file,
        document,
        rig,
        joints,
        placement,
        meshes.matrices,
        follows,
        seating,
        replace(surface, points=placement.to_world(surface.points)),
        skin,
        tuple(f"{file.path}: {warning}" for warning in warnings),
    )


def _find_joints(rig: GltfRig, path: Path, overrides: RigMap) -> dict[str, int]:
    for name in overrides.joints.values():
        if name not in rig.names:
            raise UnknownNameError("joint in the map,", name, dict.fromkeys(rig.names), where=path)
    given = humanoid_joints(rig) | {joint: rig.names.index(name) for joint, name in overrides.joints.items()}
    finder = JointFinder(rig, str(path), given)
    if is_mirrored(rig, finder.joints):
        finder.mirror()
    return finder.joints


def _without_still_bones(part: Part, follows: Following) -> Part:
    """Exporters bind stray vertices to the root. In pictures those go with the body, and are not left behind."""
    return replace(part, bones=np.where(follows.leaders[part.bones] == STILL, follows.mover, part.bones))


def _without_things_in_hand(parts: list[Part], follows: Following, rigid_joints: set[int]) -> list[Part]:
    """A rigid mesh that hangs from a skinned hand is a sword or the like. A robot's hand is such a mesh itself."""
    in_hands = [part for part in parts if follows.is_in_hand[part.bones[:, 0]].any()]
    things = [part for part in in_hands if part.bones[0, 0] in rigid_joints]
    return [part for part in parts if part not in things] if len(things) < len(in_hands) else parts


def _unit(height: float, given: float | None) -> tuple[float, list[str]]:
    """Return the metres in the unit of a file whose character is so tall, and any warning."""
    if given:
        return given, []
    shortest, tallest = HEIGHTS
    for name in ("m", "cm", "mm"):
        if shortest <= height * space.UNITS[name] <= tallest:
            return space.UNITS[name], []
    return USUAL_HEIGHT / height, [
        f"it is {height:.3g} m tall, so it plays as if it were {USUAL_HEIGHT} m, and in a .glb the balls are scaled to "
        "it; a `unit:` in a --map file sets its size"
    ]


def _upright(positions: Array, joints: Mapping[str, int], axes: Array) -> Array:
    """Return the rotation that stands a rest pose up, facing +x. `axes` (3, 3) are those that it was modelled in."""
    up = space.middle(positions, joints, "shoulder") - space.middle(positions, joints, "ankle")
    left = space.leftward(positions, joints, "hip") + space.leftward(positions, joints, "shoulder")
    up, left = (axes @ space.snapped(direction @ axes, UPRIGHT_SNAP) for direction in (up, left))
    return rot.inverse(rot.from_axes(z=up, y=left))


def _placed(parts: Sequence[Part], placement: Placement) -> tuple[Part, ...]:
    turn = rot.to_matrix(placement.rotation).T
    return tuple(
        replace(part, vertices=placement.to_world(part.vertices), normals=part.normals @ turn) for part in parts
    )


def _shape_warnings(rig: GltfRig, joints: Mapping[str, int], seating: Seating, matrices: Array) -> list[str]:
    warnings = []
    offsets = seating.skeleton.offsets
    if (difference := 2 * rot.norm(offsets - symmetric(offsets)).max()) > LOPSIDED:
        warnings.append(
            f"its left and right differ by {100 * difference:.0f} cm at rest, so a ball may miss its surface; "
            "export it in an even pose, such as a T"
        )
    parents = sorted({rig.parents[bone] for bone in joints.values()} - {-1})
    stretches = np.linalg.svd(matrices[parents, :3, :3], compute_uv=False)
    uneven = np.flatnonzero(stretches[:, 0] > (1 + UNEVEN_SCALE) * stretches[:, 2])
    if len(uneven):
        warnings.append(
            f"{rig.names[parents[uneven[0]]]!r} is scaled unevenly, so its limbs change length as they turn, "
            "and a ball may miss them; apply the scale and export it again"
        )
    return warnings
