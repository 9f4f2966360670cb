"""Giving back what a burst of work has left free."""

import ctypes
import platform


def give_back() -> None:
    """glibc would keep hundreds of megabytes for ever. Other allocators return them unasked."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL("libc.so.6").malloc_trim(0)
