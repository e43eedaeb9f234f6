"""`run_generator.py CACHE COMMAND...` runs one of a build's steps, and lets rosidl's generators share their parsing.

Each of the ten generators would parse every interface again, which is most of its time.
"""

import hashlib
import os
import pickle
import runpy
import sys
from pathlib import Path
from typing import Any


def share_parsing(cache: Path) -> None:
    from rosidl_parser import parser

    parse = parser.parse_idl_string

    def parse_once(text: str, **options: Any) -> Any:
        stored = cache / hashlib.sha256(text.encode()).hexdigest()
        if not stored.exists():
            draft = stored.with_suffix(f".{os.getpid()}")
            draft.write_bytes(pickle.dumps(parse(text, **options)))
            draft.replace(stored)  # Another generator may be reading it.
        return pickle.loads(stored.read_bytes())

    parser.parse_idl_string = parse_once


def main() -> None:
    cache, program, *arguments = sys.argv[1:]
    if "--generator-arguments-file" not in arguments:
        os.execvp(program, [program, *arguments])
    share_parsing(Path(cache))
    sys.argv = arguments
    runpy.run_path(arguments[0], run_name="__main__")


if __name__ == "__main__":
    main()
