"""A guard against a race in viser 1.1, which would end the viewer on a busy machine.

Its buffer sets an asyncio event from our thread, while its own thread may be changing that event's waiters. By then the
message is stored, and the next one wakes the waiters.
"""

from typing import Any

from viser.infra._async_message_buffer import AsyncMessageBuffer

_push = AsyncMessageBuffer.push


def _guarded_push(buffer: AsyncMessageBuffer, message: Any) -> None:
    try:
        _push(buffer, message)
    except RuntimeError as error:
        if "deque mutated" not in str(error):
            raise


def guard_buffers() -> None:
    AsyncMessageBuffer.push = _guarded_push  # type: ignore[assignment]
