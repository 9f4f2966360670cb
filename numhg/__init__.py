"""News headlines whose numbers are right, and can be shown to be right.

These names are the public API. Each is imported when it is first used, so that the command line
starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from numhg.version import __version__ as __version__

if TYPE_CHECKING:
    from calc.errors import FormulaError, InputError, ModelError, NumhgError
    from calc.evaluation import calculate
    from mhnhg.training.options import TrainOptions
    from numhg.audits.report import audit
    from numhg.blanks.filler import BlankFiller
    from numhg.headlines.hypotheses import HypothesisWriter
    from numhg.headlines.writer import HeadlineWriter
    from numhg.metrics.scoring import score
    from numhg.options import (
        BlankOptions,
        GenerateOptions,
        HypothesisOptions,
        ModelOptions,
        VerifyOptions,
    )
    from numhg.records.fields import ReadOptions
    from numhg.running.runner import run_file
    from numhg.running.submission import submit
    from numhg.training.runs import train
    from numhg.verification.verifier import Verifier

__all__ = [
    "BlankFiller",
    "BlankOptions",
    "FormulaError",
    "GenerateOptions",
    "HeadlineWriter",
    "HypothesisOptions",
    "HypothesisWriter",
    "InputError",
    "ModelError",
    "ModelOptions",
    "NumhgError",
    "ReadOptions",
    "TrainOptions",
    "Verifier",
    "VerifyOptions",
    "audit",
    "calculate",
    "run_file",
    "score",
    "submit",
    "train",
]
_HOMES = {
    "calc.errors": ("FormulaError", "InputError", "ModelError", "NumhgError"),
    "calc.evaluation": ("calculate",),
    "mhnhg.training.options": ("TrainOptions",),
    "numhg.audits.report": ("audit",),
    "numhg.running.runner": ("run_file",),
    "numhg.blanks.filler": ("BlankFiller",),
    "numhg.headlines.hypotheses": ("HypothesisWriter",),
    "numhg.headlines.writer": ("HeadlineWriter",),
    "numhg.metrics.scoring": ("score",),
    "numhg.options": (
        "BlankOptions",
        "GenerateOptions",
        "HypothesisOptions",
        "ModelOptions",
        "VerifyOptions",
    ),
    "numhg.records.fields": ("ReadOptions",),
    "numhg.running.submission": ("submit",),
    "numhg.training.runs": ("train",),
    "numhg.verification.verifier": ("Verifier",),
}

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any name.

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'numhg' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
