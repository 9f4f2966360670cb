"""The jobs' options, with their defaults. Importing them loads nothing heavy."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Literal, TypeVar, get_args, get_origin

from calc.errors import InputError, expect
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
WEIGHTS = Path(__file__).parent / "weights"
METRICS = ("numerals", "rouge", "bertscore", "moverscore")
UNCHECKED = ("fusion", "plain")
"""The methods of `generate` that print a model's best beam as it is."""
MAX_HEADLINES = 32
MAX_BEAMS = 64
LEAST_SUPPORT = 0.5
LEAST_PROBABILITY = 0.08  # The ranker's, for a numeral. Chosen on slips made from `tune`.
Options = TypeVar("Options")


class Default(float):
    """A value that the user did not choose, and that follows the other options."""


_BY_METHOD = {"ranked": Default(LEAST_SUPPORT), "symbolic": Default(LEAST_PROBABILITY)}


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """What every job that runs a model can be told."""

    size: Size | None = None
    """By default `base`, but `large` for `submit`."""
    models: Sequence[str | Path] = ()
    """Folders or hub ids. Each replaces the shipped model of the task that its manifest names."""
    device: Device = "auto"
    seed: int = 0
    """For methods that sample. Beam search and ranking do not."""
    date: datetime.date | None = None
    """The day of publication, for articles that have no dateline."""
    int8: bool = True
    """On a CPU, run the models in int8. False runs them in float32, which is slower."""

    def __post_init__(self) -> None:
        options_of(type(self), self)
        check_choice("size", self.size or "base", get_args(Size))
        if isinstance(self.models, str | Path):
            raise InputError(f"models takes a list: write models=[{str(self.models)!r}]")
        expect("date", self.date, datetime.date | None)


@dataclass(frozen=True, kw_only=True)
class JobOptions(ModelOptions):
    """The options of one job, whose size is settled."""

    size: Size = "base"


def options_of(kind: type[Options], given: Options | None) -> Options:
    """The defaults, or `given` if it has what `kind` has."""
    if given is None:
        return kind()
    for field in fields(kind):  # type: ignore[arg-type]
        if isinstance(given, type) or not hasattr(given, field.name):
            raise InputError(f"the options must be a {kind.__name__}, not {given!r:.60}")
        if get_origin(field.type) is Literal:
            check_choice(field.name, getattr(given, field.name), get_args(field.type))
        elif field.type in (int, float, int | None, float | None):
            expect(field.name, getattr(given, field.name), Real | None)
    return given


def path_of(name: str | PathLike[str]) -> Path:
    expect("a file's name", name, str | PathLike)
    return Path(name)


def check_choice(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


@dataclass(frozen=True, kw_only=True)
class BlankOptions(JobOptions):
    method: BlankMethod = "ranked"


@dataclass(frozen=True, kw_only=True)
class VerifyOptions(JobOptions):
    method: VerifyMethod = "ranked"
    threshold: float = _BY_METHOD["ranked"]
    """A headline with less support than this is doubtful. For `symbolic` it applies to each
    numeral's probability, and is 0.08 by default."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.threshold, Default):
            object.__setattr__(self, "threshold", _BY_METHOD[self.method])
        if not 0 <= self.threshold <= 1:
            raise InputError(f"threshold must be from 0 to 1, not {self.threshold}")


@dataclass(frozen=True, kw_only=True)
class GenerateOptions(JobOptions):
    method: GenerateMethod | None = None
    """By default `mhnhg`, but `base` when `models` has a headline model and no MH-NHG one."""
    numerals: Numerals = "auto"
    """`one` asks for exactly one numeral, which is the shared task's rule, and `none` for none."""
    n: int = 1
    """How many distinct headlines to give."""
    max_words: int | None = None
    searches: str = SEARCHES
    """How MH-NHG's hypotheses are made, such as `greedy,beam:3`."""
    style: Style = "title"
    """`title` is the style of the model's training headlines."""
    max_chars: int | None = None
    number: str | None = None
    """The figure to build each headline round, such as `$640K`, where a row has none of its own."""
    beams: int = 8
    """The width of the first beam search."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("method", self.method or "mhnhg", get_args(GenerateMethod))
        read_searches(self.searches)
        if self.numerals == "none" and self.number is not None:
            raise InputError("a headline with no numerals cannot be built round a number")
        if not 1 <= self.n <= MAX_HEADLINES:
            raise InputError(f"n must be from 1 to {MAX_HEADLINES}, not {self.n}")
        if not 1 <= self.beams <= MAX_BEAMS:
            raise InputError(f"beams must be from 1 to {MAX_BEAMS}, not {self.beams}")
        for name in ("max_words", "max_chars"):
            if (limit := getattr(self, name)) is not None and limit < 1:
                raise InputError(f"{name} must be at least 1, not {limit}")
        for name in ("numerals", "number", "style", "max_words", "max_chars"):
            if self.method in UNCHECKED and getattr(self, name) != getattr(GenerateOptions, name):
                raise InputError(f"the {self.method} method enforces nothing: leave out {name}")


@dataclass(frozen=True, kw_only=True)
class ServeOptions(JobOptions):
    host: str = "127.0.0.1"
    port: int = 8000
    """0 takes any that is free."""
    max_queue: int = 1000
    """How many rows may wait."""
    max_bytes: int = 10_000_000
    """In a request's body."""
    upload_timeout: int = 10
    """For how many seconds a request's body may stall."""
    file_timeout: int = 120
    """How many seconds reading one file may take."""
    stop_timeout: int = 600
    """How many seconds the requests in hand get after SIGTERM."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.port < 2**16:
            raise InputError(f"port must be from 0 to 65535, not {self.port}")
        for name in ("max_queue", "max_bytes", "upload_timeout", "file_timeout", "stop_timeout"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1, not {getattr(self, name)}")


@dataclass(frozen=True, kw_only=True)
class HypothesisOptions(JobOptions):
    searches: str = SEARCHES
    """What each model runs, such as `greedy,beam:3`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        read_searches(self.searches)
