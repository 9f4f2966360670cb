"""News headlines whose numbers are right, and can be shown to be right.

These names are the public API. Each is imported when it is first used, so that the command line
starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from numhg.version import __version__ as __version__

if TYPE_CHECKING:
    from calc.errors import FormulaError as FormulaError
    from calc.errors import InputError as InputError
    from calc.errors import ModelError as ModelError
    from calc.errors import NumhgError as NumhgError
    from calc.formulas.evaluation import calculate as calculate
    from mhnhg.training.options import TrainOptions as TrainOptions
    from numhg.audits.report import audit as audit
    from numhg.blanks.filler import BlankFiller as BlankFiller
    from numhg.headlines.hypotheses import HypothesisWriter as HypothesisWriter
    from numhg.headlines.writer import HeadlineWriter as HeadlineWriter
    from numhg.metrics.scoring import score as score
    from numhg.models import ModelStore as ModelStore
    from numhg.options import BlankOptions as BlankOptions
    from numhg.options import GenerateOptions as GenerateOptions
    from numhg.options import HypothesisOptions as HypothesisOptions
    from numhg.options import ModelOptions as ModelOptions
    from numhg.options import VerifyOptions as VerifyOptions
    from numhg.records.fields import ReadOptions as ReadOptions
    from numhg.running.runner import run_file as run_file
    from numhg.running.submission import submit as submit
    from numhg.training.command import train as train
    from numhg.verification.verifier import Verifier as Verifier
else:  # Hidden from type checkers, which would otherwise accept any name.
    _HOMES = {
        "calc.errors": "FormulaError InputError ModelError NumhgError",
        "calc.formulas.evaluation": "calculate",
        "mhnhg.training.options": "TrainOptions",
        "numhg.audits.report": "audit",
        "numhg.blanks.filler": "BlankFiller",
        "numhg.headlines.hypotheses": "HypothesisWriter",
        "numhg.headlines.writer": "HeadlineWriter",
        "numhg.metrics.scoring": "score",
        "numhg.models": "ModelStore",
        "numhg.options": "BlankOptions GenerateOptions HypothesisOptions "
        "ModelOptions VerifyOptions",
        "numhg.records.fields": "ReadOptions",
        "numhg.running.runner": "run_file",
        "numhg.running.submission": "submit",
        "numhg.training.command": "train",
        "numhg.verification.verifier": "Verifier",
    }
    _HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}
    __all__ = sorted(_HOME_OF)

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'numhg' has no attribute {name!r}")
        return getattr(import_module(_HOME_OF[name]), name)

    def __dir__() -> list[str]:
        return __all__
