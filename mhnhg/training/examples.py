"""The kinds of training example."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from mhnhg.runtime.encoder import IGNORED


@dataclass(frozen=True)
class TextPair:
    """An input and the output to learn for it."""

    source: str
    """The prompt, with an excerpt of the article in it."""
    target: str


@dataclass(frozen=True)
class PairWithHypotheses(TextPair):
    """An example for MH-NHG."""

    article: str
    hypotheses: tuple[str, ...]
    """The row's hypotheses. If there are none, MH-NHG writes its own."""


@dataclass(frozen=True)
class PairWithBlank(TextPair):
    """An example for a headline model that also learns to prefer the right number."""

    article: str
    date: str
    masked_headline: str
    answer: str


@dataclass(frozen=True)
class PairWithCues(PairWithHypotheses):
    """An example for a headline model that learns to follow cues, or to rank its `hypotheses`."""

    cues: tuple[str, ...]
    """The target is learned after each cue. The hypotheses are ranked after the first."""


@dataclass(frozen=True)
class LabelledHeadline:
    """An example for the reader."""

    headline: str
    is_true: bool
    article: str
    date: str


Example = TypeVar("Example", bound=TextPair | LabelledHeadline)
Pair = TypeVar("Pair", bound=TextPair)


@dataclass(frozen=True)
class Row(Generic[Example]):
    """An example, with its tokens."""

    example: Example
    input_ids: list[int]
    labels: list[int]


def labels_in(rows: Iterable[Row[Example]]) -> int:
    """Count the rows' labels, without padding."""
    return sum(label != IGNORED for row in rows for label in row.labels)
