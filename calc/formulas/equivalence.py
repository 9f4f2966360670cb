"""Comparing formulas that differ only in how they are written."""

from calc.errors import FormulaError
from calc.formulas.evaluation import evaluate, plain
from calc.formulas.formula import Call, Formula


def equivalent(one: Formula, other: Formula) -> bool:
    """Return whether two formulas match, ignoring spelling and the order of addends or factors."""
    return _canonical(plain(one), outermost=True) == _canonical(plain(other), outermost=True)


def operand_values(formula: Formula) -> list[str]:
    """Return a formula's input numbers, sorted, without any scale or count of decimals."""
    if not isinstance(formula, Call) or formula.operation in ("Copy", "Trans", "Span"):
        return [_leaf(formula)]
    is_presentation = formula.operation in ("Round", "SRound", "Paraphrase")
    arguments = formula.arguments[:1] if is_presentation else formula.arguments
    return sorted(value for argument in arguments for value in operand_values(argument))


def _canonical(formula: Formula, outermost: bool = False) -> str:
    if not isinstance(formula, Call):
        return _leaf(formula)
    operation = formula.operation
    if operation in ("Copy", "Trans", "Span"):
        return f"{operation}({_leaf(formula)})" if outermost else _leaf(formula)
    if operation in ("Add", "Multiply"):
        parts = sorted(map(_canonical, _flattened(formula, operation)))
    else:
        parts = [_canonical(argument) for argument in formula.arguments]
    return f"{operation}({' '.join(parts if len(parts) > 1 else [*parts, '0'])})"


def _flattened(formula: Formula, operation: str) -> list[Formula]:
    if isinstance(formula, Call) and formula.operation == operation:
        return [part for argument in formula.arguments for part in _flattened(argument, operation)]
    return [formula]


def _leaf(formula: Formula) -> str:
    try:
        return str(evaluate(formula).exact)
    except FormulaError:
        return str(formula).lower()
