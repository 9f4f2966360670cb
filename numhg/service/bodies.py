"""A request's body, read as JSON."""

from typing import Any

from fastapi import Request

from calc.errors import InputError
from numhg.records.formats.json_text import from_json


async def json_of(request: Request) -> Any:
    body = await request.body()
    try:
        return from_json(body.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the body is not JSON in UTF-8: {error}") from None


async def object_with(request: Request, *fields: str) -> dict[str, Any]:
    """Return the body, which must be a JSON object with these fields."""
    body = await json_of(request)
    for field in fields:
        if not isinstance(body, dict) or field not in body:
            raise InputError(f"the body must be a JSON object that has {field!r}")
    return dict(body)
