"""The exceptions of all three packages."""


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
