"""The one exception family of all three packages."""

from typing import Any, get_args


class NumhgError(Exception):
    """Anything that the user can put right. The message names the cause."""


class InputError(NumhgError):
    """A file, a row or an option that cannot be used."""


class ModelError(NumhgError):
    """A model that cannot be found, read or used for the job."""


class FormulaError(NumhgError):
    """A formula that does not parse, or has no value. `position` counts from 0."""

    def __init__(self, reason: str, position: int = 0) -> None:
        super().__init__(reason, position)
        self.reason = reason
        self.position = position

    def __str__(self) -> str:
        return f"{self.reason} (at character {self.position + 1})"


# A traceback names them as users import them.
for _error in (NumhgError, InputError, ModelError, FormulaError):
    _error.__module__ = "numhg"


def expect(name: str, value: object, kind: Any) -> None:
    """For what callers pass in, whom no type checker need have stopped."""
    if not isinstance(value, kind):
        wanted = next(iter(get_args(kind)), kind).__name__
        wanted = {"str": "text", "Real": "a number"}.get(wanted, f"a {wanted}")
        raise InputError(f"{name} must be {wanted}, not {type(value).__name__}")
