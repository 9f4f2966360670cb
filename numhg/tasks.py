"""What each neural task reads and writes. The trainer and the jobs share these."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from calc.dates import find_dateline
from calc.errors import InputError
from calc.formula import parse
from mhnhg.spelling import article_case, fold
from mhnhg.window import excerpt
from numhg.blanks.slot import Slot, split_at_blanks

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Task:
    needs: tuple[str, ...]
    prompt: str
    example: Callable[[str, Fields, Any, int], tuple[str, str]]
    """(prompt, row, tokenizer, article tokens) to (source, target)."""


def _headline(prompt: str, row: Fields, tokenizer: Any, tokens: int) -> tuple[str, str]:
    article, headline = row["news"], row["headline"]
    shown = excerpt(article, tokenizer, tokens, about=headline, anchors=_operand_offsets(row))
    return prompt.format(article=shown.text), article_case(fold(headline), fold(article))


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


def blank_source(
    prompt: str, article: str, slot: Slot, tokenizer: Any, tokens: int, anchors: Sequence[int] = ()
) -> str:
    """The headline comes first, so that a model's own truncation cannot reach the blank."""
    shown = excerpt(article, tokenizer, tokens, about=slot.filled(" "), anchors=anchors)
    before, after = fold(slot.filled("\0")).split("\0", 1)
    headline = before + (tokenizer.mask_token or "<extra_id_0>") + after
    return prompt.format(article=shown.text, headline=headline)


def _blank(prompt: str, row: Fields, tokenizer: Any, tokens: int) -> str:
    slot = only_slot(row["masked headline"])
    return blank_source(prompt, row["news"], slot, tokenizer, tokens, _operand_offsets(row))


def only_slot(masked_headline: str) -> Slot:
    parts = split_at_blanks(masked_headline)
    if len(parts) > 2:
        raise InputError(f"a training headline takes one blank: {masked_headline!r}")
    return Slot(*parts)


def _gold_formula(row: Fields) -> str:
    return str(parse(row["calculation"], row.get("news", "")))


_BLANK = ("news", "masked headline")
TASKS = {
    "headline": Task(("news", "headline"), "Write a headline: {article}", _headline),
    "mhnhg": Task(("news", "headline"), "Write a headline: {article}", _headline),
    "formula": Task(
        (*_BLANK, "calculation"),
        "Write the formula for the missing number: {headline} Article: {article}",
        lambda prompt, row, *window: (_blank(prompt, row, *window), _gold_formula(row)),
    ),
    "value": Task(
        ("calculation", "ans"),
        "Calculate: {formula}",
        lambda prompt, row, *_: (prompt.format(formula=_gold_formula(row)), row["ans"]),
    ),
    "answer": Task(
        (*_BLANK, "ans"),
        "Write the missing number: {headline} Article: {article}",
        lambda prompt, row, *window: (_blank(prompt, row, *window), row["ans"]),
    ),
    "masked-lm": Task(
        (*_BLANK, "ans"),
        "{headline}. {article}",
        lambda prompt, row, *window: (_blank(prompt, row, *window), row["ans"]),
    ),
}
