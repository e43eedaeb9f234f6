"""Which files make up a bag, and what its metadata.yaml says of them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ball_motion.errors import BallError

METADATA = "metadata.yaml"
METADATA_KEY = "rosbag2_bagfile_information"
MCAP = ".mcap"
SQLITE = ".db3"
ROS1 = ".bag"
PACKED = ".zstd"
"""What `ros2 bag record --compression-mode file` adds to a file's name."""

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Metadata:
    """What a metadata.yaml claims. It may be stale or wrong, so the storage files have the last word."""

    tree: dict[str, Any] = field(default_factory=dict)
    file_names: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    topics: list[dict[str, Any]] = field(default_factory=list)
    custom: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Layout:
    """`path` is a folder, or one file. `faults` are where metadata.yaml is unreadable or does not fit the folder."""

    path: Path
    files: list[Path]
    metadata: Metadata | None
    faults: list[str]


def unpacked_name(file: Path) -> str:
    return file.name.removesuffix(PACKED)


def storage_kind(file: Path) -> str:
    """MCAP, SQLITE or ROS1, packed or not. Empty for any other file."""
    suffix = Path(unpacked_name(file)).suffix
    return suffix if suffix in (MCAP, SQLITE, ROS1) else ""


def storage_files(folder: Path) -> list[Path]:
    """Return a folder's storage files, in the order of their numbers.

    Of a file that is there both packed and unpacked, the unpacked one counts.
    """
    found = [file for file in folder.glob("[!.]*") if storage_kind(file) and file.is_file()]
    names = {file.name for file in found}
    distinct = [file for file in found if file.suffix != PACKED or unpacked_name(file) not in names]
    return sorted(distinct, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(9), file.name))


def find_layout(path: str | Path, warn: Warn) -> Layout:
    """Return the layout of a bag that is named by its folder, its metadata.yaml or one storage file."""
    path = Path(path).expanduser()
    if path.name == METADATA:
        path = path.parent
    if not path.exists():
        raise BallError(f"{path}: no such bag; check the path")
    if not path.is_dir():
        if not storage_kind(path):
            raise BallError(f"{path}: not a bag; give a bag's folder, or a file that ends in .mcap, .db3 or .bag")
        return Layout(path, [path], None, [])

    files = storage_files(path)
    if not files:
        raise BallError(f"{path}: it holds no .mcap, .db3 or .bag file; give a bag's folder, or its file")
    if not (path / METADATA).exists():
        return Layout(path, files, None, [])
    try:
        metadata = _read_metadata(path / METADATA)
    except (OSError, yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError):
        return Layout(path, files, None, [f"{METADATA} is unreadable"])
    return _against_metadata(path, files, metadata, warn)


def _against_metadata(folder: Path, files: list[Path], metadata: Metadata, warn: Warn) -> Layout:
    """A file that is not listed belongs to the bag if it is numbered like the others: a recorder died writing it."""
    listed = [name.removesuffix(PACKED) for name in metadata.file_names]
    series = {_series(name) for name in listed}
    own = [file for file in files if _series(unpacked_name(file)) in series] or files
    for file in files:
        if file not in own:
            warn(f"{file}: left out, since {METADATA} does not list it; give the file itself to read it")
    present = [unpacked_name(file) for file in own]
    faults = [f"{METADATA} lists {name}, which is missing" for name in listed if name not in present]
    faults += [f"{METADATA} does not list {name}" for name in present if name not in listed]
    return Layout(folder, own, metadata, faults)


def _series(name: str) -> str:
    return re.sub(r"_\d+(?=\.\w+$)", "_0", name)


def _read_metadata(file: Path) -> Metadata:
    tree = yaml.safe_load(file.read_bytes())[METADATA_KEY]
    counts: Counter[str] = Counter()
    topics = []
    for entry in tree["topics_with_message_count"] or []:
        topics.append(entry["topic_metadata"])
        counts[entry["topic_metadata"]["name"]] += int(entry["message_count"])
    # Before version 4, a file's path began with the folder's name.
    names = [Path(name).name for name in tree["relative_file_paths"]]
    custom = {str(key): str(value) for key, value in (tree.get("custom_data") or {}).items()}
    return Metadata(tree, names, counts, topics, custom)


def count_faults(metadata: Metadata | None, found: Counter[str]) -> list[str]:
    """Where the messages that were `found` on each topic are not as many as the metadata says."""
    if metadata is None:
        return []
    differing = sorted(topic for topic in {*metadata.counts, *found} if metadata.counts[topic] != found[topic])
    if differing:
        topic = differing[0]
        fault = f"{METADATA} counts {metadata.counts[topic]} messages on {topic}, but the files hold {found[topic]}"
        others = f", and {len(differing) - 1} more topics differ" if differing[1:] else ""
        return [fault + others]
    claimed = metadata.tree.get("message_count")
    if claimed != found.total():
        return [f"{METADATA} counts {claimed} messages in all, but the files hold {found.total()}"]
    return []
