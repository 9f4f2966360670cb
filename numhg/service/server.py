"""Starting the service: it binds its address, loads the models, and then accepts requests."""

import ctypes
import logging
import os
import platform
import socket
from contextlib import closing

import uvicorn

from calc.errors import InputError
from numhg.options import ServeOptions
from numhg.service.app import make_app
from numhg.service.guards import is_loopback
from numhg.service.jobs import Jobs
from numhg.service.queue import BatchQueue

log = logging.getLogger(__name__)


def serve(options: ServeOptions) -> None:
    """Run the service until it is stopped."""
    token = os.environ.get("NUMHG_TOKEN", "").strip() or None
    with _bound(options.host, options.port, token) as listener:
        jobs = Jobs(options)
        with closing(BatchQueue(options.max_queue, release_free_memory)) as queue:
            log.info("Loading the models.")
            queue.call(jobs.load)
            config = uvicorn.Config(
                make_app(options, token, jobs, queue),
                access_log=False,  # A query may hold a story's figure.
                log_config=None,
                proxy_headers=False,
                server_header=False,
                ws="none",
                timeout_graceful_shutdown=options.stop_timeout,
            )
            listener.listen(config.backlog)
            host, port = listener.getsockname()[:2]
            log.info("Ready at http://%s:%d", f"[{host}]" if ":" in host else host, port)
            uvicorn.Server(config).run([listener])


def _bound(host: str, port: int, token: str | None) -> socket.socket:
    try:
        # IPv4 first, which is what clients try for `localhost`.
        family, kind, protocol, _, address = min(
            socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        )
    except (OSError, UnicodeError) as error:
        raise InputError(f"there is no address {host!r}: {error}") from None
    if not (token or is_loopback(str(address[0]))):
        raise InputError(f"other machines could reach {host}: set NUMHG_TOKEN, or use 127.0.0.1")
    listener = socket.socket(family, kind, protocol)
    if os.name == "posix":  # So that a restart need not wait for old connections to lapse.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise InputError(f"{host}:{port} cannot be used: {error.strerror}") from None
    return listener


def release_free_memory() -> None:
    """Return freed memory to the system. glibc would keep hundreds of megabytes for ever."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL("libc.so.6").malloc_trim(0)
