"""Reading users' text, and writing outputs whole or not at all."""

import io
import json
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ball_motion.errors import BallError
from ball_motion.overwriting import check_input

MAX_BYTES = 2 << 30
"""An hour of a 60-joint rig at 120 Hz is about 0.8 GiB of BVH."""
_BLOCK_CHARACTERS = 1 << 22
_GZIP_MAGIC = b"\x1f\x8b"
_END_PADDING = "\x00\x1a"
"""NULs and DOS's end-of-file mark, which some exporters leave after the text."""


def read_bytes(path: Path) -> bytes:
    """Return the content of a file that is not empty, unpacked if it is gzipped."""
    check_input(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BallError(f"{path}: the file is over the limit of {MAX_BYTES >> 30} GiB; cut it into parts")
        data = path.read_bytes()
    except FileNotFoundError:
        raise BallError(f"{path}: no such file; check the path") from None
    except OSError as error:
        raise BallError(f"{path}: cannot be read ({error.strerror}); check the path and its permissions") from None
    if data.startswith(_GZIP_MAGIC):
        data = _unzipped(data, path)
    if not data or data.isspace():
        raise BallError(f"{path}: the file is empty; export it again")
    return data


def _unzipped(data: bytes, path: Path) -> bytes:
    unzipper = zlib.decompressobj(wbits=31)
    with suppress(zlib.error):
        text = unzipper.decompress(data, MAX_BYTES)
        if unzipper.eof:
            return text
    raise BallError(f"{path}: the gzip data is damaged, or unpacks to over {MAX_BYTES >> 30} GiB; copy the file again")


def read_text(path: Path) -> str:
    """Read UTF-8, UTF-16 or Windows text, with every line end as a newline."""
    from bs4 import UnicodeDammit

    data = read_bytes(path)
    # The library takes the first encoding that fits. The standard library tells which form of Unicode to try, also
    # with no byte order mark. Statistical detectors are kept out: they misread short texts and tables of numbers.
    encodings = [json.detect_encoding(data), "windows-1252", "latin-1"]
    text = str(UnicodeDammit(data, user_encodings=encodings).unicode_markup)
    del data  # A long take should not be in memory three times.
    return _with_newlines(text).rstrip(_END_PADDING)


def _with_newlines(text: str) -> str:
    if "\r\r\n" in text[:4096]:  # These line ends were converted twice.
        text = text.replace("\r\r\n", "\n")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def line_blocks(text: str, start: int = 0) -> Iterator[list[str]]:
    """Yield the lines of a text from an index on, a list at a time, so that a long text is not copied whole."""
    while (end := text.find("\n", start + _BLOCK_CHARACTERS)) >= 0:
        yield text[start:end].split("\n")
        start = end + 1
    yield text[start:].split("\n")


def parse_json(text: str, path: Path) -> Any:
    """Parse JSON text. `path` names its file in the error."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        cause = getattr(error, "msg", "nested too deeply")
        raise BallError(f"{path}: line {line}: not valid JSON ({cause}); export it again") from None


def read_yaml(path: Path) -> Any:
    """Read a YAML file, in which tabs and no-break spaces count as spaces."""
    return _parse_yaml(path, as_nodes=False)


def read_yaml_nodes(path: Path) -> Any:
    """Read the same as PyYAML's nodes, which keep their lines and the text that was typed. None if it holds none."""
    return _parse_yaml(path, as_nodes=True)


def _parse_yaml(path: Path, *, as_nodes: bool) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
            """PyYAML lets Python's own errors through for a value such as the date 2020-13-45."""
            try:
                return super().construct_object(node, deep)
            except (AttributeError, LookupError, ValueError):
                problem = f"the value {str(node.value)[:30]!r} cannot be read"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None

    text = read_text(path).expandtabs(2).replace("\N{NO-BREAK SPACE}", " ")
    try:
        return yaml.compose(text, Loader) if as_nodes else yaml.load(text, Loader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        cause = getattr(error, "problem", "unreadable")
        raise BallError(f"{path}: line {line}: not valid YAML ({cause}); correct it") from None


def check_format(tree: dict[str, Any], newest: int, path: Path | str) -> None:
    """Refuse a file whose `format` is not from 1 to `newest`. A file that gives none has format 1."""
    if str(tree.get("format", 1)) not in map(str, range(1, newest + 1)):
        raise BallError(f"{path}: format {tree['format']} is not one that this version reads; update ball")


def printable(name: str) -> str:
    """Return a file's name for a caption, with any bytes that are not UTF-8 as question marks."""
    return name.encode(errors="replace").decode()


def user_file(kind: str, name: str) -> Path:
    """Return a path in the user's XDG folder for `config`, `data`, `state` or `cache`. It need not exist."""
    usual = {"config": ".config", "data": ".local/share", "state": ".local/state", "cache": ".cache"}[kind]
    return Path(os.environ.get(f"XDG_{kind.upper()}_HOME") or Path.home() / usual) / "ball" / name


def write_user_file(path: Path, data: bytes) -> None:
    """Write a file whole, so that only the user can read it, and make any folders that it needs."""
    with suppress(OSError):  # Writing will say what is wrong.
        path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as scratch:
        scratch.chmod(0o600)
        scratch.write_bytes(data)


def check_writable(path: Path) -> None:
    """Fail now, as `written_whole` would after the work. It leaves nothing behind."""
    with _scratch_beside(path) as scratch:
        scratch.write_bytes(b"?")  # An empty file fits even on a full disk.


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, with the same suffix, which replaces `path` if the block succeeds."""
    with _scratch_beside(path) as scratch:
        yield scratch
        with scratch.open("rb") as file:
            os.fsync(file.fileno())  # Some file systems report a full disk only now.
        scratch.replace(path)


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    try:
        if path.exists() and not path.is_file():
            raise BallError(f"{path}: it is a {'folder' if path.is_dir() else 'device or a pipe'}; give a file's name")
        if path.exists() and not os.access(path, os.W_OK):
            raise BallError(f"{path}: it is write-protected; write to another file, or change its permissions")
        scratch = path.with_name(f".{secrets.token_hex(8)}{path.suffix[:16]}")
        scratch.touch()
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise BallError(f"{path}: cannot be written ({error.strerror or error}); choose another place") from None
