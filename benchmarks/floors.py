"""A time in words, beside the floor that it is judged by."""

FRAME_SECONDS = 1 / 60


def beside_a_frame(seconds: float) -> str:
    """For work that a live scene does between two poses."""
    return f"{1000 * seconds:.2f} ms ({seconds / FRAME_SECONDS:.1%} of a frame at 60 Hz)"


def beside_real_time(seconds: float, motion_seconds: float) -> str:
    """For work that makes or reads `motion_seconds` of motion."""
    return f"{seconds:.2f} s for {motion_seconds:.0f} s of motion ({motion_seconds / seconds:.1f} x real time)"
