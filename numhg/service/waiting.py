"""How a request waits for its work, and drops it if the client leaves."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable, Iterable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from numhg.service.guards import RETRY_AFTER
from numhg.service.queue import Batching, BatchQueue, QueueFull, Work

Result = TypeVar("Result")
_END = object()


async def unless_gone(request: Request, work: Awaitable[Result]) -> Result:
    """Return the result of `work`, or cancel it if the client leaves. The body must be read."""
    result, gone = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([result, gone], return_when=asyncio.FIRST_COMPLETED)
        if not result.done():
            raise ClientDisconnect
        return result.result()
    finally:
        gone.cancel()
        result.cancel()


async def queued(
    request: Request, lane: Hashable, work: Work, batching: Batching, items: Sequence[Any]
) -> list[Any]:
    """Return the results of `work` on the items, which may share batches with others in `lane`."""
    futures = _submit(request, lane, work, batching, items)

    async def in_order() -> list[Any]:
        return [await asyncio.wrap_future(future) for future in futures]

    try:
        return await unless_gone(request, in_order())
    finally:
        for future in futures:
            future.cancel()


async def streamed(
    request: Request, work: Callable[[], Iterable[Result]], batching: Batching
) -> AsyncGenerator[Result]:
    """Yield each result of `work` as soon as the models' thread has made it."""
    loop, results = asyncio.get_running_loop(), asyncio.Queue[Any]()

    def run(_: list[None]) -> list[None]:
        for result in work():
            loop.call_soon_threadsafe(results.put_nowait, result)
        return [None]

    (future,) = _submit(request, run, run, batching, [None])
    future.add_done_callback(lambda _: loop.call_soon_threadsafe(results.put_nowait, _END))
    try:
        while (result := await unless_gone(request, results.get())) is not _END:
            yield result
        future.result()
    finally:
        future.cancel()


def _submit(
    request: Request, lane: Hashable, work: Work, batching: Batching, items: Sequence[Any]
) -> list[Future[Any]]:
    queue: BatchQueue = request.app.state.queue
    if len(items) > queue.capacity:
        raise HTTPException(
            413, f"the list has {len(items):,} rows; the limit is {queue.capacity:,}"
        )
    try:
        return queue.submit(lane, work, batching, items)
    except QueueFull:
        raise HTTPException(503, "the queue is full", RETRY_AFTER) from None
