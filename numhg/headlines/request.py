"""One article to write a headline for, with what its row asks."""

from collections.abc import Sequence
from dataclasses import dataclass

from calc.article import Article
from numhg.headlines.hypotheses import ModelHypothesis
from numhg.headlines.wanted import Number

Given = Sequence[str | ModelHypothesis] | None


@dataclass(frozen=True)
class Request:
    text: str
    """As it was given."""
    article: Article
    warnings: tuple[str, ...] = ()
    """From reading it."""
    hypotheses: Given = None
    number: Number = None
