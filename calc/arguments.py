"""Checking the types and ranges of what callers pass to the public API."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from numbers import Integral, Real
from os import PathLike
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from calc.errors import InputError

# The values that a field of each type accepts. NumPy's numbers count as numbers.
_ACCEPTED = {int: Integral, float: Real, bool: bool | Integral, str: str | PathLike}
_TYPE_NAMES = {"str": "text", "Real": "a number", "Integral": "a whole number"}


@dataclass(frozen=True)
class Range:
    """The values that a numeric option may have. Both ends are included."""

    low: float
    high: float = math.inf
    words: str = ""
    """The range in words, where the two ends do not describe it well."""

    def __str__(self) -> str:
        if self.high == math.inf:
            return self.words or f"at least {self.low}"
        return self.words or f"from {self.low} to {self.high}"


POSITIVE = Range(math.ulp(0), words="above 0")


def expect(name: str, value: object, kind: Any) -> None:
    """Raise an `InputError` unless `value` has the type `kind`."""
    if not isinstance(value, kind):
        wanted = next(iter(get_args(kind)), kind).__name__
        wanted = _TYPE_NAMES.get(wanted, f"a {wanted}")
        raise InputError(f"{name} must be {wanted}, not {type(value).__name__}")


def check_choice(name: str, value: str, choices: Iterable[str]) -> None:
    """Raise an `InputError` unless `value` is one of `choices`."""
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_fields(dataclass_type: Any, options: object) -> None:
    """Check each option against its field's annotation: its type, its choices and its `Range`."""
    for field in fields(dataclass_type):
        name, value, kind, ranges = field.name, getattr(options, field.name), field.type, []
        if get_origin(kind) is Annotated:
            kind, *ranges = get_args(kind)
        kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        if value is None and NoneType in kinds:
            continue
        if get_origin(kinds[0]) is Literal:
            check_choice(name, value, get_args(kinds[0]))
        elif not any(isinstance(value, _ACCEPTED[k]) for k in kinds if k in _ACCEPTED):
            expect(name, value, _ACCEPTED.get(kinds[0], get_origin(kinds[0]) or kinds[0]))
        for allowed in ranges:
            if not allowed.low <= value <= allowed.high:
                raise InputError(f"{name} must be {allowed}, not {value}")
