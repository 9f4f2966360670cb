"""A lock between processes. The system lets it go when its holder is killed."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from filelock import Timeout as Timeout

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


@contextmanager
def locked(path: Path, waits: bool = True) -> Iterator[None]:
    """On a file system that has no locks, as some shared drives do, the work goes on without."""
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
