"""Working through a long take a block of frames at a time, so that the temporary arrays stay small."""

from collections.abc import Callable, Iterator

import numpy as np

from ball_motion.rotations import Array

BLOCK_FRAMES = 2048


def blocks(count: int) -> Iterator[slice]:
    """Yield slices that together cover so many frames."""
    for start in range(0, count, BLOCK_FRAMES):
        yield slice(start, min(start + BLOCK_FRAMES, count))


def in_blocks(count: int, compute: Callable[[slice], Array]) -> Array:
    """Return `compute(slice(0, count))`, for a function whose every row depends on that frame alone."""
    first = compute(slice(0, min(count, BLOCK_FRAMES)))
    if count <= BLOCK_FRAMES:
        return first
    whole = np.empty((count, *first.shape[1:]), first.dtype)
    for block in blocks(count):
        whole[block] = compute(block) if block.start else first
    return whole
