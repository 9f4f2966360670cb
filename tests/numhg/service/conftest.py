import socket
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import httpx2
import pytest
import uvicorn
from playwright.sync_api import expect

from numhg.options import ServeOptions
from numhg.service.app import make_app
from numhg.service.jobs import Jobs
from numhg.service.queue import BatchQueue

TINY_WRITER = Path(__file__).parents[2] / "formats/1/headline"

expect.set_options(timeout=60_000)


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


@pytest.fixture
def open_page(browser):
    """On a small phone. Nothing may go wrong in the console, or be asked of another address."""
    context, faults = browser.new_context(viewport={"width": 390, "height": 664}), []
    context.grant_permissions(["clipboard-read", "clipboard-write"])

    def opened(client):
        page, home = context.new_page(), str(client.base_url)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        page.on("request", lambda asked: asked.url.startswith(home) or faults.append(asked.url))
        page.goto(home)
        return page

    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def page(open_page, client):
    return open_page(client)


@pytest.fixture
def drop():
    """Drops files, each a name and a text, on an element."""

    def dropped(target, *files):
        script = """(files) => {
          const data = new DataTransfer();
          for (const [name, text] of files) data.items.add(new File([text], name));
          return data;
        }"""
        data = target.page.evaluate_handle(script, [list(file) for file in files])
        target.dispatch_event("drop", {"dataTransfer": data})

    return dropped


@pytest.fixture
def is_in_sight():
    """Tells whether an element's top is on the screen, with nothing over it."""
    script = """(node) => {
      const { left, top } = node.getBoundingClientRect();
      const fits = document.documentElement.scrollWidth <= innerWidth;
      return fits && node.contains(document.elementFromPoint(left + 5, top + 5));
    }"""
    return lambda target: target.evaluate(script)
