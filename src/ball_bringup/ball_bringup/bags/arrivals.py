"""When a message arrived, for middleware that does not say. All times are nanoseconds.

Cyclone DDS stamps a message as received only when it is taken, so those of one batch would share a time. But each
carries the time at which it was sent, on the sender's clock, and it must have arrived since the batch before. Every
message thus bounds the offset between that clock and ours. The offset moves only as far as the bounds make it, so
messages keep the spacing with which they were sent, and are never placed outside the time in which they came.
"""

from collections import deque
from collections.abc import Sequence

OTHER_CLOCK = 100_000_000
"""An offset that misses by more than this is another sender's, and not this one's after drift or a delay."""
MOST_CLOCKS = 16


class ArrivalEstimator:
    """For one topic. Messages do not name their sender, so each goes by the known offset that fits it best."""

    def __init__(self) -> None:
        self._offsets = deque([0], maxlen=MOST_CLOCKS)

    def arrivals(self, sent: Sequence[int], earliest: int, latest: int) -> list[int]:
        """Return when each message arrived. All came between `earliest` and `latest` on our clock."""

        def bounded(time: int) -> int:
            return min(max(time, earliest), latest)

        def miss(time: int) -> int:
            return abs(time - bounded(time))

        def best_offset(stamp: int) -> int:
            return min(self._offsets, key=lambda offset: miss(stamp + offset))

        # The whole batch is learnt from before any of it is placed, so that the first batch keeps its spacing too.
        for stamp in sent:
            offset = best_offset(stamp)
            if miss(stamp + offset) <= OTHER_CLOCK:
                self._offsets.remove(offset)
            self._offsets.appendleft(bounded(stamp + offset) - stamp)
        return [bounded(stamp + best_offset(stamp)) for stamp in sent]
