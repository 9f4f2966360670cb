"""The kinds of model that `train` makes, each described by one record."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from calc.errors import InputError
from calc.formulas.formula import parse
from mhnhg.text.excerpts import excerpt
from mhnhg.text.spelling import article_case, fold
from mhnhg.training.examples import TextPair
from numhg.models import Model
from numhg.ranking.proposals import blank_source
from numhg.ranking.slot import Slot, split_at_blanks
from numhg.training.splits import Split

Fields = Mapping[str, str]


Parts = dict[Split, list[Fields]]
"""The training rows, by split."""


@dataclass(frozen=True)
class Task:
    """Everything that `train` needs to know about one kind of model."""

    needs: tuple[str, ...]
    """The fields that a training row must have."""
    used_by: str
    """The command that runs the model."""
    trainer: str = "networks.language_models:train_language_model"
    """The function that trains it, within `numhg.training`. It is imported only when it is used,
    because LightGBM and torch must not be loaded together without need."""
    default_base: str = "google/flan-t5-base"
    learns_from: tuple[Split, ...] = ("fit",)
    example: Callable[[Model, Fields, int], TextPair] | None = None
    """For a language model: makes an example from a row, with so many tokens of its article."""


def _headline(model: Model, row: Fields, tokens: int) -> TextPair:
    article, headline = row["news"], row["headline"]
    source = model.prompt.format(article=excerpt(article, model.tokenizer, tokens))
    return TextPair(source, article_case(fold(headline), fold(article)))


def _answer(model: Model, row: Fields, tokens: int) -> TextPair:
    return TextPair(_blank(model, row, tokens), row["ans"])


def _formula(model: Model, row: Fields, tokens: int) -> TextPair:
    return TextPair(_blank(model, row, tokens), _gold_formula(row))


def _value(model: Model, row: Fields, _tokens: int) -> TextPair:
    return TextPair(model.prompt.format(formula=_gold_formula(row)), row["ans"])


def _blank(model: Model, row: Fields, tokens: int) -> str:
    return blank_source(model, row["news"], only_slot(row["masked headline"]), tokens)


def only_slot(masked_headline: str) -> Slot:
    """Return the blank of a training headline, which must have exactly one."""
    parts = split_at_blanks(masked_headline)
    if len(parts) > 2:
        raise InputError(f"a training headline takes one blank: {masked_headline!r}")
    return Slot(*parts)


def _gold_formula(row: Fields) -> str:
    return str(parse(row["calculation"], row.get("news", "")))


_HEADLINE = ("news", "headline")
_BLANK = ("news", "masked headline", "ans")
TASKS = {
    "headline": Task(_HEADLINE, "generate", example=_headline),
    "formula": Task((*_BLANK[:2], "calculation"), "blank --method two-step", example=_formula),
    "value": Task(("calculation", "ans"), "blank --method two-step-neural", example=_value),
    "answer": Task(_BLANK, "blank --method one-step", example=_answer),
    "masked-lm": Task(
        _BLANK,
        "blank --method masked-lm",
        default_base="distilbert/distilroberta-base",
        example=_answer,
    ),
    "mhnhg": Task(
        _HEADLINE,
        "generate",
        "networks.multi_hypothesis:train_mhnhg",
        "shipped:headline-base",
        ("stack",),
        _headline,
    ),
    "ranker": Task(_BLANK, "blank", "trees.ranker:train_ranker", "shipped:base", ("fit", "stack")),
    "planner": Task(
        _HEADLINE, "generate", "trees.planner:train_planner", "shipped:base", ("fit", "stack")
    ),
    "reader": Task(
        (*_HEADLINE, "supported"), "verify", "networks.reader:train_reader", "shipped:base"
    ),
}


def text_pair(model: Model, row: Fields, article_tokens: int) -> TextPair:
    """Make a language model's example from a row. The gold never chooses the article's excerpt."""
    make = TASKS[model.task].example
    assert make, "only the tasks of language models have text pairs"
    return make(model, row, article_tokens)
