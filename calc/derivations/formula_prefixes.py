"""Whether the start of a formula keeps to its article's operands, so that a search can be held."""

import re
from collections.abc import Iterable

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.formulas.formula import Operand, calls

_LEAF = re.compile(r"(?i)(copy|trans|span) ?\(([^()]*)(?:\)|$)")
_FIGURES = re.compile(r"\d[\d,./]*")
_DECIMALS = {"0", "1", "2", "3"}


class Operands:
    """Words must be quoted from the article. Figures must be those that its derivations use, which
    takes in the constants of arithmetic, but they may be combined in any way."""

    def __init__(self, article: Article, listed: Iterable[Derivation]) -> None:
        self._text = " ".join(article.text.lower().split())
        self._used: dict[str, set[str]] = {"copy": set(), "trans": set(), "span": set()}
        self._figures = set(_DECIMALS)
        for node in (node for derivation in listed for node in calls(derivation.formula)):
            for text in (a.text for a in node.arguments if isinstance(a, Operand)):
                self._used.get(node.operation.lower(), set()).add(text.lower())
                self._figures.update(_FIGURES.findall(text))

    def allow(self, opening: str) -> bool:
        """The opening's last operand may be unfinished."""
        for leaf in _LEAF.finditer(opening):
            operation, text = leaf[1].lower(), leaf[2].strip().lower()
            is_quoted = operation != "copy" and text in self._text
            if not (is_quoted or _is_among(text, self._used[operation], leaf[0][-1] != ")")):
                return False
        rest = _LEAF.sub("_", opening)
        return all(self._splits(run[0], run.end() == len(rest)) for run in _FIGURES.finditer(rest))

    def _splits(self, run: str, is_open: bool) -> bool:
        """A comma may group digits, or come between two operands."""
        if not run or _is_among(run, self._figures, is_open):
            return True
        commas = (at for at, character in enumerate(run) if character == ",")
        return any(
            run[:at] in self._figures and self._splits(run[at + 1 :], is_open) for at in commas
        )


def _is_among(text: str, known: set[str], is_open: bool) -> bool:
    return text in known or (is_open and any(whole.startswith(text) for whole in known))
