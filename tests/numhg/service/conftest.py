import socket
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import httpx2
import pytest
import uvicorn

from numhg.options import ServeOptions
from numhg.service.app import make_app
from numhg.service.jobs import Jobs
from numhg.service.queue import BatchQueue

TINY_WRITER = Path(__file__).parents[2] / "formats/1/headline"


@pytest.fixture
def start():
    """Starts a service in this process, with a tiny headline model, and gives a client of it."""
    with ExitStack() as stack:

        def started(token=None, **settings):
            options = ServeOptions(models=[TINY_WRITER], int8=False, **settings)
            queue = stack.enter_context(closing(BatchQueue(options.max_queue)))
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            app = make_app(options, token, Jobs(options), queue)
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            client = httpx2.Client(base_url=address, timeout=120, trust_env=False)
            client.queue = queue
            return stack.enter_context(client)

        yield started


@pytest.fixture
def client(start):
    return start()
