"""The NumHG formula language: its tree, its parser and its printer."""

import itertools
import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from calc.errors import FormulaError

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

MAX_LENGTH = 2000
MAX_DEPTH = 50
# The fewest and the most arguments.
_ARITY = {
    **dict.fromkeys(("Copy", "Trans", "Span"), (1, 1)),
    **dict.fromkeys(("Paraphrase", "Subtract", "Divide"), (2, 2)),
    **dict.fromkeys(("Round", "SRound"), (1, 2)),
    **dict.fromkeys(("Add", "Multiply"), (2, MAX_LENGTH)),
}
OPERATIONS = tuple(_ARITY)
ARITHMETIC = frozenset({"Add", "Subtract", "Multiply", "Divide"})
_CANONICAL = {name.lower(): name for name in OPERATIONS}
_GROUPED = re.compile(r"[-−]?[$£€]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?%?")
_PADDED = re.compile(r"0\d\d")

# Commas are kept, because only an operation's arity tells a separator from a digit group.
_GRAMMAR = r"""
    ?start: call | TEXT
    call: TEXT "(" (call | TEXT | COMMA)* ")"
    TEXT: /[^(),\s]([^(),]*[^(),\s])?/
    COMMA: ","
    %ignore /\s+/
"""


@dataclass(frozen=True, slots=True)
class Operand:
    """A leaf of a formula: a number or some words."""

    text: str
    position: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Call:
    """An operation applied to its arguments."""

    operation: str
    arguments: tuple["Formula", ...]
    position: int = field(default=0, compare=False)

    def __str__(self) -> str:
        """Print SemEval's form, with a space after a comma that might look like digit grouping."""
        parts = [str(argument) for argument in self.arguments]
        risky = self.operation in ARITHMETIC and any(
            isinstance(argument, Operand) and ("," in argument.text or len(parts) > 2)
            for argument in self.arguments
        )
        return f"{self.operation}({(', ' if risky else ',').join(parts)})"


Formula = Operand | Call


def call(operation: str, *arguments: Formula | str | int) -> Call:
    """Make a call, with each argument that is no formula as an operand."""
    return Call(
        operation,
        tuple(a if isinstance(a, Call | Operand) else Operand(str(a)) for a in arguments),
    )


def parse(text: str, article: str = "") -> Formula:
    """Read a formula. `article` settles commas that could be read in two ways."""
    from lark import UnexpectedInput

    if not text.strip():
        raise FormulaError("the formula is empty")
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"the formula is longer than {MAX_LENGTH} characters", MAX_LENGTH)
    try:
        return _build(_parser().parse(text), text, article, 1)
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        if token is not None and token.type == "$END":
            raise FormulaError("a closing bracket is missing", len(text.rstrip())) from None
        position = error.pos_in_stream or 0
        raise FormulaError(f"unexpected {str(token or text[position])!r}", position) from None


def calls(formula: Formula) -> list[Call]:
    """Return every operation in a formula, the outermost first."""
    if isinstance(formula, Operand):
        return []
    return [formula, *(inner for argument in formula.arguments for inner in calls(argument))]


def depth(formula: Formula) -> int:
    """Return how deeply a formula's operations are nested."""
    return 0 if isinstance(formula, Operand) else 1 + max(map(depth, formula.arguments))


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr")


def _build(node: "Tree[Token] | Token", text: str, article: str, level: int) -> Formula:
    if isinstance(node, str):
        return Operand(" ".join(node.split()), node.start_pos or 0)
    name, *children = node.children
    assert isinstance(name, str)
    position = name.start_pos or 0
    if level > MAX_DEPTH:
        raise FormulaError(f"the formula is nested more than {MAX_DEPTH} deep", position)
    if (operation := _CANONICAL.get(name.lower())) is None:
        known = ", ".join(OPERATIONS)
        raise FormulaError(f"{str(name)!r} is not an operation; they are {known}", position)
    items = [_build(child, text, article, level + 1) for child in children]
    for index, item in enumerate(items):
        if (item == Operand(",")) != bool(index % 2) or (index % 2 and item is items[-1]):
            raise FormulaError("expected one comma between two arguments", item.position)
    pieces = items[::2]
    fewest, most = _ARITY[operation]
    if operation in ("Trans", "Span") and pieces and all(isinstance(p, Operand) for p in pieces):
        pieces = [Operand(", ".join(map(str, pieces)), pieces[0].position)]
    arguments = _regroup(pieces, operation, article, position)
    if not fewest <= len(arguments) <= most:
        wanted = f"{fewest} or more" if most > 2 else " or ".join(map(str, sorted({fewest, most})))
        raise FormulaError(
            f"{operation} takes {wanted} argument(s), not {len(arguments)}", position
        )
    return Call(operation, tuple(arguments), position)


def _regroup(pieces: list[Formula], operation: str, article: str, position: int) -> list[Formula]:
    """Join the pieces that are digit groups of one number."""
    if operation == "Copy":
        return [whole] if len(pieces) > 1 and (whole := _joined(pieces)) else pieces
    splits = [(_joined(pieces[:cut]), _joined(pieces[cut:])) for cut in range(1, len(pieces))]
    readings = [
        [left, right] for left, right in splits if left and right and not _PADDED.match(str(right))
    ]
    if operation not in ARITHMETIC:  # The second argument is a scale, or a count of decimals.
        readings = [reading for reading in readings if len(str(reading[1])) < 3] or readings[-1:]
        if operation != "Paraphrase" and len(pieces) > 1 and (whole := _joined(pieces)):
            return [whole]
    if len(readings) > 1:
        occurrences = [
            sum(_occurs(operand, article) for operand in reading) for reading in readings
        ]
        if occurrences.count(max(occurrences)) > 1:
            choices = " or ".join(str(Call(operation, tuple(r))) for r in readings[:3])
            raise FormulaError(f"the commas are ambiguous: write {choices}", position)
        return readings[occurrences.index(max(occurrences))]
    if readings:
        return readings[0]
    arguments: list[Formula] = []
    runs: list[list[Formula]] = []
    for piece in pieces:  # Three arguments or more: each number takes every group that it can.
        if runs and (longer := _joined([*runs[-1], piece])):
            runs[-1].append(piece)
            arguments[-1] = longer
        else:
            runs.append([piece])
            arguments.append(piece)
    return arguments


def _joined(pieces: list[Formula]) -> Formula | None:
    if len(pieces) == 1:
        return pieces[0]
    text = ",".join(map(str, pieces))
    tight = all(b.position == a.position + len(str(a)) + 1 for a, b in itertools.pairwise(pieces))
    return Operand(text, pieces[0].position) if tight and _GROUPED.fullmatch(text) else None


def _occurs(operand: Formula, article: str) -> bool:
    return bool(re.search(rf"(?<![\d,.]){re.escape(str(operand))}(?![,.]?\d)", article))
