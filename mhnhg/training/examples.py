"""What the networks learn from. Each kind of learner has its kind of example."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from typing import Generic, TypeVar

from mhnhg.runtime.encoder import IGNORED


@dataclass(frozen=True)
class TextPair:
    source: str
    """The prompt, with an excerpt of the article in it."""
    target: str


@dataclass(frozen=True)
class PairWithHypotheses(TextPair):
    """For MH-NHG."""

    article: str
    hypotheses: tuple[str, ...]
    """Those that the row gave. With none, the model writes them."""


@dataclass(frozen=True)
class PairWithBlank(TextPair):
    """For a headline model that also learns to prefer the right number."""

    article: str
    date: str
    masked_headline: str
    answer: str


@dataclass(frozen=True)
class LabelledHeadline:
    """For the reader."""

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
    return sum(label != IGNORED for row in rows for label in row.labels)


def digest_of(examples: Iterable[TextPair | LabelledHeadline]) -> str:
    """Checkpoints hold it, so the examples' fields must keep their order."""
    texts = [list(_texts(example)) for example in examples]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()


def _texts(example: TextPair | LabelledHeadline) -> Iterator[str]:
    for value in astuple(example):
        if isinstance(value, tuple):
            yield from value
        else:
            yield json.dumps(value) if isinstance(value, bool) else value
