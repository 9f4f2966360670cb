"""Parsing a request's JSON body and its query parameters.

The parameters are a command's flags, without any that names a file, a model or a URL.
"""

from dataclasses import fields
from functools import cache
from typing import Any, get_type_hints

from fastapi import Request
from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from starlette.datastructures import QueryParams

from calc.errors import InputError
from numhg.options import Default
from numhg.records.fields import ReadOptions, columns_from
from numhg.records.formats.json_text import from_json

_SET_BY_SERVER = ("size", "models", "device", "int8")


@cache
def flags_model(options: type, for_rows: bool = True) -> type[BaseModel]:
    """Return the parameters of a job. One that takes rows also has `column` and `explain`."""
    types = get_type_hints(options)
    declared: dict[str, Any] = {
        field.name: (types[field.name], _for_json(field.default))
        for field in fields(options)
        if field.name not in _SET_BY_SERVER
    }
    if for_rows:
        declared |= {"column": (list[str], []), "explain": (bool, True)}
    return create_model("Flags", __config__=ConfigDict(extra="forbid"), **declared)


def _for_json(default: object) -> object:
    return float(default) if isinstance(default, Default) else default


def read_flags(
    options: type, query: QueryParams, for_rows: bool = True
) -> tuple[dict[str, Any], ReadOptions, bool]:
    """Return the given fields of `options`, how to read the rows, and whether to explain."""
    given: dict[str, Any] = {}
    for key, value in query.multi_items():
        if (name := key.replace("-", "_")) == "column":
            given[name] = query.getlist(name)
        elif name in given:
            raise InputError(f"the parameter {key!r:.40} takes one value, and was given more")
        else:
            given[name] = value
    model = flags_model(options, for_rows)
    try:
        flags = model.model_validate(given).model_dump(exclude_unset=True)
    except ValidationError as refusal:
        error = refusal.errors()[0]
        reason = error["msg"]
        if error["type"] == "extra_forbidden":
            reason = f"there is none such; the parameters are {', '.join(model.model_fields)}"
        raise InputError(f"the parameter {error['loc'][0]!r:.40}: {reason}") from None
    read = ReadOptions(columns=columns_from(flags.pop("column", [])))
    explain = flags.pop("explain", True)
    return flags, read, explain


async def json_of(request: Request) -> Any:
    """Return the request's body, parsed as JSON."""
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
