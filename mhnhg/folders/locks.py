"""A lock between processes. The system releases it when its holder is killed."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from filelock import Timeout as Timeout

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


@contextmanager
def locked(path: Path, waits: bool = True) -> Iterator[None]:
    """Hold the lock at `path`. On a file system that has no locks, go on without one."""
    lock = FileLock(path, timeout=-1 if waits else 0)
    try:
        lock.acquire()
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    try:
        yield
    finally:
        lock.release()
