"""The search for operands: every calculation that a claim may mean, the likeliest first."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, groupby, permutations
from typing import NamedTuple

from calc.article import Article
from calc.derivations import calculations, rules
from calc.derivations.arithmetic import earlier_of
from calc.derivations.calculations import COMPARISONS, Calculation, Operation
from calc.derivations.derivation import Derivation
from calc.derivations.portions import portion_of
from calc.quantities.currencies import CURRENCIES
from calc.quantities.units import PERIODS, SHARES
from numhg.verification.arithmetic.operations import Operations
from numhg.verification.arithmetic.relevance import Relevance
from numhg.verification.claims import Claim
from numhg.verification.rules.coincidences import may_count_to
from numhg.verification.rules.periods import clause_of
from numhg.verification.settings import SETTINGS

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_A_SPAN = re.compile(r"(?i)\b(?:years|quarters|months|decade|period|since)\b")
# Bonuses on a calculation's relevance: its operands are in one sentence or table, their order in
# time is known, its whole is a total, or it uses the latest period.
_SIDE_BY_SIDE, _IN_KNOWN_ORDER, _OF_A_TOTAL, _OF_THE_LATEST = 1.0, 1.0, 1.0, 0.3


class ScoredCalculation(NamedTuple):
    """A calculation, and how well its operands fit the claim's words."""

    calculation: Calculation
    score: float


class OperandSearch:
    """Lists the calculations of the requested kinds, whatever their results."""

    def __init__(
        self,
        claim: Claim,
        wanted: Operations,
        article: Article,
        values: Sequence[Derivation],
        relevance: Relevance,
    ) -> None:
        self.claim, self.wanted, self.article, self.relevance = claim, wanted, article, relevance
        self.years = [d for d in values if d.is_stated and d.is_year and len(d.text) == 4]
        self._stated_shares = {d.evidence for d in values if d.rule is rules.PERCENTAGE}
        self.amounts = [d for d in values if self._is_an_operand(d) and self._is_of_use(d)]
        ranked = sorted(self.amounts, key=lambda amount: -relevance.of(amount.origin))
        totals = [d for d in ranked if (cell := article.cell_of(d.origin)) and cell.is_total]
        chosen = {id(d) for d in (*ranked[: SETTINGS.operands], *totals[: SETTINGS.chosen_parts])}
        self.ranked = [d for d in ranked if id(d) in chosen]

    def candidates(self) -> list[ScoredCalculation]:
        """Return the candidates, the likeliest first."""
        calculated = (c for operation in self.wanted.kinds for c in self._calculations(operation))
        return sorted(
            (ScoredCalculation(c, self._score(c)) for c in calculated), key=lambda c: -c.score
        )

    def _is_an_operand(self, value: Derivation) -> bool:
        origin = value.origin
        if value.rule is rules.MEASURE:
            return value.unit == value.evidence[-1].unit
        is_a_number = value.is_stated and (
            origin.kind == "cardinal"
            or (bool(origin.unit) and origin.is_amount and not origin.is_rank)
        )
        # What reads as a range is often a move, as in `from 70,000 to 100,000`.
        is_in_a_range = origin.range_end and self.wanted.kinds[0] not in COMPARISONS
        is_plain = is_a_number and not (is_in_a_range or origin.part)
        is_read_once = value.figure > 0 and value.unit == origin.unit
        return is_plain and is_read_once and not self.article.is_in_a_label(origin)

    def _is_of_use(self, amount: Derivation) -> bool:
        """Return whether a figure's unit could lead to the claim's, as percent does to points."""
        if self.claim.quantity.unit in ("percentage point", "basis point"):
            return amount.unit in SHARES or not amount.unit
        if self.claim.quantity.unit == "point":
            return amount.unit in ("point", *SHARES) or not amount.unit
        return True

    def _calculations(self, operation: Operation) -> Iterator[Calculation]:
        if operation in COMPARISONS:
            for one, other in combinations(self.ranked, 2):
                is_signed = operation == "difference"
                if (
                    self._are_alike(one, other, is_signed)
                    and one.origin.value != other.origin.value
                ):
                    yield self._compared(operation, one, other)
        elif operation == "share":
            for part, whole in permutations(self.ranked, 2):
                if part.size < whole.size and self._is_a_part_of(part, whole):
                    yield calculations.share(part, whole)
        elif operation in ("total", "average"):
            yield from (
                calculations.total(p, operation == "average") for p in self._sets_of_parts()
            )
        elif operation in ("product", "quotient"):
            yield from self._by_a_count(operation)
        elif operation == "part of a year":
            period = self.claim.quantity.per or ""
            amounts = (d for d in self.ranked if d.unit not in SHARES)
            yield from (calculations.part_of_a_year(amount, period) for amount in amounts)
        else:
            yield from self._years_between()

    def _are_alike(self, one: Derivation, other: Derivation, is_signed: bool = False) -> bool:
        """Return whether two amounts measure alike. Two cells must share a row or a column."""
        first, second = self.article.cell_of(one.origin), self.article.cell_of(other.origin)
        if first and second and not (first.is_in_line_with(second) or self._earlier(one, other)):
            return False
        units = {None if d.unit == "times" else d.unit for d in (one, other)}
        is_implied = None in units and not units & SHARES and self._are_side_by_side(one, other)
        is_implied = is_implied and (not units & CURRENCIES or min(one.scale, other.scale) > 1)
        is_of_one_sign = is_signed or one.origin.negative == other.origin.negative
        return is_of_one_sign and (len(units) == 1 or (is_implied and not first))

    def _are_side_by_side(self, *operands: Derivation) -> bool:
        cells = [self.article.cell_of(operand.origin) for operand in operands]
        if all(cells):
            return True
        return len({self.article.sentence_of(operand.origin) for operand in operands}) == 1

    def _earlier(self, one: Derivation, other: Derivation) -> Derivation | None:
        """Return the earlier of two figures, if the article tells which that is."""
        first, second = sorted((one, other), key=lambda operand: operand.origin.start)
        article, old = self.article, None
        is_close = second.origin.start - first.origin.end < 80
        if article.cell_of(first.origin) or (is_close and self._are_side_by_side(one, other)):
            old = earlier_of(first.origin, second.origin, article)
        if old or article.cell_of(first.origin):
            return None if not old else first if old is first.origin else second
        years = [_YEAR.findall(clause_of(d.origin, article))[:1] for d in (first, second)]
        if all(years) and years[0] != years[1] and self._are_side_by_side(one, other):
            return first if years[0] < years[1] else second
        return None

    def _compared(self, operation: Operation, one: Derivation, other: Derivation) -> Calculation:
        """Compare two figures. The base is the earlier, or follows from the claim's direction."""
        base = self._earlier(one, other)
        is_over_time = bool(base) or (
            self.wanted.is_over_time and not self.article.cell_of(one.origin)
        )
        if not base:
            smaller, larger = sorted((one, other), key=lambda operand: operand.size)
            base = larger if self.wanted.direction == "down" else smaller
        return calculations.compared(operation, base, other if base is one else one, is_over_time)

    def _is_a_part_of(self, part: Derivation, whole: Derivation) -> bool:
        is_of_amounts = part.unit not in SHARES and not self._earlier(part, whole)
        return is_of_amounts and self._are_alike(part, whole)

    def _sets_of_parts(self) -> Iterator[tuple[Derivation, ...]]:
        """Yield any two or three of the best figures, and up to five that follow one another."""
        article, seen = self.article, set()
        current = [d for d in self.amounts if article.quantity(d.origin).movement.role != "former"]
        best = {id(d) for d in self.ranked[: SETTINGS.chosen_parts]}
        chosen = [d for d in current if id(d) in best]
        sets = [parts for size in (2, 3) for parts in combinations(chosen, size)]

        def kind(amount: Derivation) -> tuple[str, int]:
            cell = article.cell_of(amount.origin)
            return "" if amount.unit == "times" else amount.unit or "", cell.column if cell else -1

        for _, alike in groupby(sorted(current, key=kind), key=kind):
            run = list(alike)
            for size in range(2, SETTINGS.consecutive_parts + 1):
                sets += [tuple(run[at : at + size]) for at in range(len(run) - size + 1)]
        for parts in sets:
            key = tuple(map(id, parts))
            is_relevant = not best.isdisjoint(key) or self._are_in_one_list(parts)
            if key not in seen and is_relevant and self._may_be_added(parts):
                seen.add(key)
                yield parts

    def _are_in_one_list(self, parts: Sequence[Derivation]) -> bool:
        return len({self.article.sentence_of(part.origin) for part in parts}) == 1

    def _may_be_added(self, parts: Sequence[Derivation]) -> bool:
        sizes, cells = [d.size for d in parts], [self.article.cell_of(d.origin) for d in parts]
        if any(cell and cell.is_total for cell in cells) and not self._earlier(*parts[:2]):
            return False
        if all(cells) and not (self.wanted.is_surely_a_total or self._are_each_named(parts)):
            return False
        is_in_proportion = max(sizes) <= SETTINGS.max_part_ratio * min(sizes)
        return is_in_proportion and all(self._are_alike(*pair) for pair in combinations(parts, 2))

    def _are_each_named(self, parts: Sequence[Derivation]) -> bool:
        """Return whether the claim has a word for each part that does not fit all the others."""
        words = [set(self.relevance.matches(part.origin)) for part in parts]
        return all(its_words - set.intersection(*words) for its_words in words)

    def _by_a_count(self, operation: Operation) -> Iterator[Calculation]:
        """Multiply an amount for each by a count, or divide a whole amount by one."""
        for amount, count in permutations(self.ranked, 2):
            said = self.article.quantity(amount.origin)
            is_for_each = bool(said.per) or portion_of(said.before, said.after) == "each"
            is_a_count = count.unit in (None, *PERIODS) and count.quantity.denominator == 1
            if amount.unit in SHARES or (count.quantity <= 1 and count.unit != "percent"):
                continue
            if operation == "quotient":
                is_its_kind = count.unit in (None, self.claim.quantity.per)
                if is_a_count and is_its_kind and not self._earlier(amount, count):
                    yield calculations.quotient(amount, count)
            elif count.unit == "percent":
                is_a_part = self.article.quantity(count.origin).movement.role is None
                if is_a_part and count.quantity < 100 and not self.article.cell_of(count.origin):
                    yield calculations.product(amount, count)
            elif is_a_count and count.unit == (said.per if said.per in PERIODS else None):
                is_a_price = (
                    amount.unit in CURRENCIES and amount.scale == 1 and not self.article.cells
                )
                if is_for_each or (is_a_price and self._are_side_by_side(amount, count)):
                    yield calculations.product(amount, count)

    def _years_between(self) -> Iterator[Calculation]:
        """Count from any year to the year of writing, or between two years that stand together."""
        years = list({(d.text, self.article.sentence_of(d.origin)): d for d in self.years}.values())
        years = sorted(years, key=lambda year: -self.relevance.of(year.origin))[: SETTINGS.operands]
        today = next((d for d in self.years if d.origin is self.article.year), None)
        for earlier, later in permutations(years, 2):
            if not may_count_to(later.figure, self.claim, self.article):
                continue
            if earlier.figure < later.figure and today not in (earlier, later):
                yield calculations.years_between(earlier, later)
                if all(self.article.is_in_a_label(year.origin) for year in (earlier, later)):
                    yield calculations.years_between(earlier, later, counts_both=True)
        for year in years if today else ():
            if today and year.figure < today.figure:
                yield calculations.years_between(year, today)

    def _score(self, calculation: Calculation) -> float:
        operands = [d for d in calculation.operands if d.origin.kind != "dateline"]
        score = self.relevance.of(*(operand.origin for operand in operands))
        if not score:
            return 0.0
        cells = [cell for d in operands if (cell := self.article.cell_of(d.origin))]
        score += _SIDE_BY_SIDE * self._are_side_by_side(*operands)
        if calculation.direction and self._earlier(*operands):
            score += _IN_KNOWN_ORDER if self.wanted.is_over_time else -_IN_KNOWN_ORDER
        if calculation.operation == "share" and len(cells) == 2 and cells[1].is_total:
            score += _OF_A_TOTAL
        if calculation.operation == "share" and calculation.result.evidence in self._stated_shares:
            score += _OF_A_TOTAL
        periods = [cell.period for cell in cells if cell.period]
        if periods and max(periods) == self._latest:
            score += _OF_THE_LATEST
        if calculation.direction and len(periods) == 2 and self._skips_a_period(*operands):
            score /= 2
        return score

    def _skips_a_period(self, base: Derivation, value: Derivation) -> bool:
        """Return whether a change passes over a period, though the claim names no start."""
        old, new = self.article.cell_of(base.origin), self.article.cell_of(value.origin)
        if not (old and new and old.period and new.period and old.is_another_period_of(new)):
            return False
        named, also_named = (self.relevance.matches(d.origin).keys() for d in (base, value))
        return (
            named <= also_named
            and not _A_SPAN.search(self.claim.after)
            and any(
                cell.period
                and old.period < cell.period < new.period
                and cell.is_another_period_of(new)
                for cell in self.article.cells.values()
            )
        )

    @cached_property
    def _latest(self) -> tuple[int, int] | None:
        return max(
            filter(None, (cell.period for cell in self.article.cells.values())), default=None
        )
