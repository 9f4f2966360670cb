"""What each neural task learns from: its fields, and the example that it makes of them."""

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

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Task:
    needs: tuple[str, ...]
    example: Callable[[Model, Fields, int], TextPair]
    """From a row, and how many tokens of its article are shown. No gold chooses which."""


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
    parts = split_at_blanks(masked_headline)
    if len(parts) > 2:
        raise InputError(f"a training headline takes one blank: {masked_headline!r}")
    return Slot(*parts)


def _gold_formula(row: Fields) -> str:
    return str(parse(row["calculation"], row.get("news", "")))


TASKS = {
    "headline": Task(("news", "headline"), _headline),
    "mhnhg": Task(("news", "headline"), _headline),
    "formula": Task(("news", "masked headline", "calculation"), _formula),
    "value": Task(("calculation", "ans"), _value),
    "answer": Task(("news", "masked headline", "ans"), _answer),
    "masked-lm": Task(("news", "masked headline", "ans"), _answer),
}
