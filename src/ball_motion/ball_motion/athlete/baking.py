"""Making the athlete for the standard avatar, and keeping it in the user's cache."""

import io
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from ball_motion.athlete.anatomy import fit_anatomy
from ball_motion.athlete.builds import BUILDS
from ball_motion.athlete.head import head_pieces
from ball_motion.athlete.kit import Kit, Pieces
from ball_motion.athlete.makehuman import read_human
from ball_motion.athlete.thinning import thinned
from ball_motion.athlete.touching import onto_capsules
from ball_motion.errors import BallError
from ball_motion.files import user_file, write_user_file
from ball_motion.rotations import Array
from ball_motion.sheet import joined
from ball_motion.skin import Part

FORMAT = 1
_ARRAYS = ("vertices", "normals", "faces", "bones", "weights")


class Baked(NamedTuple):
    """All but the shoes, and the bones at rest in the world."""

    parts: tuple[Part, ...]
    positions: Array
    rotations: Array


@cache
def baked(folder: Path, build: str) -> Baked:
    """Return a build from the cache, or else from MakeHuman's data in `folder`. A cache that fails is done without."""
    path = user_file("cache", f"athlete/{build}.npz")
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile):
        return _read(path)
    made = bake(folder, build)
    with suppress(BallError):
        _write(made, path)
    return made


def bake(folder: Path, build: str) -> Baked:
    shape = BUILDS[build]
    anatomy = fit_anatomy(read_human(folder, shape.targets), shape)
    kit = Kit(anatomy, shape)
    pieces = [("skin", thinned(kit.bare_skin())), *kit.pieces(), *head_pieces(anatomy, shape)]
    return Baked(parts_of(onto_capsules(pieces, anatomy)), anatomy.positions, anatomy.rotations)


def parts_of(pieces: Pieces) -> tuple[Part, ...]:
    """Return one part for each material."""
    materials = dict.fromkeys(material for material, _ in pieces)
    return tuple(
        joined([sheet for own, sheet in pieces if own == material]).as_part(material) for material in materials
    )


def _version() -> list[int]:
    """Return the format, and a checksum of the code that shapes the athlete, so that an update makes it anew."""
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), *(here.parent / name for name in ("body.py", "sheet.py", "skeleton.py"))]
    return [FORMAT, zlib.crc32(b"".join(source.read_bytes() for source in sources))]


def _write(made: Baked, path: Path) -> None:
    arrays = {f"{part.material}_{name}": getattr(part, name) for part in made.parts for name in _ARRAYS}
    materials = [part.material for part in made.parts]
    file = io.BytesIO()
    np.savez(
        file, version=_version(), materials=materials, positions=made.positions, rotations=made.rotations, **arrays
    )
    write_user_file(path, file.getvalue())


def _read(path: Path) -> Baked:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        if stored["version"].tolist() != _version():
            raise ValueError("another version made it")
        parts = tuple(
            Part(material, colour=(1.0, 1.0, 1.0), **{name: stored[f"{material}_{name}"] for name in _ARRAYS})
            for material in stored["materials"].tolist()
        )
        return Baked(parts, stored["positions"], stored["rotations"])
