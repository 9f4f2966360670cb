"""What each neural task learns from: its fields, and the example that it makes of them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from calc.dates import find_dateline
from calc.errors import InputError
from calc.formula import parse
from mhnhg.t5.spelling import article_case, fold
from mhnhg.t5.window import excerpt
from numhg.models import Model
from numhg.ranking.proposals import blank_source
from numhg.ranking.slot import Slot, split_at_blanks

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Task:
    needs: tuple[str, ...]
    example: Callable[[Model, Fields, int], tuple[str, str]]
    """(model, row, article tokens) to (source, target)."""


def _headline(model: Model, row: Fields, tokens: int) -> tuple[str, str]:
    article, headline = row["news"], row["headline"]
    shown = excerpt(article, model.tokenizer, tokens, about=headline, anchors=_operand_offsets(row))
    return model.prompt.format(article=shown.text), article_case(fold(headline), fold(article))


def _operand_offsets(row: Fields) -> list[int]:
    """Where the gold formula's operands first occur.

    An excerpt that lost them would teach the model to invent numbers.
    """
    dateline = find_dateline(row["news"])
    operands = re.findall(r"(?<=Trans\()[^()]+|\d(?:[\d,.]*\d)?", row.get("calculation", ""))
    patterns = [
        re.compile(rf"(?<![\w,.]){re.escape(operand.strip())}(?![,.]?\d)", re.IGNORECASE)
        for operand in operands
    ]
    found = (pattern.search(row["news"], dateline.end if dateline else 0) for pattern in patterns)
    return [match.start() for match in found if match]


def _blank(model: Model, row: Fields, tokens: int) -> str:
    slot = only_slot(row["masked headline"])
    return blank_source(model, row["news"], slot, tokens, _operand_offsets(row))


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
    (*_BLANK, "ans"), lambda model, row, tokens: (_blank(model, row, tokens), row["ans"])
)
TASKS = {
    "headline": _HEADLINE,
    "mhnhg": _HEADLINE,
    "formula": Task(
        (*_BLANK, "calculation"),
        lambda model, row, tokens: (_blank(model, row, tokens), _gold_formula(row)),
    ),
    "value": Task(
        ("calculation", "ans"),
        lambda model, row, _: (model.prompt.format(formula=_gold_formula(row)), row["ans"]),
    ),
    "answer": _ANSWER,
    "masked-lm": _ANSWER,
}
