"""A request's body as JSON, and its way through the queue."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from calc.errors import InputError
from numhg.records.formats.json_text import from_json
from numhg.service.queue import Batching, BatchQueue, QueueFull, Work

_RETRY_SECONDS = 5


async def json_of(request: Request) -> Any:
    body = await request.body()
    try:
        return from_json(body.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the body is not JSON in UTF-8: {error}") from None


async def object_with(request: Request, *fields: str) -> dict[str, Any]:
    body = await json_of(request)
    for field in fields:
        if not isinstance(body, dict) or field not in body:
            raise InputError(f"the body must be a JSON object that has {field!r}")
    return dict(body)


async def alone(request: Request, lane: Hashable, work: Callable[[Any], Any], item: Any) -> Any:
    (result,) = await queued(request, lane, lambda items: [work(*items)], Batching(), [item])
    return result


async def queued(
    request: Request, lane: Hashable, work: Work, batching: Batching, items: Sequence[Any]
) -> list[Any]:
    """The items' results. If the client goes away, as a typing editor's does, they are dropped."""
    queue: BatchQueue = request.app.state.queue
    if len(items) > queue.capacity:
        raise HTTPException(
            413, f"the list has {len(items):,} rows; the limit is {queue.capacity:,}"
        )
    try:
        futures = queue.submit(lane, work, batching, items)
    except QueueFull:
        raise HTTPException(
            503, "the queue is full", {"Retry-After": str(_RETRY_SECONDS)}
        ) from None
    results: asyncio.Future[list[Any]] = asyncio.gather(*map(asyncio.wrap_future, futures))
    # The body has been read, so nothing else comes.
    gone: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([results, gone], return_when=asyncio.FIRST_COMPLETED)
        if not results.done():
            raise ClientDisconnect
        return results.result()
    finally:
        gone.cancel()
        results.cancel()
        for future in futures:
            future.cancel()
