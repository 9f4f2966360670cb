"""Checking a rank, such as `came third` or `second-lowest`, by sorting a table's cells."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from calc.article import Article
from calc.derivations.derivation import Derivation, derived
from calc.derivations.rules import RANK
from calc.formulas.formula import call
from calc.tables.cells import Cell
from calc.tables.labels import is_a_total, without_period
from calc.text.terms import terms_in
from numhg.verification.arithmetic import rank_words
from numhg.verification.arithmetic.relevance import Relevance
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding, supported, unsupported
from numhg.verification.settings import SETTINGS

_NOT_IN_A_FORMULA = re.compile(r"[(),]")
Row = list[Cell]


class Ranks:
    """The places of the cells that a claim names, each among the cells that it competes with."""

    def __init__(
        self, claim: Claim, article: Article, values: Sequence[Derivation], relevance: Relevance
    ) -> None:
        self.claim, self.relevance = claim, relevance
        self._among_periods = rank_words.ranks_periods(claim)
        self._values = {
            cell: value
            for value in values
            if (cell := article.cell_of(value.origin))
            if value.is_stated and value.quantity == value.origin.value
            if self._among_periods or not is_a_total(cell.row_labels[0].text)
        }

    def finding(self) -> Finding | None:
        """Return the finding on the claimed rank, or None if the claim names no row."""
        claim = self.claim
        if not (cells := [cell for row in self._named_rows() for cell in self._best_in(row)]):
            return None
        leaders = {cell: rank_words.leader_of(claim, cell) for cell in cells}
        ranks = {cell: self._rank(cell, leader) for cell, leader in leaders.items() if leader}
        if not ranks:
            reason = "the table does not say whether the highest or the lowest figure comes first"
            return Finding(claim, "doubtful", reason=reason)
        right = [cell for cell, rank in ranks.items() if rank.figure == claim.numeral.figure]
        if not right:
            cell, rank = next(iter(ranks.items()))
            return unsupported(claim, _in_words(cell, rank), rank)
        finding = supported(claim, ranks[right[0]])
        if doubt := self._doubt(right, ranks):
            probability = SETTINGS.wrong_cell_probability
            return replace(finding, verdict="doubtful", reason=doubt, probability=probability)
        return finding

    def _doubt(self, right: Sequence[Cell], ranks: dict[Cell, Derivation]) -> str | None:
        """Return why the cells with the right place may not be in the column that is meant."""
        cell = right[0]
        for other, rank in ranks.items():
            is_another_measure = other.row == cell.row and not other.is_another_period_of(cell)
            if is_another_measure and other not in right:
                return _in_words(other, rank)
        measure, column = rank_words.measure_of(self.claim), without_period(cell.column_name)
        said = terms_in(f"{self.claim.before} {self.claim.after}")
        if measure and column and said.isdisjoint(terms_in(column)):
            return f"the table gives that place for {cell.column_name}, and has no “{measure}”"
        return None

    def _named_rows(self) -> list[Row]:
        """Return the rows named before the rank, as South is in `South is second only to North`.

        Where there are none, the rows named after it are meant.
        """
        rows = defaultdict(list)
        for cell in self._values:
            rows[cell.table, cell.row].append(cell)
        named = _named_in(self.claim.before, list(rows.values()))
        return (named or _named_in(self.claim.after, list(rows.values())))[: SETTINGS.rows_ranked]

    def _best_in(self, row: Row) -> list[Cell]:
        """Return a row's best fitting cells. A claim that names no time means the latest."""
        figures = [cell for cell in row if not rank_words.holds_a_rank(cell)]
        if len(figures) < len(row) and not rank_words.names_its_order(self.claim):
            return []  # The table's own ranks decide, since it may show only some of the rows.
        scores = {cell: round(self.relevance.of(self._values[cell].origin), 6) for cell in figures}
        top_score = max(scores.values(), default=0)
        best = [cell for cell in figures if scores[cell] == top_score]
        best = list(filter(rank_words.decides_a_contest, best)) or best
        best.sort(key=lambda cell: cell.period or (0, 0), reverse=True)
        if rank_words.may_mean_the_past(self.claim):
            return best
        return [cell for cell in best if not cell.period or cell.period == best[0].period]

    def _rank(self, cell: Cell, leader: rank_words.Leader) -> Derivation:
        """Count a cell and those ahead of it. Equal cells share the higher place."""
        sign = 1 if leader == "lowest" else -1
        order = {c: sign * value.quantity for c, value in self._values.items()}
        ahead = [c for c in order if self._competes(c, cell) and order[c] < order[cell]]
        counted = [*sorted(ahead, key=order.__getitem__), cell]
        names = (c.name if self._among_periods else c.row_labels[0].text for c in counted)
        spans = [call("Span", _NOT_IN_A_FORMULA.sub("", name)) for name in names]
        formula = call("Add", *spans) if ahead else spans[0]
        return derived(formula, len(counted), RANK, self._values[cell].evidence)

    def _competes(self, other: Cell, cell: Cell) -> bool:
        if self._among_periods:
            return other.is_another_period_of(cell)
        return (other.table, other.column) == (cell.table, cell.column)


def _named_in(words: str, rows: Sequence[Row]) -> list[Row]:
    """Return the rows that the words name. `North East` names neither `North` nor `East`."""
    said = terms_in(words)
    labels = [terms_in(" ".join(label.text for label in row[0].row_labels)) for row in rows]
    # A row's fit is the words that it shares, and then how few of its own are left unsaid.
    fits = [(frozenset(label & said), len(label - said)) for label in labels]
    distinct = {fit for fit in fits if fit[0]}
    best = {
        (shared, unsaid)
        for shared, unsaid in distinct
        if not any(shared < more or (shared == more and fewer < unsaid) for more, fewer in distinct)
    }
    return [row for row, fit in zip(rows, fits, strict=True) if fit in best]


def _in_words(cell: Cell, rank: Derivation) -> str:
    return f"{cell.value.text} for {cell.name} is in place {rank.text}"
