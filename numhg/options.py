"""The jobs' options, with their defaults. Importing them loads nothing heavy."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from calc.arguments import Range, check_fields, expect
from calc.errors import InputError
from mhnhg.search.requests import SEARCHES, read_searches

Size = Literal["base", "large"]
Device = Literal["auto", "cpu", "cuda", "mps"]
BlankMethod = Literal["ranked", "two-step", "two-step-neural", "one-step", "masked-lm"]
GenerateMethod = Literal["mhnhg", "base", "fusion", "plain"]
VerifyMethod = Literal["ranked", "symbolic"]
Style = Literal["title", "sentence"]
Numerals = Literal["auto", "one", "none"]
ScoredTask = Literal["blank", "generate"]
TrainedTask = Literal[
    "headline", "mhnhg", "formula", "value", "answer", "masked-lm", "ranker", "planner", "reader"
]
TREES = ("ranker", "planner")
"""The tasks whose models are gradient-boosted trees, and not neural networks."""
WEIGHTS = Path(__file__).parent / "weights"
METRICS = ("numerals", "rouge", "bertscore", "moverscore")
UNCHECKED = ("fusion", "plain")
"""The methods of `generate` that print a model's best beam as it is."""
MAX_HEADLINES = 32
MAX_BEAMS = 64
MIN_SUPPORT = 0.5
MIN_PROBABILITY = 0.08  # For `symbolic`. It was chosen on slips made from `tune`.
Options = TypeVar("Options")


class Default(float):
    """A default value that depends on the other options. A user's equal value is a plain float."""


_BY_METHOD = {"ranked": Default(MIN_SUPPORT), "symbolic": Default(MIN_PROBABILITY)}


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """The options of every job that runs a model."""

    size: Size | None = None
    """By default `base`, but `large` for `submit`."""
    models: Sequence[str | Path] = ()
    """Folders or hub ids. Each replaces the shipped model of the task that its manifest names."""
    device: Device = "auto"
    seed: int = 0
    """The seed for methods that sample. Beam search and ranking do not sample."""
    date: datetime.date | None = None
    """The day of publication, for articles that have no dateline."""
    int8: bool = True
    """Run the models in int8 on a CPU, and T5 in bfloat16 on CUDA. False means float32 on both."""

    def __post_init__(self) -> None:
        if isinstance(self.models, str | Path):
            raise InputError(f"models takes a list: write models=[{str(self.models)!r}]")
        check_fields(self, self)


@dataclass(frozen=True, kw_only=True)
class JobOptions(ModelOptions):
    """The options of a single job, whose size defaults to `base`."""

    size: Size = "base"


def options_of(kind: type[Options], given: Options | None) -> Options:
    """Return `given` after checking that it has the fields of `kind`, or else the defaults."""
    if given is None:
        return kind()
    names = (field.name for field in fields(kind))  # type: ignore[arg-type]
    if isinstance(given, type) or not all(hasattr(given, name) for name in names):
        raise InputError(f"the options must be a {kind.__name__}, not {given!r:.60}")
    check_fields(kind, given)
    return given


def path_of(name: str | PathLike[str]) -> Path:
    """Convert a file's name to a `Path`, and refuse any other type."""
    expect("a file's name", name, str | PathLike)
    return Path(name)


@dataclass(frozen=True, kw_only=True)
class BlankOptions(JobOptions):
    """The options of `BlankFiller`."""

    method: BlankMethod = "ranked"


@dataclass(frozen=True, kw_only=True)
class VerifyOptions(JobOptions):
    """The options of `Verifier`."""

    method: VerifyMethod = "ranked"
    threshold: Annotated[float, Range(0, 1)] = _BY_METHOD["ranked"]
    """A headline with less support than this is doubtful. For `symbolic` it applies to each
    numeral's probability, and is 0.08 by default."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.threshold, Default):
            object.__setattr__(self, "threshold", _BY_METHOD[self.method])


@dataclass(frozen=True, kw_only=True)
class GenerateOptions(JobOptions):
    """The options of `HeadlineWriter`."""

    method: GenerateMethod | None = None
    """By default `mhnhg`, but `base` when `models` has a headline model and no MH-NHG one."""
    numerals: Numerals = "auto"
    """`one` asks for exactly one numeral, as the shared task does. `none` asks for no numeral."""
    n: Annotated[int, Range(1, MAX_HEADLINES)] = 1
    """How many distinct headlines to give."""
    max_words: Annotated[int | None, Range(1)] = None
    searches: str = SEARCHES
    """How MH-NHG's hypotheses are made, such as `greedy,beam:3`."""
    style: Style = "title"
    """`title` is the style of the model's training headlines."""
    max_chars: Annotated[int | None, Range(1)] = None
    number: str | float | None = None
    """The figure to build each headline around, such as `$640K`, where a row names none."""
    beams: Annotated[int, Range(1, MAX_BEAMS)] = 8
    """The width of the first beam search. With 4, it misses about one printed headline in eight."""

    def __post_init__(self) -> None:
        super().__post_init__()
        read_searches(self.searches)
        if self.numerals == "none" and self.number is not None:
            raise InputError("a headline with no numerals cannot be built around a number")
        for name in ("numerals", "number", "style", "max_words", "max_chars"):
            if self.method in UNCHECKED and getattr(self, name) != getattr(GenerateOptions, name):
                raise InputError(f"the {self.method} method enforces nothing: leave out {name}")


@dataclass(frozen=True, kw_only=True)
class ServeOptions(JobOptions):
    """The options of the HTTP service."""

    host: str = "127.0.0.1"
    port: Annotated[int, Range(0, 65535)] = 8000
    """0 takes any free port."""
    max_queue: Annotated[int, Range(1)] = 1000
    """How many rows may wait."""
    max_bytes: Annotated[int, Range(1)] = 10_000_000
    """The largest body of a request."""
    upload_timeout: Annotated[int, Range(1)] = 10
    """For how many seconds a request's body may stall."""
    file_timeout: Annotated[int, Range(1)] = 120
    """How many seconds reading one file may take."""
    stop_timeout: Annotated[int, Range(1)] = 600
    """How many seconds the requests in hand get after SIGTERM."""


@dataclass(frozen=True, kw_only=True)
class HypothesisOptions(JobOptions):
    """The options of `HypothesisWriter`."""

    searches: str = SEARCHES
    """What each model runs, such as `greedy,beam:3`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        read_searches(self.searches)
