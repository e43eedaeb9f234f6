"""Takes of CMU's motion capture database, by names such as `cmu:06_10`. Each is downloaded once, into the cache."""

import os
import re
import sys
from http import HTTPStatus
from pathlib import Path

from ball_motion.errors import BallError
from ball_motion.files import user_file, write_user_file

PREFIX = "cmu:"
SITE = "http://mocap.cs.cmu.edu"
MIRROR_VARIABLE = "BALL_CMU_URL"
"""The environment variable that names a server to use instead, with the same folders."""
TERMS = (
    "CMU's captures are free for any use, but may not be resold, even converted. "
    "Credit mocap.cs.cmu.edu, which was funded by NSF EIA-0196217."
)
LONGEST_RANGE = 50
"""The site asks not to be crawled."""
TIMEOUT_SECONDS = 15
LARGEST_BYTES = 200 << 20
CHUNK_BYTES = 64 << 10

_NAME = re.compile(r"(?P<subject>\d{1,3})_(?P<first>\d{1,3})(?:-(?P<last>\d{1,3}))?(?:\.amc)?", re.ASCII)
# A hotel's login page also comes with the status OK, and must not be kept as a take.
_TELLTALES = {".asf": b":hierarchy", ".amc": b"\nroot "}


def is_cmu(name: str) -> bool:
    return name.lower().startswith(PREFIX)


def names_in(pattern: str) -> list[str]:
    """Return the takes that a name or a range such as `cmu:16_11-20` stands for, as the site numbers them."""
    match = _NAME.fullmatch(pattern.lower().removeprefix(PREFIX))
    if not match:
        raise BallError(f"{pattern}: this names no CMU take; give a subject and a trial, as cmu:06_10 or cmu:16_11-20")
    trials = range(int(match["first"]), int(match["last"] or match["first"]) + 1)
    if not 0 < len(trials) <= LONGEST_RANGE:
        raise BallError(f"{pattern}: a range goes upward, and holds at most {LONGEST_RANGE} takes; give another")
    return [f"{PREFIX}{int(match['subject']):02}_{trial:02}" for trial in trials]


def fetch(name: str) -> Path:
    """Return a take's AMC file, with its subject's ASF beside it. What the cache lacks is downloaded."""
    take, *others = names_in(name)
    if others:
        raise BallError(f"{name}: only one take is read here; give one of them, as {take}")
    trial = take.removeprefix(PREFIX)
    subject = trial.partition("_")[0]
    folder = user_file("cache", "cmu")
    motion = folder / f"{trial}.amc"
    for path in (motion, folder / f"{subject}.asf"):
        if not path.exists():
            site = os.environ.get(MIRROR_VARIABLE) or SITE
            write_user_file(path, _download(f"{site.rstrip('/')}/subjects/{subject}/{path.name}", take, path))
            if path.suffix == ".asf":  # That is once for each subject.
                print(f"ball: {TERMS}", file=sys.stderr)
    return motion


def _download(url: str, take: str, path: Path) -> bytes:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    advice = f"check the connection, or save that file as {path} by other means"
    data = bytearray()
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            size = int(response.headers.get("Content-Length", 0))
            print(f"ball: downloading {url}", file=sys.stderr)
            while max(size, len(data)) <= LARGEST_BYTES and (chunk := response.read(CHUNK_BYTES)):
                data += chunk
                _show_progress(len(data), size)
    except HTTPError as error:
        if error.code == HTTPStatus.NOT_FOUND:
            raise BallError(f"{take}: there is no {url}; look the number up at {SITE}") from None
        raise BallError(f"{take}: {url} is refused ({error.code} {error.reason}); try again later") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise BallError(f"{take}: it is not in the cache, and {url} cannot be reached ({cause}); {advice}") from None
    if max(size, len(data)) > LARGEST_BYTES:
        raise BallError(f"{take}: {url} is over the limit of {LARGEST_BYTES >> 20} MiB; {advice}")
    if len(data) < size:
        raise BallError(f"{take}: {url} broke off after {len(data)} of {size} bytes; try again")
    if _TELLTALES[path.suffix] not in data:
        raise BallError(f"{take}: {url} gave something else than a capture, such as a login page; {advice}")
    return bytes(data)


def _show_progress(received: int, size: int) -> None:
    """The next line writes over it."""
    if sys.stderr.isatty():
        progress = f"{received >> 10} of {size >> 10 or '?'} KiB" if received != size else ""
        print(f"{progress:24}", end="\r", file=sys.stderr, flush=True)
