"""What each neural task learns from: its fields, and the example that it makes of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass

from calc.errors import InputError
from calc.formulas.formula import parse
from mhnhg.text.excerpts import excerpt
from mhnhg.text.spelling import article_case, fold
from numhg.models import Model
from numhg.ranking.proposals import blank_source
from numhg.ranking.slot import Slot, split_at_blanks

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Window:
    """How much of an article is shown, and what guides the choice. By default, nothing does."""

    tokens: int
    about: str = ""
    anchors: Sequence[int] = ()


@dataclass(frozen=True)
class Task:
    needs: tuple[str, ...]
    example: Callable[[Model, Fields, Window], tuple[str, str]]
    """A row as a source and a target."""


def _headline(model: Model, row: Fields, window: Window) -> tuple[str, str]:
    article, headline = row["news"], row["headline"]
    shown = excerpt(article, model.tokenizer, *astuple(window))
    return model.prompt.format(article=shown), article_case(fold(headline), fold(article))


def _blank(model: Model, row: Fields, window: Window) -> str:
    slot = only_slot(row["masked headline"])
    return blank_source(model, row["news"], slot, window.tokens, window.anchors)


def only_slot(masked_headline: str) -> Slot:
    parts = split_at_blanks(masked_headline)
    if len(parts) > 2:
        raise InputError(f"a training headline takes one blank: {masked_headline!r}")
    return Slot(*parts)


def _gold_formula(row: Fields) -> str:
    return str(parse(row["calculation"], row.get("news", "")))


_BLANK = ("news", "masked headline")
_HEADLINE = Task(("news", "headline"), _headline)
_ANSWER = Task(
    (*_BLANK, "ans"), lambda model, row, window: (_blank(model, row, window), row["ans"])
)
TASKS = {
    "headline": _HEADLINE,
    "mhnhg": _HEADLINE,
    "formula": Task(
        (*_BLANK, "calculation"),
        lambda model, row, window: (_blank(model, row, window), _gold_formula(row)),
    ),
    "value": Task(
        ("calculation", "ans"),
        lambda model, row, _: (model.prompt.format(formula=_gold_formula(row)), row["ans"]),
    ),
    "answer": _ANSWER,
    "masked-lm": _ANSWER,
}
