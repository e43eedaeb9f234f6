"""Stamps from a clock that is not ours. All times are nanoseconds."""

SAME_CLOCK = 500_000_000


class Restamper:
    """Shifts a sender's stamps onto our clock, keeping their spacing. Those that are on it already stay as they are."""

    def __init__(self) -> None:
        self._offset = 0
        self._late = 0

    def observe(self, stamp: int, now: int) -> int:
        """Give it every stamp as it arrives. Gives that stamp on our clock."""
        behind = now - stamp - self._offset
        # After a stall, old samples come in a burst and catch up. Another clock stays behind.
        self._late = (self._late or now) if behind > SAME_CLOCK else 0
        if behind < -SAME_CLOCK or behind > 20 * SAME_CLOCK or (self._late and now - self._late > SAME_CLOCK):
            self._offset = 0 if abs(now - stamp) < SAME_CLOCK else now - stamp
            self._late = 0
        elif behind < 0 and self._offset:
            self._offset += behind  # The quickest message shows the offset best.
        return self.ours(stamp)

    def ours(self, stamp: int) -> int:
        return stamp + self._offset
