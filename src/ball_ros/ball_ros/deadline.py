"""A limit on a process's last steps that holds even while a library keeps the GIL."""

import ctypes
import sys

_CLOCK_MONOTONIC = 1
_SIGEV_THREAD = 2


class _Event(ctypes.Structure):
    """Linux's `struct sigevent`."""

    _fields_ = (
        ("argument", ctypes.c_void_p),
        ("signal", ctypes.c_int),
        ("notify", ctypes.c_int),
        ("function", ctypes.c_void_p),
        ("rest", ctypes.c_byte * 48),
    )


def succeed_within(seconds: int) -> None:
    """End the process with status 0 if it still runs by then. On Linux only: a POSIX timer calls C's `_exit`."""
    if sys.platform == "linux":
        library = ctypes.CDLL("librt.so.1")
        timer = ctypes.c_void_p()
        event = _Event(notify=_SIGEV_THREAD, function=ctypes.cast(library._exit, ctypes.c_void_p))
        if not library.timer_create(_CLOCK_MONOTONIC, ctypes.byref(event), ctypes.byref(timer)):
            library.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 0, seconds, 0), None)
