"""All the ways in which one claim may follow from an article's cells and sums."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from calc.article import Article
from calc.derivations.arithmetic import converted
from calc.derivations.calculations import Calculation, compared
from calc.derivations.derivation import Derivation
from calc.derivations.matching import is_near, restated
from calc.quantities.hedges import ABOVE
from calc.quantities.units import EXPLICIT_UNITS, same_unit
from numhg.verification.arithmetic.operands import OperandSearch, ScoredCalculation
from numhg.verification.arithmetic.operations import Operations, operations_of
from numhg.verification.arithmetic.rank_words import holds_a_rank, states_a_rank
from numhg.verification.arithmetic.ranks import Ranks
from numhg.verification.arithmetic.relevance import Relevance
from numhg.verification.arithmetic.stated import StatedFigures
from numhg.verification.arithmetic.wording import working
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding, named, supported, unsupported
from numhg.verification.rules.multiples import fits_multiple
from numhg.verification.settings import SETTINGS


class Worksheet:
    """Finds the cells and the calculations that may lie behind one claim.

    Each search runs only when its result is first needed, since most claims need none.
    """

    def __init__(
        self, claim: Claim, article: Article, values: Sequence[Derivation], preceding: str = ""
    ) -> None:
        self.claim, self.article, self._values = claim, article, values
        self._preceding = preceding

    def preferred_to(self, finding: Finding | None) -> Finding | None:
        """Return the calculation that the claim's words call for, or else the rules' finding."""
        source = finding.source if finding and finding.verdict != "unsupported" else None
        is_stated = bool(source and source.is_given and len(source.evidence) == 1)
        if finding and finding.verdict == "supported" and source:
            if is_stated and (doubt := self._objection_to_a_copy(finding, source)):
                finding = named("match by chance", doubt)
            elif is_stated or not self._needs_the_reader(source):
                return finding
        best = next(iter(self.fitting), None)
        if best and (
            best.probability >= SETTINGS.likely_calculation
            or (source and not is_stated)
            or not finding
        ):
            return replace(best, alternatives=(finding,) if finding and is_stated else ())
        if best and finding and best.verdict == finding.verdict == "unsupported":
            # The working of such a calculation shows that the claim's direction is wrong.
            is_meant = best.source and self._relevance.is_the_subject(*best.source.evidence)
            return best if is_meant and not finding.source else finding
        if not finding and self.claim.is_multiple and any(c.score for c in self._candidates):
            reason = working(self._candidates[0].calculation)
            return Finding(self.claim, "doubtful", reason=reason, rule="calculation: multiple")
        return finding

    def _objection_to_a_copy(self, finding: Finding, source: Derivation) -> Finding | None:
        """Return an objection if a stated figure equals a computed claim only by chance."""
        role = self.article.quantity(source.origin).movement.role
        if self._wanted.is_a_gap and role in ("former", "level"):
            reason = f"{source.origin.text} is an amount in the article, and no difference"
            return unsupported(self.claim, reason, source)
        if not self.claim.is_share or self.article.cell_of(source.origin):
            return None  # The ranker or the cell's labels have already judged it.
        named = (c.calculation.operands[0] for c in self._candidates[:1])
        rivals = [rival.origin for rival in (*self.stated.best(), *named)]
        is_the_subject = self._relevance.is_the_subject
        if is_the_subject(source.origin) or not any(map(is_the_subject, rivals)):
            return None
        reason = f"{source.origin.text} seems to be a share of something else"
        return replace(finding, verdict="doubtful", probability=0.0, rule="", reason=reason)

    def _needs_the_reader(self, source: Derivation) -> bool:
        """Return whether the reader must check the operands of a value that the rules derived.

        Most totals and spans of years need no check, since the ranker was trained on them.
        """
        if source.rule.is_total:
            return self._wanted.is_surely_a_total
        return source.rule.compares or source.is_given

    @cached_property
    def stated(self) -> StatedFigures:
        """Return the article's own figures that could stand in the claim's place."""
        return StatedFigures(self.claim, self.article, self._values, self._relevance)

    @cached_property
    def rank(self) -> Finding | None:
        """Return the finding on a claimed rank, from the order of a table's cells."""
        return Ranks(self.claim, self.article, self._values, self._relevance).finding()

    @cached_property
    def fitting(self) -> list[Finding]:
        """Return a finding for each of the likeliest calculations that give the claim's figure."""
        fitting = [candidate for candidate in self._candidates if self._fits(candidate.calculation)]
        amount = self.claim.quantity.amount
        # A result that needs no rounding is less often a coincidence, so it is read too.
        exact = [
            c
            for c in fitting[SETTINGS.alternatives_read :]
            if c.calculation.result.quantity == amount
        ]
        return [
            self._finding(candidate)
            for candidate in fitting[: SETTINGS.alternatives_read] + exact[:1]
        ]

    @cached_property
    def guesses(self) -> list[Finding]:
        """Return the cells, figures and calculations that a wrong claim most likely stands for."""
        claim = self.claim
        meant = [
            _in_points(candidate)
            for candidate in self._candidates
            if self._relevance.is_the_subject(*candidate.calculation.result.evidence)
            if self._wanted.is_surely_a_total
            or candidate.calculation.operation not in ("total", "product")
            if self._wanted.direction in (None, candidate.calculation.direction)
            or not candidate.calculation.direction
        ]
        if not ((claim.numeral.is_amount or claim.is_multiple) and (meant or self.article.cells)):
            return []
        stated = [
            Finding(claim, "supported", value, probability=1)
            for value in self.stated.best()
            if self._relevance.is_the_subject(value.origin) and not claim.is_multiple
            if not self._is_an_amount_in_place_of_a_rank(value)
            if value.size / SETTINGS.max_correction_ratio
            < claim.quantity.amount
            < value.size * SETTINGS.max_correction_ratio
        ]
        return [*map(self._finding, meant[: SETTINGS.alternatives_read + 1]), *stated]

    def _is_an_amount_in_place_of_a_rank(self, value: Derivation) -> bool:
        cell = self.article.cell_of(value.origin)
        return bool(cell) and states_a_rank(self.claim) and not holds_a_rank(cell)

    @cached_property
    def _wanted(self) -> Operations:
        return operations_of(self.claim)

    @cached_property
    def _relevance(self) -> Relevance:
        return Relevance(self.claim, self.article)

    @cached_property
    def _candidates(self) -> list[ScoredCalculation]:
        """Return the calculations whose results are in the claim's unit, the likeliest first."""
        if not self._wanted.kinds:
            return []
        relevance = Relevance(self.claim, self.article, self._preceding)
        search = OperandSearch(self.claim, self._wanted, self.article, self._values, relevance)
        return [
            ScoredCalculation(replace(calculation, result=result), score)
            for calculation, score in search.candidates()
            if (result := self._in_the_claims_unit(calculation.result))
        ]

    def _in_the_claims_unit(self, result: Derivation) -> Derivation | None:
        claimed = self.claim.quantity
        unit = "times" if self.claim.is_multiple else claimed.unit
        currencies = {n.currency for n in (claimed.numeral, *result.evidence)} - {None}
        if len(currencies) > 1:
            return None
        if unit and result.unit and not same_unit(unit, result.unit):
            return converted(result, unit)
        is_in_a_table = self.article.cell_of(result.origin)  # It may leave the unit unsaid.
        if not unit:
            is_implied = result.unit == "year" or not (
                result.unit in EXPLICIT_UNITS or claimed.noun
            )
            return result if not result.unit or is_implied else None
        return result if result.unit or is_in_a_table or unit not in EXPLICIT_UNITS else None

    def _fits(self, calculation: Calculation) -> bool:
        claimed, result = self.claim.quantity, calculation.result
        if self.claim.is_multiple:
            return fits_multiple(self.claim, result.quantity)
        if not is_near(claimed, result):
            return False
        is_coarse = (
            abs(result.size - claimed.amount) > SETTINGS.max_rounding_of_a_total * claimed.amount
        )
        if is_coarse and calculation.operation == "total" and not claimed.hedge:
            return False  # Among many figures, some sum always rounds to a small whole number.
        is_a_bound = claimed.hedge not in (None, "about") and result.quantity != claimed.amount
        return not is_a_bound or (result.quantity > claimed.amount) == (claimed.hedge in ABOVE)

    def _finding(self, candidate: ScoredCalculation) -> Finding:
        """Return a candidate's finding, whose probability falls as its score trails the best."""
        calculation, score = candidate
        nearness = math.exp(score - self._candidates[0].score) if score else 0.0
        probability = max(SETTINGS.min_calculation_probability, nearness)
        source = restated(self.claim.quantity, calculation.result) or calculation.result
        finding = replace(supported(self.claim, source, probability), calculation=calculation)
        finding = named(f"calculation: {calculation.operation}", finding)
        if {self._wanted.direction, calculation.direction} == {"up", "down"}:
            return replace(finding, verdict="unsupported", reason=working(calculation))
        if probability < SETTINGS.likely_calculation:
            reason = f"{working(calculation)}, but those figures seem to be of something else"
            return replace(finding, verdict="doubtful", reason=reason)
        return finding


def _in_points(candidate: ScoredCalculation) -> ScoredCalculation:
    """Give a change between two percentages in points, as a reporter would."""
    calculation, score = candidate
    if calculation.operation != "percent change" or calculation.operands[0].unit != "percent":
        return candidate
    base, value = calculation.operands
    return ScoredCalculation(compared("difference", base, value, calculation.is_over_time), score)
